"""Implements `init`, `schema`, `plan` and `freeze`, which come before a run."""

import shlex
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ..schemas.errors import InputError, Problem
from .options import HomeOption, JsonOption, ReuseOption, StudyArgument
from .output import say, say_if_watched, show
from .plan_text import plan_text

ShowOption = Annotated[
    int,
    typer.Option(
        "--show",
        metavar="N",
        min=0,
        max=1000,
        help="Print N whole requests, spread over the conditions.",
        show_default=False,
    ),
]


class StudyKind(StrEnum):
    survey = "survey"
    choices = "choices"
    audit = "audit"
    benchmark = "benchmark"


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write the study.")],
    kind: Annotated[StudyKind, typer.Option("--kind", help="Default: survey.")] = StudyKind.survey,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write a commented study to edit."""
    from .. import examples
    from ..inputs.study.json_schema import linked_schema

    starters = sorted((Path(examples.__file__).parent / "starters" / kind).iterdir())
    targets = [folder / starter.name for starter in starters]
    if taken := [target for target in targets if target.exists()]:
        raise InputError(Problem(str(path), "", "exists, and was left as it is") for path in taken)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for starter, target in zip(starters, targets, strict=True):
            link = linked_schema(folder) if starter.name == "study.yaml" else ""
            target.write_bytes(link.encode() + starter.read_bytes())
    except OSError as error:
        raise InputError.at(folder, "", f"cannot be written to: {error.strerror}") from None
    study = str(folder / "study.yaml")
    text = f"Wrote {study}. Edit it, then type: panelist plan {shlex.quote(study)}"
    show({"study": study, "files": list(map(str, targets))}, as_json=as_json, text=text)


def schema() -> None:
    """Print the JSON Schema of a study file, for editors."""
    from ..inputs.study.json_schema import study_schema

    print(study_schema(), end="")


def plan(
    study: StudyArgument,
    reuse: ReuseOption = None,
    shown: ShowOption = 0,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check a study, and show its calls, tokens, cost and missing keys. It makes no call."""
    say_if_watched("Checking the study...")
    from ..api import planning

    planned = planning.plan(study, home, reuse=reuse, show=shown)
    show(planned.model_dump(), as_json=as_json, text=plan_text(planned))
    for warning in planned.warnings:
        say(f"Warning: {warning}")


def freeze(study: StudyArgument, home: HomeOption = None, as_json: JsonOption = False) -> None:
    """Bind the study's id and version to its protocol, and print the hash."""
    say_if_watched("Checking the study...")
    from ..inputs.study.advice import study_warnings
    from ..inputs.study.study_file import read_study_file
    from ..schemas.protocol import hash_of, protocol_of
    from ..tasks.freeze.plan import checked_routes, route_warnings
    from ..tasks.freeze.protocols import freeze as store
    from ..warehouse.home import Home

    (loaded, notices), found = read_study_file(study), Home(home)
    warnings = [*study_warnings(loaded), *route_warnings(checked_routes(loaded, study, found))]
    warnings += notices
    result = {
        "study_id": loaded.id,
        "study_version": loaded.version,
        "protocol_hash": hash_of(protocol_of(store(found, loaded, study))),
        "protocol": str(found.protocol_path(loaded.id, loaded.version)),
    }
    show({**result, "warnings": warnings} if as_json else result, as_json=as_json)
    for warning in warnings:
        say(f"Warning: {warning}")
