"""Encodes JSON and text safely, whatever a model has written."""

import json
import re
from collections.abc import Iterator
from typing import Any

import orjson

_SURROGATE = re.compile("[\ud800-\udfff]")


def storable(text: str) -> str:
    """Returns the text with any half of a surrogate pair replaced, since UTF-8 cannot hold one."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def dump_json(value: Any) -> bytes:
    try:
        return orjson.dumps(value)
    except TypeError:  # a lone surrogate, which only an escape can carry
        return json.dumps(value, separators=(",", ":")).encode()


def load_json(text: str | bytes) -> Any:
    """Parses JSON, or raises ValueError."""
    try:
        return orjson.loads(text)
    except ValueError:
        try:
            return json.loads(text)
        except RecursionError:
            raise ValueError("nested too deeply") from None


def spreadsheet_safe(text: str) -> str:
    """Prefixes an apostrophe if a spreadsheet would otherwise run the text as a formula."""
    risky = text.startswith(("\t", "\r")) or text.lstrip().startswith(("=", "+", "-", "@"))
    return "'" + text if risky else text


def strings_in(value: Any) -> Iterator[str]:
    """Yields every string in a JSON value, keys aside."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for entry in value.values() if isinstance(value, dict) else value:
            yield from strings_in(entry)
