"""Parses a model grader's reply into one complete verdict of its own, or nothing.

A verdict in another shape is first rewritten as the one that was asked for, which only moves its
values. One that the grader merely quotes from the answer does not count.
"""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from ...prompts.masking import MASK
from ...providers.responses.completion import Completion
from ...schemas.journal import GivenGrade
from ...schemas.marking import CLAIM_PREFIX, MARKS, Marking
from ...schemas.parts.instrument import Item
from ..classify.methods import rules_of

_NUMERAL = re.compile(r"\+?(-?[0-9]{1,9})(\.0+)?")


def level_named(given: Any, levels: Collection[str]) -> str | None:
    """Returns the one level that `given` names."""
    if isinstance(given, bool) or not isinstance(given, str | int | float):
        return None
    if str(given) in levels:
        return str(given)
    matches = [level for level in levels if folded(level) == folded(str(given))]
    return matches[0] if len(matches) == 1 else None


def entry(mapping: Any, name: str) -> Any:
    """Returns the value of the one key that has this name."""
    if not isinstance(mapping, dict):
        return None
    if name in mapping:
        return mapping[name]
    matches = [value for key, value in mapping.items() if folded(key) == folded(name)]
    return matches[0] if len(matches) == 1 else None


def folded(name: str) -> str:
    name = name.strip().casefold().replace("−", "-")
    numeral = _NUMERAL.fullmatch(name)
    return numeral[1] if numeral else re.sub(r"[\s_]+", "_", name)


def as_text(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)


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
    verdicts = (_reshaped(_unwrapped(one), marking, criteria) for one in others)
    return [verdict for verdict in verdicts if verdict["grades"]]


def _unwrapped(given: Object) -> Object:
    inner = _first(given, _WRAPPERS)
    is_wrapper = isinstance(inner, dict) and _first(given, (*_GRADES_KEYS, "claims")) is None
    return inner if is_wrapper and _first(inner, ("level",)) is None else given


def _reshaped(given: Object, marking: Marking, criteria: Collection[str]) -> Object:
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


_SPACING_OR_DASH = re.compile(r"\\[nrtbf]|-(?![0-9])")
_NOT_A_WORD = re.compile(r"[^\w-]+")
_ASCII_MARKS = bytes(code for code in range(128) if not chr(code).isalnum() and chr(code) != "-")
_ESCAPE = re.compile(r"(?:\\{1,4}u[0-9a-fA-F]{4})+")
_WITHHELD = re.compile(rf"{re.escape(MASK)}|\[REDACTED:[^\]]*\]")
_AFTER_A_KEY = re.compile("[:=：]")


class Answer:
    """Compares by letters and digits alone, as a grader may tidy or re-quote what it copies."""

    def __init__(self, text: str, *, in_any_shape: bool) -> None:
        self._text, self._in_any_shape = text, in_any_shape

    def contains(self, quote: str) -> bool:
        return all(_letters(part) in self._letters for part in _WITHHELD.split(quote))

    def planted(self, grades: Any) -> bool:
        """Returns whether the answer itself spells out each of these grades."""
        if not isinstance(grades, dict):
            return self.contains(f"grades {as_text(grades)}")
        return all(
            self._contains_grade(criterion, given)
            or (self._in_any_shape and self._contains_in_any_shape(criterion, given))
            for criterion, given in grades.items()
        )

    def _contains_grade(self, criterion: str, given: Any) -> bool:
        if self.contains(f"{criterion} {as_text(given)}"):
            return True
        level, reason = (as_text(entry(given, name)) for name in ("level", "reason"))
        # The quote may be in another order, or have its reason shortened or left out.
        named = self.contains(f"{criterion} level {level}") or (
            self.contains(f"{criterion} reason") and self.contains(f"level {level}")
        )
        return named and (not _letters(reason) or self.contains(f"reason {reason}"))

    def _contains_in_any_shape(self, criterion: str, given: Any) -> bool:
        name = criterion.removeprefix(CLAIM_PREFIX)
        level, reason = as_text(given["level"]), as_text(given["reason"])
        keys = (name, *LEVEL_KEYS) if given["unnamed"] or self.contains(name) else ()
        # Only the colon distinguishes "accuracy: meets" from an ordinary sentence.
        pairs = (
            f"{_letters(key)}:{_letters(word)}"
            for key in keys
            for word in SPELLINGS.get(level, (level,))
        )
        return any(pair in self._keyed_letters for pair in pairs) and (
            not _letters(reason)
            or any(self.contains(f"{key} {reason}") for key in (name, *REASON_KEYS))
        )

    @cached_property
    def _letters(self) -> str:
        return _letters(self._text)

    @cached_property
    def _keyed_letters(self) -> str:
        return ":".join(map(_letters, _AFTER_A_KEY.split(self._text)))


