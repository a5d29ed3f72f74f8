"""The `json` format: one object with a `status`, a `score` on the scale and a `rationale`."""

import json
import re
from typing import Any

from ....providers.responses.completion import Completion
from ..json_objects import ascii_numeral, find_objects, same_value
from ..reading import Asked, Found, Reading
from .choice import read_option
from .common import captured, without_text

_NUMERAL = re.compile(r"[+-]?[0-9]{1,9}(\.[0-9]{1,9})?")
_ANSWER_KEY = re.compile(r"\b(status|score)\b", re.IGNORECASE)


class _UnreadableError(Exception):
    """Its one argument is the reason."""


def read_json(completion: Completion, asked: Asked) -> Reading:
    if completion.refusal:
        return Reading("declined", "refusal_field")
    found = find_objects(completion.text)
    if not found.visible.strip():
        return without_text(completion)
    if asked.pattern and (captures := captured(asked.pattern, found.visible)):
        found = find_objects(text := "\n".join(captures))
        if not found.objects:
            return read_option(text, _as_points(asked), cut_off=False)
    elif asked.pattern:
        found = Found(visible=found.visible, fault="no_match")
    try:
        reading = _only_answer(found, asked)
    except _UnreadableError as error:
        if error.args[0] in ("no_json", "no_match") and (
            reading_in_prose := _in_prose(found.visible, asked)
        ):
            return reading_in_prose
        cut_short = not found.objects and (completion.truncated or completion.blocked)
        return Reading("malformed", "truncated" if cut_short else error.args[0])
    if asked.strict and reading.leniencies:
        return Reading("malformed", "not_strict")
    return reading


def _in_prose(text: str, asked: Asked) -> Reading | None:
    """Reads a reply with no object, which can only decline or keep an earlier turn's answer."""
    if asked.strict:
        return None
    reading = read_option(text, _as_points(asked), cut_off=False)
    return reading if reading.status == "declined" or "stands" in reading.leniencies else None


def _as_points(asked: Asked) -> Asked:
    """Returns the question with each option named by its value, as a score names it."""
    valued = (option for option in asked.options if option.value is not None)
    points = (one._replace(label="", text=str(one.value), aliases=(one.text,)) for one in valued)
    return asked._replace(options=tuple(points), pattern=None)


def _only_answer(found: Found, asked: Asked) -> Reading:
    if not found.objects:
        raise _UnreadableError(found.fault or "no_json")
    leniencies = set(found.leniencies)
    answers = [_unwrapped(answer, leniencies) for answer in found.objects]
    if len(answers) > 1:
        answers = [o for o in answers if any(map(_ANSWER_KEY.search, o))] or answers[:1]
        leniencies.add("repeated_object" if len(answers) > 1 else "prose")
    if found.broken:
        leniencies.add("prose")
    if any(map(_ANSWER_KEY.search, found.broken)):
        raise _UnreadableError("ambiguous")
    try:
        readings = [_read_object(answer, asked, leniencies) for answer in answers]
    except _UnreadableError:
        if len(set(map(repr, answers))) == 1:
            raise
        raise _UnreadableError("ambiguous") from None
    # The same answer may be given again in other words.
    if len({one._replace(rationale=None) for one in readings}) > 1:
        raise _UnreadableError("ambiguous")
    return readings[-1]._replace(leniencies=tuple(sorted(leniencies)))


def _unwrapped(answer: dict[str, Any], leniencies: set[str]) -> dict[str, Any]:
    """The answer inside an object that has no other key."""
    inner = next(iter(answer.values())) if len(answer) == 1 else None
    if isinstance(inner, dict) and any(key.lower() == "status" for key in inner):
        leniencies.add("wrapper")
        return inner
    return answer


def _read_object(answer: dict[str, Any], asked: Asked, leniencies: set[str]) -> Reading:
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
        point = _point(score, leniencies)
        option = next((option for option in asked.options if option.value == point), None)
        if option is None:
            raise _UnreadableError("out_of_range")
        return Reading("answered", None, point, rationale, option_id=option.id)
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


def _point(score: Any, leniencies: set[str]) -> int:
    if score is None:
        raise _UnreadableError("no_score")
    if isinstance(score, str):
        score = ascii_numeral(score)
    if isinstance(score, str) and _NUMERAL.fullmatch(text := score.strip().replace("−", "-")):
        score = float(text) if "." in text else int(text)
        leniencies.add("quoted_score")
    if isinstance(score, float) and score.is_integer():
        score = int(score)
        leniencies.add("decimal_score")
    if type(score) is not int:
        raise _UnreadableError("not_an_integer")
    return score
