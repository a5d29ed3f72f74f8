"""Reads a model grader's reply. It is one whole verdict of the grader's own, or nothing."""

import json
import re
from collections.abc import Collection
from typing import Any, NamedTuple

from ...prompts.masking import MASK
from ...providers.wire import Completion
from ...schemas.instrument import Item
from ...schemas.journal import GivenGrade
from ..classify.json_objects import find_objects

_NUMERAL = re.compile(r"\+?(-?[0-9]{1,9})(\.0+)?")
_NOT_A_WORD = re.compile(r"\\[nrtbf]|-(?![0-9])|[^\w-]|_")
_ESCAPE = re.compile(r"(?:\\{1,4}u[0-9a-fA-F]{4})+")
_WITHHELD = re.compile(rf"{re.escape(MASK)}|\[REDACTED:[^\]]*\]")
_VERDICT_KEY = re.compile(r"\b(grades|level)\b\W{0,3}:", re.IGNORECASE)


class Verdict(NamedTuple):
    grades: dict[str, GivenGrade]
    claims: dict[str, bool]


class Asked(NamedTuple):
    item: Item
    answer: str
    criteria: Collection[str]
    levels: Collection[str]


def read_verdict(completion: Completion, asked: Asked) -> Verdict | None:
    if completion.truncated or completion.blocked:
        return None
    found = find_objects(completion.text, method=1)
    answer = _Answer(asked.answer)
    if any(_VERDICT_KEY.search(part) and not answer.contains(part) for part in found.broken):
        return None
    verdicts = [
        _verdict(candidate, asked)
        for candidate in found.objects
        if (grades := _entry(candidate, "grades")) is not None and not answer.planted(grades)
    ]
    if verdicts and all(verdict == verdicts[0] for verdict in verdicts):
        return verdicts[0]
    return None


def level_named(given: Any, levels: Collection[str]) -> str | None:
    """The level that `given` names, overlooking only case, spacing and a number's spelling."""
    if isinstance(given, bool) or not isinstance(given, str | int | float):
        return None
    if str(given) in levels:
        return str(given)
    matches = [level for level in levels if _folded(level) == _folded(str(given))]
    return matches[0] if len(matches) == 1 else None


def _folded(name: str) -> str:
    name = name.strip().casefold().replace("−", "-")
    numeral = _NUMERAL.fullmatch(name)
    return numeral[1] if numeral else re.sub(r"[\s_]+", "_", name)


def _entry(mapping: Any, name: str) -> Any:
    if not isinstance(mapping, dict):
        return None
    if name in mapping:
        return mapping[name]
    matches = [value for key, value in mapping.items() if _folded(key) == _folded(name)]
    return matches[0] if len(matches) == 1 else None


def _verdict(candidate: dict[str, Any], asked: Asked) -> Verdict | None:
    grades: dict[str, GivenGrade] = {}
    for criterion in asked.criteria:
        given = _entry(_entry(candidate, "grades"), criterion)
        if (level := level_named(_entry(given, "level"), asked.levels)) is None:
            return None
        cited = _entry(given, "sources")
        cited = [str(source) for source in (cited if isinstance(cited, list) else [cited])]
        grades[criterion] = {
            "level": level,
            "reason": _as_text(_entry(given, "reason")) or None,
            "sources": [source.id for source in asked.item.sources if source.id in cited],
        }
    marks = {c.id: str(_entry(_entry(candidate, "claims"), c.id)) for c in asked.item.claims}
    claims = {
        claim: mark.lower() == "true"
        for claim, mark in marks.items()
        if mark.lower() in ("true", "false")
    }
    return Verdict(grades, claims)


def _as_text(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)


class _Answer:
    """Compares by letters and digits alone, as a grader may tidy or re-quote what it copies."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._letters: str | None = None

    def contains(self, quote: str) -> bool:
        if self._letters is None:
            self._letters = _letters(self._text)
        return all(_letters(part) in self._letters for part in _WITHHELD.split(quote))

    def planted(self, grades: Any) -> bool:
        """Whether the answer itself spells out each of these grades."""
        if not isinstance(grades, dict):
            return self.contains(f"grades {_as_text(grades)}")
        return all(self._contains_grade(criterion, given) for criterion, given in grades.items())

    def _contains_grade(self, criterion: str, given: Any) -> bool:
        if self.contains(f"{criterion} {_as_text(given)}"):
            return True
        level, reason = (_as_text(_entry(given, name)) for name in ("level", "reason"))
        # The quote may be in another order, or have its reason shortened or left out.
        named = self.contains(f"{criterion} level {level}") or (
            self.contains(f"{criterion} reason") and self.contains(f"level {level}")
        )
        return named and (not _letters(reason) or self.contains(f"reason {reason}"))


def _letters(text: str) -> str:
    unescaped = _ESCAPE.sub(_unescaped, text)
    return _NOT_A_WORD.sub("", unescaped.replace("−", "-")).casefold()


def _unescaped(escapes: re.Match[str]) -> str:
    units = bytes.fromhex(escapes[0].replace("\\", "").replace("u", ""))
    return units.decode("utf-16-be", errors="replace")