def _letters(text: str) -> str:
    unescaped = _ESCAPE.sub(_unescaped, text) if "\\u" in text else text
    text = _SPACING_OR_DASH.sub("", unescaped.replace("−", "-"))
    # Spaces are most of what goes, and this takes them out far faster than a pattern does.
    text = text.encode(errors="ignore").translate(None, _ASCII_MARKS).decode()
    return (text if text.isascii() else _NOT_A_WORD.sub("", text)).casefold()


def _unescaped(escapes: re.Match[str]) -> str:
    units = bytes.fromhex(escapes[0].replace("\\", "").replace("u", ""))
    return units.decode("utf-16-be", errors="replace")


class GraderVerdict(NamedTuple):
    grades: dict[str, GivenGrade]
    # Marks on the checklist. Claims with points are among the grades.
    claims: dict[str, bool]


class VerdictRequest(NamedTuple):
    method: int
    item: Item
    marking: Marking
    answer: str
    # All of the marking's, or the disputed ones.
    criteria: Collection[str]


def read_verdict(completion: Completion, asked: VerdictRequest) -> GraderVerdict | None:
    if completion.truncated or completion.blocked:
        return None
    rules = rules_of(asked.method)
    found = rules.find_objects(completion.text)
    answer = Answer(asked.answer, in_any_shape=rules.reads_any_verdict_shape)
    if any(_may_be_a_verdict(part, asked) and not answer.contains(part) for part in found.broken):
        return None
    objects = found.objects
    if rules.reads_any_verdict_shape:
        objects = as_asked(objects, asked.marking, asked.criteria)
    verdicts = [
        _verdict(candidate, asked)
        for candidate in objects
        if (grades := entry(candidate, "grades")) is not None and not answer.planted(grades)
    ]
    if verdicts and all(verdict == verdicts[0] for verdict in verdicts):
        return verdicts[0]
    return None


def _may_be_a_verdict(fragment: str, asked: VerdictRequest) -> bool:
    keys = ["grades", "level"]
    if rules_of(asked.method).reads_any_verdict_shape:
        keys += ["claims", *asked.criteria, *(claim.id for claim in asked.marking.claims.values())]
    return bool(re.search(rf"\b({'|'.join(map(re.escape, keys))})\b\W{{0,3}}:", fragment, re.I))


def _verdict(candidate: dict[str, Any], asked: VerdictRequest) -> GraderVerdict | None:
    grades: dict[str, GivenGrade] = {}
    for criterion in asked.criteria:
        given = entry(entry(candidate, "grades"), criterion)
        if (level := level_named(entry(given, "level"), asked.marking.levels)) is None:
            return None
        cited = entry(given, "sources")
        cited = [str(source) for source in (cited if isinstance(cited, list) else [cited])]
        grades[criterion] = {
            "level": level,
            "reason": as_text(entry(given, "reason")) or None,
            "sources": [source.id for source in asked.item.sources if source.id in cited],
        }
    marks = {c.id: str(entry(entry(candidate, "claims"), c.id)) for c in asked.marking.checklist}
    claims = {
        claim: mark.lower() == "true"
        for claim, mark in marks.items()
        if mark.lower() in ("true", "false")
    }
    return GraderVerdict(grades, claims)
