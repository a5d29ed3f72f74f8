"""Defines the `panelist` command. Each subcommand imports lazily, so that all start quickly."""

import gc
import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from ..runtime.libraries import own_process
from ..schemas.errors import InputError, PanelistError, StorageError
from ..schemas.versions import RELEASE
from ..warehouse.failures import is_interrupted_query, shortage_of
from . import (
    asking,
    comparing,
    correcting,
    exporting,
    grading,
    pasting,
    publishing,
    querying,
    running,
    scheduling,
    stored,
    studies,
)
from .output import say, show


class _ByTask(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for task, names in TASKS.items():
            with formatter.section(task):
                commands = ((name, self.commands[name]) for name in names)
                formatter.write_dl(
                    [(name.ljust(9), c.short_help or c.help) for name, c in commands]
                )


app = typer.Typer(
    name="panelist",
    cls=_ByTask,
    no_args_is_help=True,
    add_completion=False,
    # A traceback with local variables could show a key.
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
grades = typer.Typer(no_args_is_help=True, help="Grade through a spreadsheet.")
grades.command("export")(grading.export_grades)
grades.command("import")(grading.import_grades)
replies = typer.Typer(no_args_is_help=True, help="Ask an assistant that has no API, by hand.")
replies.command("export")(pasting.export_prompts)
replies.command("import")(pasting.import_pasted)

# The commands by task, as `--help` lists them.
TASKS: dict[str, dict[str, Callable[..., None] | typer.Typer]] = {
    "Get a first result": {"demo": running.demo, "ask": asking.ask},
    "Prepare a study": {
        "init": studies.init,
        "schema": studies.schema,
        "plan": studies.plan,
        "freeze": studies.freeze,
        "compare": comparing.compare,
    },
    "Get replies": {
        "run": running.run,
        "resume": running.resume,
        "cancel": running.cancel,
        "status": stored.status,
        "import": running.import_replies,
        "replies": replies,
    },
    "Grade or correct them": {
        "grade": grading.grade,
        "grades": grades,
        "correct": correcting.correct,
    },
    "Read the results": {
        "report": stored.report,
        "export": exporting.export,
        "catalogue": exporting.catalogue,
        "sql": querying.sql,
        "diff": stored.diff,
        "rebuild": stored.rebuild,
    },
    "Publish them": {"publish": publishing.publish, "verify": publishing.verify},
    "Schedule and watch runs": {"serve": scheduling.serve, "ui": scheduling.ui},
}
for _name, _command in (entry for task in TASKS.values() for entry in task.items()):
    if isinstance(_command, typer.Typer):
        app.add_typer(_command, name=_name)
    else:
        app.command(_name)(_command)
# The list of commands would cut each summary off at the end of its line.
for _info in (one for group in (app, grades, replies) for one in group.registered_commands):
    _info.short_help = (_info.callback.__doc__ or "").partition("\n")[0]


def _print_version(asked: bool) -> None:
    if asked:
        print(f"panelist {RELEASE}")
        raise typer.Exit


@app.callback()
def _panelist(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the release.")
    ] = False,
) -> None:
    """Put a frozen question set to a panel of AI models, and publish checkable results.

    Exit codes: 0 done, 2 bad input, 3 incomplete and resumable, 4 a gate or verify failed.
    """


def main() -> None:
    own_process()
    if isinstance(sys.stdout, io.TextIOWrapper):  # the locale's encoding may lack a reply's letters
        sys.stdout.reconfigure(errors="backslashreplace")
    _allow_many_connections()
    try:
        execute()
    finally:
        gc.freeze()  # or exiting takes most of a second


def execute() -> None:
    try:
        with _as_our_errors():
            app()
    except PanelistError as error:
        say(str(error))
        _show_if_json(error)
        sys.exit(error.exit_code)
    except SystemExit as ending:
        # Typer has printed the usage, and exits while it handles the error.
        if ending.code == 2 and (words := getattr(ending.__context__, "format_message", None)):
            _show_if_json(InputError.at("", "arguments", words()))
        raise


def _show_if_json(error: PanelistError) -> None:
    if "--json" in sys.argv[1:]:
        problems = [vars(problem) for problem in getattr(error, "problems", [])]
        show({"error": str(error), "problems": problems}, as_json=True)


@contextmanager
def _as_our_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if shortage := shortage_of(error):
            raise StorageError("{}. Nothing stored is lost. {}.".format(*shortage)) from None
        if is_interrupted_query(error):
            sys.exit(130)
        raise


def _allow_many_connections() -> None:
    if os.name == "posix":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 10_240)), hard))
