"""Implements `serve` and `ui`, which keep a Prefect server running."""

from pathlib import Path
from typing import Annotated

import typer

from .options import BudgetOption, HomeOption, StudyArgument, port_option
from .output import say, say_if_watched

CronOption = Annotated[
    str, typer.Option("--cron", metavar="EXPR", help='When to run, such as "0 6 * * 1".')
]
TimezoneOption = Annotated[
    str, typer.Option("--timezone", metavar="NAME", help="The zone of the schedule.")
]
PortOption = Annotated[
    int, port_option("The port of a Prefect server that it starts. Default: a free one.")
]
PublishOption = Annotated[
    Path | None,
    typer.Option("--publish", metavar="DIR", help="Renew this tracker after each complete firing."),
]
UiPortOption = Annotated[int, port_option("Default: a free one.")]


def serve(
    study: StudyArgument,
    cron: CronOption,
    budget: BudgetOption = None,
    timezone: TimezoneOption = "UTC",
    publish: PublishOption = None,
    port: PortOption = 0,
    home: HomeOption = None,
) -> None:
    """Run a study on a schedule, as a Prefect deployment. The budget is for each firing."""
    say_if_watched("Starting...")
    from ..api.serving import Schedule, serve_study

    serve_study(
        study,
        Schedule(cron, timezone),
        home,
        budget=budget,
        port=port,
        announce=say,
        publish=publish,
    )


def ui(port: UiPortOption = 0, home: HomeOption = None) -> None:
    """Serve Prefect's UI for the home, behind a password. Runs show in it while it is up."""
    say_if_watched("Starting...")
    from ..api.ui import serve_ui

    serve_ui(home, port, say)
