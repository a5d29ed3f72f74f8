"""`export` and `catalogue`."""

from pathlib import Path
from typing import Annotated

import typer

from ..schemas.errors import InputError
from .options import HomeOption, JsonOption, RunArgument
from .output import show


def export(
    run_id: RunArgument,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write a run's charts as SVG, its tables as CSV and LaTeX, its methods and a citation."""
    from ..api import stored

    result = stored.export(run_id, folder, home)
    show(result.model_dump() | ({} if as_json else {"files": len(result.files)}), as_json=as_json)


def catalogue(
    language: Annotated[
        str, typer.Argument(metavar="LANGUAGE", help="A code such as fr or pt-BR.")
    ],
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A new .po file.")],
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write the messages of the report and the site as a gettext catalogue, to translate."""
    from ..schemas.language import check_language
    from ..tasks.report.text.messages import catalogue_for

    try:
        tag = check_language(language)
    except ValueError as error:
        raise InputError.at("", "LANGUAGE", str(error)) from None
    text = catalogue_for(tag)
    try:
        with file.open("xb") as new:
            new.write(text)
    except OSError as error:
        raise InputError.at(file, "", f"cannot be written: {error.strerror}") from None
    show({"language": tag, "catalogue": str(file)}, as_json=as_json)
