"""Implements the commands that run stages: `run`, `resume`, `cancel`, `import` and `demo`."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..schemas.errors import InputError, StoppedError
from ..warehouse.failures import is_interrupted_query
from .options import (
    AmendOption,
    BudgetOption,
    DaskOption,
    HomeOption,
    JsonOption,
    ReuseOption,
    RunArgument,
    StudyArgument,
)
from .output import say, say_if_watched, show
from .plan_text import confirm_estimate

if TYPE_CHECKING:
    from ..schemas.run import RunResult

RunIdOption = Annotated[
    str | None, typer.Option("--run-id", metavar="ID", help="A known id resumes that run.")
]
PilotOption = Annotated[
    int | None,
    typer.Option("--pilot", metavar="N", help="Try N items without freezing the version."),
]
RetryOption = Annotated[
    bool, typer.Option("--retry-transport", help="Ask again for samples whose attempts all failed.")
]
GiveUpOption = Annotated[
    bool, typer.Option("--give-up", help="Record pending samples as transport, without asking.")
]
NoWaitOption = Annotated[
    bool, typer.Option("--no-wait", help="Send batch jobs and exit; resume collects their results.")
]
YesOption = Annotated[
    bool, typer.Option("--yes", help="Do not ask before a run that may cost over $10.")
]
AbandonOption = Annotated[
    bool,
    typer.Option(
        "--abandon",
        help="Also give up jobs that cannot be found or read, so that "
        "resume sends their calls again.",
    ),
]
RepliesArgument = Annotated[
    Path,
    typer.Argument(
        metavar="FILE", help="A table, a log of Inspect AI or promptfoo, or a folder of logs."
    ),
]
ColumnOption = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        "--columns",
        metavar="NAME=OWN",
        help="The file's own name for a column. Repeatable.",
    ),
]


def run(
    study: StudyArgument,
    run_id: RunIdOption = None,
    budget: BudgetOption = None,
    pilot: PilotOption = None,
    reuse: ReuseOption = None,
    no_wait: NoWaitOption = False,
    yes: YesOption = False,
    dask: DaskOption = None,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Run a study from its file to its report."""
    with in_terminal(home):
        from ..api import running

        result = running.run(
            study,
            home,
            run_id=run_id,
            budget=budget,
            pilot=pilot,
            dask=dask,
            reuse=reuse,
            wait=not no_wait,
            confirm=partial(confirm_estimate, budget=budget, yes=yes),
        )
    finish(result, as_json)


def resume(
    run_id: RunArgument,
    retry_transport: RetryOption = False,
    give_up: GiveUpOption = False,
    no_wait: NoWaitOption = False,
    budget: BudgetOption = None,
    study: AmendOption = None,
    dask: DaskOption = None,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Continue a run, asking only for the replies that are missing."""
    with in_terminal(home):
        from ..api import running

        result = running.resume(
            run_id,
            home,
            budget=budget,
            study=study,
            dask=dask,
            retry_transport=retry_transport,
            give_up=give_up,
            wait=not no_wait,
        )
    finish(result, as_json)


def cancel(
    run_id: RunArgument,
    abandon: AbandonOption = False,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """End a run's batch jobs, and keep what they had finished."""
    with in_terminal(home):
        from ..api import running

        result = running.cancel(run_id, home, abandon=abandon)
    finish(result, as_json)


def import_replies(
    study: StudyArgument,
    file: RepliesArgument,
    columns: ColumnOption = None,
    run_id: RunIdOption = None,
    budget: BudgetOption = None,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Create a run from replies that were collected elsewhere."""
    named = _mapping(columns or [])
    with in_terminal(home):
        from ..api import running

        result = running.import_replies(
            study, file, home, run_id=run_id, budget=budget, columns=named
        )
    finish(result, as_json)


def demo(home: HomeOption = None, as_json: JsonOption = False) -> None:
    """Run the four example studies against a simulated panel: no key, no network."""
    with in_terminal(home):
        from ..api.demo import run_demo

        results = run_demo(home)
    worst = max(results, key=lambda result: result.exit_code)
    for result in results:
        say_notes(result)
    lines = []
    for result in results:
        lines.append(f"{result.run_id} ({result.state}): {result.report}")
        lines += [f"  {finding.text}" for finding in result.findings[:1]]
    text = "\n".join(["The replies are simulated. Open a report in a browser:", *lines])
    summary = {"state": worst.state, "runs": [result.model_dump() for result in results]}
    show(summary, as_json=as_json, text=text)
    raise typer.Exit(worst.exit_code)


def _mapping(given: list[str]) -> dict[str, str]:
    """Parses NAME=COLUMN pairs. One option may have several, separated by commas."""
    named: dict[str, str] = {}
    for pair in (pair for one in given for pair in re.split(r",(?=\s*\w+=)", one)):
        name, _, own = map(str.strip, pair.partition("="))
        if not name or not own or name in named:
            cause = f"takes each name once, as in text=response, not {pair!r}"
            raise InputError.at("", "--column", cause)
        named[name] = own
    return named


@contextmanager
def in_terminal(home: Path | None) -> Iterator[None]:
    # Prefect's workers would print their own errors, also after the run has ended.
    os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
    try:
        say_if_watched("Starting...")
        from ..api.orchestration import head_start
        from ..warehouse.home import Home

        with head_start(Home(home)):
            yield
    except (KeyboardInterrupt, RuntimeError) as error:
        if isinstance(error, RuntimeError) and not is_interrupted_query(error):
            raise
        advice = getattr(error, "__notes__", ["To continue, type the same command again."])[-1]
        raise StoppedError(f"Interrupted. No stored reply is lost. {advice}") from None


def finish(result: "RunResult", as_json: bool) -> None:
    say_notes(result)
    notes = set() if as_json else {"warnings", "unread", "problems", "next_command"}
    show(result.model_dump(exclude=notes), as_json=as_json)
    if result.next_command:
        say(f"To continue, type: {result.next_command}")
    raise typer.Exit(result.exit_code)


def say_notes(result: "RunResult") -> None:
    for warning in result.warnings:
        say(f"Warning: {warning}")
    for line in explanation(result.unread):
        say(line)
    for problem in result.problems:
        say(problem)


if TYPE_CHECKING:
    from ..schemas.run import Unread

_MODELS_QUOTED = 4


def explanation(unread: "list[Unread]") -> Iterator[str]:
    for at, model in enumerate(unread):
        yield f"Of {model.model_id}'s {model.samples:,} samples, {model.why}."
        for example in model.examples if at < _MODELS_QUOTED else ():
            yield f"  {example.item_id}, {example.framing_id}: {example.text}"
    if remedies := dict.fromkeys(remedy for model in unread for remedy in model.remedies):
        yield "What can help (a change to the study needs a new version and a new run):"
        yield from (f"  {remedy}" for remedy in remedies)
