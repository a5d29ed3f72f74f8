"""Implements the `publish` and `verify` commands."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..api import publishing
from ..schemas.errors import CheckError
from .options import AmendOption, HomeOption, JsonOption
from .output import say, show

if TYPE_CHECKING:
    from ..flows.series import PublishedSeries
    from ..tasks.publish.bundle import Published
    from ..tasks.publish.verification.verified import Verified


def publish(
    run: Annotated[
        str,
        typer.Argument(
            metavar="RUN|STUDY",
            help="The run's id; with --protocol, a study file; with --series, a study's id.",
        ),
    ],
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A new or empty folder, or an earlier bundle.")
    ],
    protocol: Annotated[
        bool,
        typer.Option(
            "--protocol", help="Freeze the study file STUDY, and publish its protocol alone."
        ),
    ] = False,
    series: Annotated[
        bool, typer.Option("--series", help="Publish a tracker of the study's complete runs.")
    ] = False,
    runs: Annotated[
        str | None, typer.Option(metavar="A,B", help="With --series: publish only these runs.")
    ] = None,
    study: AmendOption = None,
    compare: Annotated[
        str | None,
        typer.Option(metavar="RUN", help="Publish the comparison with this run's figures too."),
    ] = None,
    unblind: Annotated[
        bool,
        typer.Option("--unblind", help="Publish although a person has yet to grade their sample."),
    ] = False,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write a run, or a protocol, as a static site that anyone can verify.

    For a run, type `publish RUN DIR`. For a protocol before its first run, type
    `publish --protocol STUDY DIR`. For a study's runs over time, type
    `publish --series STUDY_ID DIR`.
    """
    chosen = None if runs is None else [one.strip() for one in runs.split(",") if one.strip()]
    published = publishing.publish(
        run,
        folder,
        home,
        protocol=protocol,
        series=series,
        runs=chosen,
        study=study,
        compare=compare,
        unblind=unblind,
        announce=say,
    )
    _print(published, as_json)


def verify(
    folder: Annotated[
        str, typer.Argument(metavar="DIR|URL", help="The bundle's folder, or its web address.")
    ],
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit 4 if any page could not be checked.")
    ] = False,
    render: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write fresh pages from the checked record there."),
    ] = None,
    no_limits: Annotated[
        bool,
        typer.Option(
            "--no-limits", help="For a bundle that you trust: no limit on size, memory or time."
        ),
    ] = False,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check a bundle against its own transcripts, and print its digest. Needs no home."""
    result = publishing.verify(folder, render=render, no_limits=no_limits)
    verified = not (strict and result.unchecked)
    if as_json:
        _print(result, as_json, verified=verified)
    else:
        checked = [name for name, was in result.checked if was]
        first = {"unchecked": " ".join(result.warnings) or None, "verified": verified}
        rest = result.model_dump(exclude={"warnings", "unchecked"})
        show(first | rest | {"checked": ", ".join(checked)}, as_json=False)
    if not verified:
        say("--strict requires every page to be checked.")
        raise typer.Exit(CheckError.exit_code)


def _print(
    result: "Published | PublishedSeries | Verified", as_json: bool, **first: object
) -> None:
    for warning in result.warnings:
        say(f"Warning: {warning}")
    show(first | result.model_dump(exclude=set() if as_json else {"warnings"}), as_json=as_json)
