"""Parses the cells of an item file that hold sources, claims, options or scales."""

import ast
import re
from typing import Any

from ...schemas.text import load_json
from ..tables.cells import plain_numeral, tidy

_RANGE = re.compile(r"([+-]?[0-9]+) *(?:\.\.+|to|-|:) *([+-]?[0-9]+)")


def listed_in(value: Any) -> Any:
    """Parses a JSON list, or one entry per line. Anything else is left to be rejected."""
    if not isinstance(value, str):
        return value or []
    text = tidy(value)
    if text.startswith("["):
        try:
            return load_json(text)
        except ValueError:
            if text[1:].lstrip().startswith("{"):
                return text
    return _Lines(filter(None, map(tidy, text.split("\n"))))


class _Lines(list[str]):
    """A list that was typed one entry to a line."""


def numbered_in(value: Any, prefix: str, key: str) -> Any:
    """Parses sources or claims. Those that are typed one per line get ids."""
    entries = listed_in(value)
    if isinstance(entries, _Lines):
        return [{"id": f"{prefix}{at}", key: line} for at, line in enumerate(entries, 1)]
    return entries


def texts_in(value: Any) -> Any:
    """Returns a list of texts, also as Python and pandas print one."""
    entries = listed_in(value)
    if isinstance(entries, _Lines) and re.fullmatch(r"\[\s*['\"].*['\"]\s*\]", value.strip(), re.S):
        entries = [_unquoted(found) for found in _QUOTED.findall(value)]
    if not isinstance(entries, list):
        return entries
    return [entry if isinstance(entry, dict) else tidy(entry) for entry in entries]


_QUOTED = re.compile(r"'(?:[^'\\]|\\.)*'|\"(?:[^\"\\]|\\.)*\"", re.S)


def _unquoted(literal: str) -> str:
    try:
        return str(ast.literal_eval(literal))
    except (ValueError, SyntaxError):
        return literal[1:-1]


def by_position(lists: Any) -> Any:
    """Turns a list for each level into one list, whose entries are maps by level."""
    if not isinstance(lists, dict):
        return lists
    turned = {level: by_position(inner) for level, inner in lists.items()}
    return [
        {level: entries[at] for level, entries in turned.items() if at < len(entries)}
        for at in range(max(map(len, turned.values())))
    ]


def scale_in(value: Any) -> Any:
    """Parses `1-10`, `-2 to 2` or an object with `min` and `max`."""
    if not isinstance(value, str):
        return value
    if ends := _RANGE.fullmatch(plain_numeral(tidy(value))):
        return {"min": ends[1], "max": ends[2]}
    try:
        return load_json(value)
    except ValueError:
        return tidy(value)
