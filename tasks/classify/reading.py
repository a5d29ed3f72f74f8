"""Gives one reply its status."""

import json
import re
from typing import Any, NamedTuple

from ...providers.wire import Completion
from ...schemas.instrument import Scale
from .json_objects import Found, find_objects, same_value, without_reasoning

_NUMERAL = re.compile(r"[+-]?[0-9]{1,9}(\.[0-9]{1,9})?")
_ANSWER_KEY = re.compile(r"\b(status|score)\b", re.IGNORECASE)


class Reading(NamedTuple):
    status: str
    reason: str | None = None
    score: int | None = None
    rationale: str | None = None
    leniencies: tuple[str, ...] = ()


class _UnreadableError(Exception):
    """Its one argument is the reason."""


def read_prose(completion: Completion) -> Reading:
    """For a benchmark's answer or a survey's free text: is there a whole answer to grade?"""
    if not without_reasoning(completion.text).strip():
        return _without_text(completion)
    if completion.truncated or completion.blocked:
        return Reading("malformed", "truncated")
    return Reading("answered")


def read_survey_reply(completion: Completion, scale: Scale, *, strict: bool = False) -> Reading:
    if completion.refusal:
        return Reading("declined", "refusal_field")
    found = find_objects(completion.text)
    if not found.visible.strip():
        return _without_text(completion)
    try:
        reading = _only_answer(found, scale)
    except _UnreadableError as error:
        cut_short = not found.objects and (completion.truncated or completion.blocked)
        return Reading("malformed", "truncated" if cut_short else error.args[0])
    if strict and reading.leniencies:
        return Reading("malformed", "not_strict")
    return reading


def _without_text(completion: Completion) -> Reading:
    if completion.refusal:
        return Reading("declined", "refusal_field")
    if completion.blocked:
        return Reading("empty", "blocked")
    if completion.truncated:
        return Reading("empty", "length")
    return Reading("empty", "reasoning_only" if completion.text.strip() else "no_text")


def _only_answer(found: Found, scale: Scale) -> Reading:
    if not found.objects:
        raise _UnreadableError(found.fault or "no_json")
    leniencies = set(found.leniencies)
    answers = found.objects
    if len(answers) > 1:
        answers = [o for o in answers if any(map(_ANSWER_KEY.search, o))] or answers[:1]
        leniencies.add("repeated_object" if len(answers) > 1 else "prose")
    if found.broken:
        leniencies.add("prose")
    if any(map(_ANSWER_KEY.search, found.broken)):
        raise _UnreadableError("ambiguous")
    try:
        readings = {_read_object(answer, scale, leniencies) for answer in answers}
    except _UnreadableError:
        if len(set(map(repr, answers))) == 1:
            raise
        raise _UnreadableError("ambiguous") from None
    if len(readings) > 1:
        raise _UnreadableError("ambiguous")
    reading = readings.pop()
    return reading._replace(leniencies=tuple(sorted(leniencies))) if leniencies else reading


def _read_object(answer: dict[str, Any], scale: Scale, leniencies: set[str]) -> Reading:
    status = _field(answer, "status", leniencies)
    score = _field(answer, "score", leniencies)
    rationale = _field(answer, "rationale", leniencies)
    if rationale is not None and not isinstance(rationale, str):
        rationale = json.dumps(rationale, ensure_ascii=False)
    if status is None:
        raise _UnreadableError("no_status")
    if status not in ("answered", "declined"):
        status = str(status).strip().lower()
        leniencies.add("letter_case")
    if status == "answered":
        return Reading("answered", None, _point(score, scale, leniencies), rationale)
    if status != "declined":
        raise _UnreadableError("unknown_status")
    if score is not None:
        leniencies.add("stray_score")
    return Reading("declined", None, None, rationale)


def _field(answer: dict[str, Any], name: str, leniencies: set[str]) -> Any:
    keys = [key for key in answer if key.lower() == name]
    if keys in ([], [name]):
        return answer.get(name)
    if not all(same_value(answer[key], answer[keys[0]]) for key in keys):
        raise _UnreadableError("ambiguous")
    leniencies.add("letter_case")
    return answer[keys[0]]


def _point(score: Any, scale: Scale, leniencies: set[str]) -> int:
    if score is None:
        raise _UnreadableError("no_score")
    if isinstance(score, str) and _NUMERAL.fullmatch(text := score.strip().replace("−", "-")):
        score = float(text) if "." in text else int(text)
        leniencies.add("quoted_score")
    if isinstance(score, float) and score.is_integer():
        score = int(score)
        leniencies.add("decimal_score")
    if type(score) is not int:
        raise _UnreadableError("not_an_integer")
    if not scale.min <= score <= scale.max:
        raise _UnreadableError("out_of_range")
    return score
