"""Reads values from JSON of unknown shape."""

from typing import Any

from ...schemas.text import load_json

_MAX_TOKENS = 10**9


def parse_body(body: str | bytes | None) -> Any:
    """Parses the body as JSON, or returns None."""
    try:
        return load_json(body) if body else None
    except ValueError:
        return None


def dig(value: Any, *path: str | int) -> Any:
    """Returns the value at a path, or None if the JSON has a different shape."""
    for step in path:
        try:
            value = value[step] if not isinstance(value, str) else None
        except (KeyError, IndexError, TypeError):
            return None
    return value


def string(value: Any) -> str | None:
    return value if isinstance(value, str) and value else None


def token_count(*values: Any) -> int | None:
    counts = [value for value in values if type(value) is int and 0 <= value < _MAX_TOKENS]
    return sum(counts) if counts else None
