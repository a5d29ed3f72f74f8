"""Checks a journal line against the TypedDicts of `schemas/journal.py`.

A run has millions of lines but few combinations of keys and types, so each combination is checked
once. After that only values with content to check, such as literals and maps, are looked at.
"""

import difflib
import json
from functools import cache, lru_cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from ...schemas.journal import Record

_WORDS = {
    str: "text",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    NoneType: "null",
    list: "a list",
    dict: "an object",
}
_LONGEST_QUOTE = 40


class RecordError(ValueError):
    """Says which key of a record is wrong, and how."""


@cache
def _hints(typed_dict: Any) -> dict[str, Any]:
    return get_type_hints(typed_dict)


_KINDS = {kind: type_ for type_ in get_args(Record) for kind in get_args(_hints(type_)["kind"])}


def check_record(record: Any) -> None:
    """Raises RecordError unless the value is a journal record."""
    if type(record) is not dict:
        raise RecordError("is not a JSON object")
    kind = record.get("kind")
    if type(kind) is not str or kind not in _KINDS:
        raise _mismatch("kind", kind, tuple(_KINDS)) if "kind" in record else _missing("kind")
    for key, hint, literals in _left_to_check(kind, *record, *map(type, record.values())):
        if not (literals and record[key] in literals):
            _check(key, record[key], hint)


@lru_cache(maxsize=1024)
def _left_to_check(kind: str, *keys_then_types: Any) -> list[tuple[str, Any, tuple[Any, ...]]]:
    """The keys whose type alone does not show them to be right, with their hints and literals."""
    half, hints = len(keys_then_types) // 2, _hints(_KINDS[kind])
    types = dict(zip(keys_then_types[:half], keys_then_types[half:], strict=True))
    _check_keys("", types, _KINDS[kind])
    return [
        (key, hints[key], get_args(hints[key]) if get_origin(hints[key]) is Literal else ())
        for key, type_ in types.items()
        if key != "kind" and (type_ in (dict, list) or type_ not in _choices(hints[key]))
    ]


def _check_keys(prefix: str, found: dict[str, Any], typed_dict: Any) -> None:
    hints = _hints(typed_dict)
    if unknown := [key for key in found if key not in hints]:
        close = difflib.get_close_matches(unknown[0], hints.keys() - found.keys(), n=1)
        guess = f"{close[0]} is meant" if close else "a later release wrote it"
        raise RecordError(f"has the unknown key {_quoted(prefix + unknown[0])} (perhaps {guess})")
    if absent := sorted(typed_dict.__required_keys__ - found.keys()):
        raise _missing(prefix + absent[0])


def _check(path: str, value: Any, hint: Any) -> None:
    for choice in _choices(hint):
        if not _fits(value, choice):
            continue
        if is_typeddict(choice):
            _check_keys(f"{path}.", value, choice)
            for key, entry in value.items():
                _check(f"{path}.{key}", entry, _hints(choice)[key])
        elif type(value) in (dict, list) and get_args(choice):
            for key, entry in value.items() if type(value) is dict else enumerate(value):
                _check(f"{path}.{key}", entry, get_args(choice)[-1])
        return
    raise _mismatch(path, value, _choices(hint))


@cache
def _choices(hint: Any) -> tuple[Any, ...]:
    """The types and literal values that a hint allows."""
    if get_origin(hint) in (Union, UnionType):
        return tuple(choice for part in get_args(hint) for choice in _choices(part))
    return get_args(hint) if get_origin(hint) is Literal else (hint,)


def _fits(value: Any, choice: Any) -> bool:
    if isinstance(choice, str | int):
        return bool(value == choice)
    wanted = _json_type(choice)
    return wanted is Any or type(value) is wanted or (wanted is float and type(value) is int)


def _json_type(hint: Any) -> Any:
    return dict if is_typeddict(hint) else get_origin(hint) or hint


def _missing(path: str) -> RecordError:
    return RecordError(f"lacks the key {_quoted(path)}")


def _mismatch(path: str, value: Any, choices: tuple[Any, ...]) -> RecordError:
    wanted = " or ".join(_WORDS.get(_json_type(choice)) or _quoted(choice) for choice in choices)
    return RecordError(f"has {_quoted(value)} as {_quoted(path)}, which takes {wanted}")


def _quoted(value: Any) -> str:
    text = json.dumps(value)
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…"
