"""Defines the arguments and options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from ..warehouse.home import Home

HomeOption = Annotated[
    Path | None,
    typer.Option(
        "--home",
        metavar="DIR",
        help="Where runs are kept. Default: PANELIST_HOME, or else ./panelist-data.",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
StudyArgument = Annotated[Path, typer.Argument(metavar="STUDY", help="The study file.")]
RunArgument = Annotated[str, typer.Argument(metavar="RUN", help="The run's id.")]
AmendOption = Annotated[
    Path | None,
    typer.Option(
        "--study",
        metavar="FILE",
        help="Take the keys outside the protocol, such as language and prices, from this file.",
    ),
]
BudgetOption = Annotated[
    float | None,
    typer.Option("--budget", metavar="USD", help="A cap on the run's cost, resumes included."),
]
DaskOption = Annotated[
    str | None,
    typer.Option(
        "--dask",
        metavar="ADDRESS|N",
        help="Collect on a Dask cluster that shares the home, or on N local processes.",
    ),
]
ReuseOption = Annotated[
    str | None,
    typer.Option(
        "--reuse", metavar="RUN", help="Keep that run's replies and grades where nothing differs."
    ),
]


def opened_home(path: Path | None) -> "Home":
    """Returns the home that `--home` names, upgraded if it is older or has moved."""
    from ..warehouse.queries import views_file  # DuckDB loads only for commands that need it

    return views_file.opened_home(path)


def port_option(help: str) -> Any:
    return typer.Option("--port", min=0, max=65535, help=help, show_default=False)
