"""Rewords pydantic's errors in the terms of a study file."""

from collections.abc import Iterator
from typing import Any, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from ...schemas.phrases import quoted, suggestion
from ...schemas.rules.mappings import Fault, KeyPath

_SHAPES = {
    "string": "text",
    "int": "a whole number",
    "float": "a number",
    "finite": "a number",
    "bool": "true or false",
    "tuple": "a list",
    "dict": "keys with values",
    "model": "keys with values",
    "datetime": "a time such as 2026-03-01T09:00:00Z",
}
_MISPLACED = {
    "api_key": "Keys stay out of the study: name their variable with a provider's api_key_env",
    "api_base": "It belongs to an entry of providers",
    "temperature": "It belongs under settings",
    "max_tokens": "It belongs under settings",
    "reasoning": "It belongs under settings",
    "reverse": "Write direction: -1 for a reversed item",
}


def faults_of(error: ValidationError, root: type[BaseModel]) -> Iterator[Fault]:
    for detail in error.errors(include_url=False):
        keys = tuple(key for key in detail["loc"] if key != "[key]")
        if keys[:2] == ("report", "limits"):  # one error comes for each form that it may take
            yield keys[:2], "takes text, or a list of texts. Quote any that holds a colon"
        elif keys[:1] == ("framings",) and keys[2:3] == ("labels",):
            yield keys[:3], "takes letters, numbers, or a list with a label for each position"
        elif keys[:1] == ("columns",) and len(keys) > 2:
            yield keys[:2], "takes the name of a column or, for options, a list of them"
        # A list whose entries are all wrong is reported as too short as well.
        elif detail["type"] != "too_short" or len(detail["input"]) < detail["ctx"]["min_length"]:
            yield keys, _cause(detail, keys, root)


def _cause(detail: ErrorDetails, keys: KeyPath, root: type[BaseModel]) -> str:
    kind, given = detail["type"], detail["input"]
    if kind == "missing":
        return "is missing"
    if kind == "extra_forbidden":
        return f"is not a known key. {_key_advice(keys, given, root)}"
    if kind == "too_short":
        return f"needs at least {detail['ctx']['min_length']}, but has {len(given)}"
    if kind == "value_error":
        return str(detail["ctx"]["error"])
    if given is None:
        return "has no value"
    found = {"dict": "keys with values", "list": "a list"}.get(type(given).__name__, quoted(given))
    if shape := _SHAPES.get(kind.partition("_")[0]):
        hint = ". Put quotes around it" if shape == "text" else ""
        return f"takes {shape}, not {found}{hint}"
    return f"{detail['msg'].removeprefix('Input ')}, not {found}"


def _key_advice(keys: KeyPath, given: Any, root: type[BaseModel]) -> str:
    name = str(keys[-1])
    if name in _MISPLACED:
        return _MISPLACED[name]
    advice = suggestion(name, _keys_at(root, keys[:-1]))
    if given is None and " " in name:
        return "Inside { }, put quotes around text that holds a comma"
    if keys[-2:-1] == ("settings",):
        return f"{advice.removesuffix('.')} (a provider's own settings go under extra)"
    return advice


def _keys_at(model: type[BaseModel], keys: KeyPath) -> list[str]:
    steps = iter(keys)
    for key in steps:
        if isinstance(key, str) and key in model.model_fields:
            annotation = model.model_fields[key].annotation
            if get_origin(annotation) is dict:
                next(steps, None)
            parts = (annotation, *get_args(annotation))
            model = next((p for p in parts if hasattr(p, "model_fields")), model)  # type: ignore[assignment]
    return list(model.model_fields)
