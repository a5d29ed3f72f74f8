"""Reads and validates the suites that a study names under `checks`."""

import json
from pathlib import Path
from typing import Any

from ...schemas import limits
from ...schemas.errors import InputError, Problem
from ...schemas.phrases import quoted, suggestion
from ...schemas.rules.mappings import Raw, entries
from ...warehouse.tables.catalog import TABLES
from ..tables.text_file import check_file, open_text
from .yaml_file import Document


def read_suites(document: Document, raw: Raw) -> None:
    """Replaces each suite's file name by its content. Problems go to the document."""
    for keys, check in entries(raw, "checks"):
        view, given = check.get("view"), check.get("suite")
        if isinstance(view, str) and view not in TABLES:
            cause = f"there is no view {quoted(view)}. {suggestion(view, TABLES)}"
            document.problems.append(document.problem((*keys, "view"), cause))
        if "suite" not in check:
            continue
        check["suite"] = {}
        if not isinstance(given, str | dict) or not given:
            cause = "takes the name of a JSON file that holds a Great Expectations suite"
            document.problems.append(document.problem((*keys, "suite"), cause))
            continue
        is_file = isinstance(given, str)
        path = document.path.parent / str(given).replace("\\", "/")
        try:
            check["suite"] = _read_json(path) if is_file else given
        except InputError as error:
            document.problems += error.problems
            continue
        if isinstance(view, str) and view in TABLES:
            # Only a study that has checks waits for Great Expectations to load.
            from .expectations import suite_faults

            document.problems += [
                Problem(str(path), place, cause)
                if is_file
                else document.problem((*keys, "suite"), f"{place}: {cause}")
                for place, cause in suite_faults(check["suite"], TABLES[view])
            ]


def _read_json(path: Path) -> dict[str, Any]:
    check_file(path, limits.STUDY_FILE_BYTES)
    with open_text(path) as file:
        try:
            suite = json.load(file, object_pairs_hook=_without_repeats)
            json.dumps(suite, allow_nan=False, ensure_ascii=False).encode()
        except json.JSONDecodeError as error:
            raise InputError.at(path, f"line {error.lineno}", f"is not JSON: {error.msg}") from None
        except (ValueError, RecursionError) as error:
            raise InputError.at(path, "", f"cannot be read as a suite: {error}") from None
    if not isinstance(suite, dict):
        raise InputError.at(path, "", 'is not a suite: it needs an object with "expectations"')
    return suite


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"one object has the key {quoted(key)} twice")
        found[key] = value
    return found
