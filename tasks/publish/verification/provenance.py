"""Checks which release and method made a bundle.

These are read before anything else and with no schema, since a later release may add keys.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ....schemas.errors import Problem
from ....schemas.versions import BUNDLE_FORMAT, METHODS, RELEASE
from ..manifest import MANIFEST, Manifest, is_plain_file
from ..redaction.public_record import RECORD, RUN, STUDY
from ..releases import known_releases

_UPGRADE = "Upgrade panelist to verify this bundle"
_RELEASE_NAME = re.compile(r"[0-9]{1,9}(\.[0-9]{1,9})*")


def manifest_problems(folder: Path) -> Iterator[Problem]:
    """Checks the manifest's versions. One that is not a JSON object is left to its schema."""
    if (stated := _loosely(folder / MANIFEST)) is None:
        return
    if problem := _unknown(MANIFEST, stated):
        yield problem
        return
    name, found = stated["release"], stated.get("bundle_format")
    release = known_releases()[name]
    if found != release.bundle_format:
        is_later = type(found) is int and found > BUNDLE_FORMAT
        cause = f"is {found!r}, which panelist {name} does not write"
        yield Problem(MANIFEST, "bundle_format", f"{cause}. {_UPGRADE}" if is_later else cause)
    if stated["method_version"] not in release.methods:
        yield Problem(MANIFEST, "method_version", f"is not a method of panelist {name}")


def record_problems(folder: Path, manifest: Manifest) -> Iterator[Problem]:
    """Yields the places where the record and the manifest disagree."""
    study, run = f"{RECORD}/{STUDY}", f"{RECORD}/{RUN}"
    known = known_releases()[manifest.release].study_keys
    if later := [key for key in _loosely(folder / study) or () if key not in known]:
        yield Problem(study, later[0], f"is not a key that panelist {manifest.release} knew")
    if manifest.contents != "run" or (stated := _loosely(folder / run)) is None:
        return
    if problem := _unknown(run, stated):
        yield problem
        return
    if stated["method_version"] != manifest.method_version:
        cause = f"is {manifest.method_version}, but {run} has {stated['method_version']}"
        yield Problem(MANIFEST, "method_version", cause)
    # A release publishes the runs of earlier ones too.
    if _numbers(stated["release"]) > _numbers(manifest.release):
        cause = f"is {manifest.release}, but {run} was made by the later {stated['release']}"
        yield Problem(MANIFEST, "release", cause)


def _unknown(file: str, stated: dict[str, Any]) -> Problem | None:
    release, method = stated.get("release"), stated.get("method_version")
    if not isinstance(release, str) or release not in known_releases():
        if _numbers(str(release)) > _numbers(RELEASE):
            return Problem(file, "release", f"is {release}, but this is {RELEASE}. {_UPGRADE}")
        return Problem(file, "release", f"there is no release {release!r}")
    if type(method) is not int or method not in METHODS:
        cause = f"is {method!r}, which {RELEASE} does not know"
        is_later = type(method) is int and method > max(METHODS)
        return Problem(file, "method_version", f"{cause}. {_UPGRADE}" if is_later else cause)
    return None


def _numbers(release: str) -> list[int]:
    match = _RELEASE_NAME.match(release)
    return [int(number) for number in match[0].split(".")] if match else []


def _loosely(path: Path) -> dict[str, Any] | None:
    try:
        value = json.loads(path.read_bytes()) if is_plain_file(path) else None
    except (OSError, ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None
