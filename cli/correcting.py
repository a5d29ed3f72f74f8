"""The `correct` command."""

from pathlib import Path
from typing import Annotated

import typer

from .options import HomeOption, JsonOption, RunArgument
from .running import finish

CorrectionsArgument = Annotated[
    Path,
    typer.Argument(
        metavar="FILE",
        help="Rows of sample key, status, option_id or score or answer, and reason.",
    ),
]


def correct(
    run_id: RunArgument,
    file: CorrectionsArgument,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Take your own readings of replies from a file: all of them, or none."""
    from ..flows.correct import correct as take
    from ..warehouse.home import Home

    finish(take(Home(home).run(run_id), file), as_json)
