"""Distinguishes a grader's own verdict from one that it quotes from the answer."""

import re
from functools import cached_property
from typing import Any

from ...prompts.masking import MASK
from ...schemas.marking import CLAIM_PREFIX
from .names import as_text, entry
from .verdict_shapes import LEVEL_KEYS, REASON_KEYS, SPELLINGS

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
