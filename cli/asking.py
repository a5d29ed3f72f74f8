"""Implements the `ask` command."""

import csv
import shlex
import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ..schemas.errors import InputError
from .options import BudgetOption, HomeOption, JsonOption
from .output import say, show
from .plan_text import confirm_estimate
from .running import RunIdOption, YesOption, finish, in_terminal, say_notes

FileArgument = Annotated[
    Path,
    typer.Argument(
        metavar="FILE", help="A CSV file, a workbook, or a text file with one question to a line."
    ),
]
ModelOption = Annotated[
    list[str],
    typer.Option("--model", "-m", metavar="MODEL", help="A LiteLLM name. Repeat for more."),
]
OptionsOption = Annotated[
    str | None,
    typer.Option(
        "--options", metavar="A,B", help="The answers to choose from. Default: open answers."
    ),
]
SessionsOption = Annotated[
    int, typer.Option("--sessions", metavar="N", min=1, help="Ask each question N times.")
]
ColumnOption = Annotated[
    str | None,
    typer.Option("--column", metavar="NAME", help="The column of questions, if several could be."),
]
ApiBaseOption = Annotated[
    str | None,
    typer.Option("--api-base", metavar="URL", help="The models' server, if it is your own."),
]


def ask(
    file: FileArgument,
    models: ModelOption,
    options: OptionsOption = None,
    sessions: SessionsOption = 1,
    column: ColumnOption = None,
    api_base: ApiBaseOption = None,
    budget: BudgetOption = None,
    run_id: RunIdOption = None,
    yes: YesOption = False,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Put a sheet of questions to some models, and get a report."""
    from ..api.asking import Questions, prepare
    from ..warehouse.home import Home
    from ..warehouse.next_command import command

    # As in a CSV file, quotation marks keep a comma inside an option.
    choices = [one.strip() for one in next(csv.reader([options or ""], skipinitialspace=True))]
    questions = Questions(file, column or _column_of(file), models, choices, sessions, api_base)
    study, run_id, reuse = prepare(questions, Home(home), run_id)
    say(f"Wrote the study to {study}." + (f" It keeps the replies of {reuse}." if reuse else ""))
    with in_terminal(home):
        from ..api import running

        confirm = partial(confirm_estimate, budget=budget, yes=yes)
        result = running.run(
            study, home, run_id=run_id, budget=budget, reuse=reuse, confirm=confirm
        )
    if result.state != "complete" and not as_json:
        finish(result, as_json)
    say_notes(result)
    publish = command(Home(home).run(result.run_id), "publish", shlex.quote(f"{study.stem}-site"))
    lines = [finding.text for finding in result.findings]
    lines += ["", f"Report: {result.report}", f"To publish it, type: {publish}"]
    show(
        result.model_dump() | {"study": str(study)}, as_json=as_json, text="\n".join(lines).strip()
    )
    raise typer.Exit(result.exit_code)


def _column_of(file: Path) -> str:
    from ..inputs.study.question_column import question_columns

    columns = question_columns(file)
    if len(columns) == 1:
        return columns[0]
    if not (sys.stdin and sys.stdin.isatty()):
        cause = f"has the columns {', '.join(columns)}. Say which has the questions: --column NAME"
        raise InputError.at(file, "", cause)
    say(f"{file} has the columns {', '.join(columns)}.")
    return str(typer.prompt("Which has the questions?", err=True))
