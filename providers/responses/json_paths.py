"""Takes values from JSON that may have any shape."""

from typing import Any

from ...schemas.text import load_json

_MOST_TOKENS = 10**9


def parse_body(body: str | bytes | None) -> Any:
    """The body as JSON, or None."""
    try:
        return load_json(body) if body else None
    except ValueError:
        return None


def dig(value: Any, *path: str | int) -> Any:
    """The value at a path, or None wherever the JSON has another shape."""
    for step in path:
        try:
            value = value[step] if not isinstance(value, str) else None
        except (KeyError, IndexError, TypeError):
            return None
    return value


def string(value: Any) -> str | None:
    return value if isinstance(value, str) and value else None


def token_count(*values: Any) -> int | None:
    counts = [value for value in values if type(value) is int and 0 <= value < _MOST_TOKENS]
    return sum(counts) if counts else None
