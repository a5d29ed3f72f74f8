"""Finds a name in what a grader wrote, overlooking case, spacing and a number's spelling."""

import json
import re
from collections.abc import Collection
from typing import Any

_NUMERAL = re.compile(r"\+?(-?[0-9]{1,9})(\.0+)?")


def level_named(given: Any, levels: Collection[str]) -> str | None:
    """Returns the one level that `given` names."""
    if isinstance(given, bool) or not isinstance(given, str | int | float):
        return None
    if str(given) in levels:
        return str(given)
    matches = [level for level in levels if folded(level) == folded(str(given))]
    return matches[0] if len(matches) == 1 else None


def entry(mapping: Any, name: str) -> Any:
    """Returns the value of the one key that has this name."""
    if not isinstance(mapping, dict):
        return None
    if name in mapping:
        return mapping[name]
    matches = [value for key, value in mapping.items() if folded(key) == folded(name)]
    return matches[0] if len(matches) == 1 else None


def folded(name: str) -> str:
    name = name.strip().casefold().replace("−", "-")
    numeral = _NUMERAL.fullmatch(name)
    return numeral[1] if numeral else re.sub(r"[\s_]+", "_", name)


def as_text(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)
