"""Extracts the frozen part of a study, hashes it, and compares two protocols."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import rfc8785

from .parts.base import Part
from .parts.panel import Grader, Model
from .parts.variants import as_json
from .study import Study
from .versions import PROTOCOL_FORMAT

Protocol = dict[str, Any]

_UNFROZEN_STUDY_KEYS = {
    *("title", "note", "authors", "contact", "url"),
    *("report", "providers", "redact", "checks"),
}
# These are frozen with each model instead, as the values that it is really sent.
_INHERITED_KEYS = {"settings", "system_prompt"}
_UNFROZEN_PART_KEYS = {"label", "note", "review_status", "price", "provider", "identity"}
_LONGEST_VALUE_SHOWN = 70


def protocol_of(study: Study) -> Protocol:
    """Returns the frozen keys. Defaults are left out, so that a new key changes no hash."""
    protocol = _dump(study, _UNFROZEN_STUDY_KEYS | _INHERITED_KEYS | {"models", "items"})
    protocol["protocol_format"] = PROTOCOL_FORMAT
    protocol["models"] = [_frozen_model(study, model) for model in study.models]
    for key in ("items", "axes", "areas", "framings", "populations"):
        if parts := getattr(study, key):
            protocol[key] = [_dump(part) for part in parts]
    if study.factors:  # their order names the conditions, and the keys of an object have none
        protocol["factors"] = [{"id": k, "levels": v} for k, v in protocol["factors"].items()]
    if study.answer_key:  # every stored protocol states it, so it is frozen at its default too
        protocol["answer_key"]["unread"] = study.answer_key.unread
    if study.rubric:
        protocol["rubric"]["criteria"] = [_dump(part) for part in study.rubric.criteria]
    if study.graders:
        protocol["graders"] = [_frozen_grader(grader) for grader in study.graders]
    if study.adjudicator:
        protocol["adjudicator"] = _frozen_grader(study.adjudicator)
    if study.reader:
        protocol["reader"] = _frozen_grader(study.reader)
    return protocol


def canonical_json(protocol: Protocol) -> bytes:
    return rfc8785.dumps(protocol)


def hash_of(protocol: Protocol) -> str:
    return hashlib.sha256(canonical_json(protocol)).hexdigest()


def _dump(part: Part, without: set[str] = _UNFROZEN_PART_KEYS) -> dict[str, Any]:
    return part.model_dump(mode="json", exclude_defaults=True, exclude=without)


def _frozen_model(study: Study, model: Model) -> dict[str, Any]:
    frozen = _dump(model, _UNFROZEN_PART_KEYS | _INHERITED_KEYS)
    if settings := study.settings_of(model).stated():
        frozen["settings"] = settings
    if (system_prompt := study.system_prompt_of(model)) is not None:
        frozen["system_prompt"] = as_json(system_prompt)
    return frozen


def _frozen_grader(grader: Grader) -> dict[str, Any]:
    frozen = _dump(grader, _UNFROZEN_PART_KEYS | _INHERITED_KEYS)
    if settings := grader.settings.stated():
        frozen["settings"] = settings
    return frozen


@dataclass(frozen=True)
class Change:
    """One field that differs. None stands for absent, or at its default."""

    path: str
    before: Any
    after: Any

    def __str__(self) -> str:
        if self.before is None:
            return f"{self.path}: now {_brief(self.after)} (was not set)"
        if self.after is None:
            return f"{self.path}: removed (was {_brief(self.before)})"
        start = _first_difference(self.before, self.after)
        return f"{self.path}: {_brief(self.before, start)} -> {_brief(self.after, start)}"


def changes(before: Any, after: Any, path: str = "") -> Iterator[Change]:
    """Yields the fields that differ between two JSON values. Entries of lists are matched by id."""
    if isinstance(before, dict) and isinstance(after, dict):
        for key in {**before, **after}:
            yield from changes(before.get(key), after.get(key), f"{path}.{key}" if path else key)
    elif _has_ids(before) and _has_ids(after):
        old, new = ({entry["id"]: entry for entry in side} for side in (before, after))
        for key in {**old, **new}:
            yield from changes(old.get(key), new.get(key), f"{path}[{key}]")
        old_order, new_order = [k for k in old if k in new], [k for k in new if k in old]
        if old_order != new_order:
            yield Change(f"{path} (order)", old_order, new_order)
    elif before != after or isinstance(before, bool) != isinstance(after, bool):
        yield Change(path, before, after)


def _has_ids(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(v, dict) and "id" in v for v in value)


def _first_difference(before: Any, after: Any) -> int:
    pairs = zip(_as_text(before), _as_text(after), strict=False)
    same = next((at for at, (old, new) in enumerate(pairs) if old != new), None)
    same = min(len(_as_text(before)), len(_as_text(after))) if same is None else same
    return same - 20 if same > _LONGEST_VALUE_SHOWN - 20 else 0


def _as_text(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _brief(value: Any, start: int = 0) -> str:
    text, end = _as_text(value), start + _LONGEST_VALUE_SHOWN
    return ("..." if start else "") + text[start:end] + ("..." if len(text) > end else "")
