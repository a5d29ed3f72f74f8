"""The `compare` command."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from .options import HomeOption, JsonOption, RunArgument, opened_home
from .output import show


def compare(
    run_id: RunArgument,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write the new study.")],
    judges: Annotated[
        list[str],
        typer.Option("--judge", metavar="MODEL", help="A judge's LiteLLM name. Repeat for more."),
    ],
    baseline: Annotated[
        str | None,
        typer.Option(metavar="MODEL_ID", help="Compare each model with this one only."),
    ] = None,
    pairs: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Draw at most N pairs. Default: all."),
    ] = None,
    api_base: Annotated[
        str | None, typer.Option(metavar="URL", help="The judges' server, if it is your own.")
    ] = None,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write a study in which judges compare a run's answers in pairs. It makes no call."""
    from ..flows.compare import write_comparison

    done = write_comparison(
        opened_home(home).run(run_id), folder, judges, baseline, pairs, api_base
    )
    text = (
        f"Wrote {done.study}, with {done.pairs:,} pairs for {done.calls:,} calls.\n"
        f"To see the cost, type: panelist plan {shlex.quote(done.study)}"
    )
    show(done.model_dump(), as_json=as_json, text=text)
