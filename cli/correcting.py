"""Implements the `correct` command."""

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
    """Import your own readings of replies from a file. If any row is invalid, none is stored."""
    from ..api import stored

    finish(stored.correct(run_id, file, home), as_json)
