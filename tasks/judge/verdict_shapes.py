"""Rewrites the other shapes in which models give a verdict as the one that they were asked for.

It only moves values: whether they make a whole verdict is decided afterwards.
"""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from ...schemas.marking import CLAIM_PREFIX, MARKS, Marking
from .names import as_text, entry, folded, level_named

Object = dict[str, Any]

LEVEL_KEYS = ("level", "grade", "rating", "verdict", "score", "made", "met", "present", "value")
REASON_KEYS = ("reason", "justification", "rationale", "explanation", "reasoning", "comment")
SPELLINGS = {MARKS[True]: ("true", "yes"), MARKS[False]: ("false", "no")}
_NAME_KEYS = ("criterion", "criterion_id", "claim", "claim_id", "id", "name")
_GRADES_KEYS = ("grades", "criteria", "ratings", "scores")
_WRAPPERS = ("verdict", "evaluation", "assessment", "result", "grading")


def as_asked(objects: list[Object], marking: Marking, criteria: Collection[str]) -> list[Object]:
    """Returns the objects that are verdicts, whole or not, each as `grades` and `claims`."""
    names = [*criteria, *(claim.id for claim in marking.claims.values())]
    # A list at the top of a reply is found as its rows.
    rows = [one for one in objects if level_named(_first(one, _NAME_KEYS), names)]
    others = [one for one in objects if one not in rows]
    if rows:
        others.append({"claims" if marking.claims else "grades": rows})
    verdicts = (_verdict(_unwrapped(one), marking, criteria) for one in others)
    return [verdict for verdict in verdicts if verdict["grades"]]


def _unwrapped(given: Object) -> Object:
    inner = _first(given, _WRAPPERS)
    is_wrapper = isinstance(inner, dict) and _first(given, (*_GRADES_KEYS, "claims")) is None
    return inner if is_wrapper and _first(inner, ("level",)) is None else given


def _verdict(given: Object, marking: Marking, criteria: Collection[str]) -> Object:
    claims = list(_named(entry(given, "claims")))
    stated = list(_grades_in(given, marking, criteria))
    if marking.claims:
        stated = [(_as_criterion(name, marking), value) for name, value in stated + claims]
    grades: dict[str, Object] = {}
    for name, value in stated:
        grade = _grade(value, marking)
        if grade["reason"] is None:
            grade["reason"] = entry(entry(given, "reasons"), name.removeprefix(CLAIM_PREFIX))
        if grade["reason"] is None and len(stated) == 1:
            grade["reason"] = _first(given, REASON_KEYS)
        name = level_named(name, criteria) or name
        if grades.setdefault(name, grade)["level"] != grade["level"]:
            grades[name]["level"] = None
    marks = {name: _mark(_level_in(value)) for name, value in claims}
    made = {name: mark == MARKS[True] for name, mark in marks.items() if mark in SPELLINGS}
    return {"grades": grades, "claims": made}


def _grades_in(
    given: Object, marking: Marking, criteria: Collection[str]
) -> Iterator[tuple[str, Any]]:
    names = [*criteria, *(claim.id for claim in marking.claims.values())]
    wrapped = _first(given, (key for key in _GRADES_KEYS if key == "grades" or key not in names))
    holder = given if wrapped is None else wrapped
    named = list(_named(holder))
    known = [(name, value) for name, value in named if level_named(name, names)]
    if not known and len(criteria) == 1 and _first(holder, ("level", "grade")) is not None:
        yield next(iter(criteria)), {**holder, "unnamed": True}
    else:
        yield from known if wrapped is None else named


def _named(given: Any) -> Iterator[tuple[str, Any]]:
    """Yields the entries of a mapping, or of a list whose rows name their criterion."""
    if isinstance(given, dict):
        yield from given.items()
    for row in given if isinstance(given, list) else ():
        if (name := _first(row, _NAME_KEYS)) is not None:
            yield as_text(name), row
        else:
            yield from row.items() if isinstance(row, dict) else [("", row)]


def _as_criterion(name: str, marking: Marking) -> str:
    return level_named(CLAIM_PREFIX + name, marking.claims) or name


def _grade(given: Any, marking: Marking) -> Object:
    level = _level_in(given)
    if marking.claims:
        level = _mark(level)
    return {
        "level": level_named(level, marking.levels) or level,
        "reason": _first(given, REASON_KEYS),
        "sources": _first(given, ("sources", "source")),
        "unnamed": entry(given, "unnamed"),
    }


def _level_in(given: Any) -> Any:
    """Returns the value under `level`, or else under its synonyms if they agree."""
    if not isinstance(given, dict):
        return given
    if (level := entry(given, "level")) is not None:
        return level
    found = [value for key in LEVEL_KEYS if (value := entry(given, key)) is not None]
    return found[0] if len({folded(as_text(value)) for value in found}) == 1 else None


def _mark(given: Any) -> str:
    word = folded(as_text(given))
    return next((mark for mark, words in SPELLINGS.items() if word in words), word)


def _first(given: Any, keys: Iterable[str]) -> Any:
    return next((value for key in keys if (value := entry(given, key)) is not None), None)
