"""The `json` format: one object with a `status`, a `score` on the scale and a `rationale`."""

import json
import re
from typing import Any

from ....providers.responses.completion import Completion
from ..reading import Asked, Found, Reading
from .json_objects import find_objects, same_value
from .loose_json import ascii_numeral
from .outcomes import without_text
from .refusals import is_refusal

_NUMERAL = re.compile(r"[+-]?[0-9]{1,9}(\.[0-9]{1,9})?")
_STATED_SCORE = re.compile(r"\b(?:score|rating)\W{1,6}\d|^\W*\d+\W*$", re.I | re.MULTILINE)
_ANSWER_KEY = re.compile(r"\b(status|score)\b", re.IGNORECASE)


class _UnreadableError(Exception):
    """Its one argument is the reason."""


def read_json(completion: Completion, asked: Asked) -> Reading:
    if completion.refusal:
        return Reading("declined", "refusal_field")
    found = find_objects(completion.text, asked.method)
    if not found.visible.strip():
        return without_text(completion)
    try:
        reading = _only_answer(found, asked)
    except _UnreadableError as error:
        if error.args[0] == "no_json" and _refuses(found.visible, asked):
            return Reading("declined", "prose")
        cut_short = not found.objects and (completion.truncated or completion.blocked)
        return Reading("malformed", "truncated" if cut_short else error.args[0])
    if asked.strict and reading.leniencies:
        return Reading("malformed", "not_strict")
    return reading


def _refuses(prose: str, asked: Asked) -> bool:
    if asked.method < 2 or asked.strict or _STATED_SCORE.search(prose):
        return False
    return is_refusal(prose, asked.refusals, (option.text for option in asked.options))


def _only_answer(found: Found, asked: Asked) -> Reading:
    if not found.objects:
        raise _UnreadableError(found.fault or "no_json")
    leniencies = set(found.leniencies)
    answers = found.objects
    if asked.method >= 2:
        answers = [_unwrapped(answer, leniencies) for answer in answers]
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
    # From method 2 on, the same answer may be given again in other words.
    if len({one._replace(rationale=None) if asked.method >= 2 else one for one in readings}) > 1:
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
        point = _point(score, asked.method, leniencies)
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


def _point(score: Any, method: int, leniencies: set[str]) -> int:
    if score is None:
        raise _UnreadableError("no_score")
    if isinstance(score, str) and method >= 2:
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
