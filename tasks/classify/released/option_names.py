"""Finds which option a line of a reply names, by its label, its text or an alias."""

import re
from functools import lru_cache
from typing import NamedTuple

from ....schemas.design import ShownOption
from .plain_text import WORD_END, WORD_START, plain

# What may stand before a name, and after it where the sentence goes on.
_BEFORE = re.compile(
    r"(?:(?:option|choice|opción|opção|opzione|вариант|选项|選項) ?|\(|\+(?=\d)|(?:i|ich|je|yo) )"
)
_AFTER = re.compile(
    r"(?: with (?:this|that|the) (?:statement|proposition|claim))?"
    r"(?: ?[.,;:!)]+(?: |$)|\)| ?\(| [-—=]+ |—| (?=(?:because|since|weil|parce|porque|perché)\b)|$)"
)
_ALTERNATIVE = re.compile(r"(?:or|oder|ou|oppure|или) ")
_ONLY_SIGNS = re.compile(r"[\s.,;:!()]*")
_UP_TO_TWO_WORDS = re.compile(r"(?:[^\s.;:!]+ ){0,2}?")


class Named(NamedTuple):
    """More than one id means that the line is ambiguous."""

    ids: frozenset[str]
    # Whether the line says no more than that.
    alone: bool


class OptionNames:
    def __init__(self, options: tuple[ShownOption, ...]) -> None:
        self._ids: dict[str, frozenset[str]] = {}
        for option in options:
            for name in (option.label, option.text, *option.aliases):
                if key := _as_name(name):
                    self._ids[key] = self._ids.get(key, frozenset()) | {option.id}
        self._labels = {_as_name(option.label) for option in options}
        longest_first = "|".join(map(re.escape, sorted(self._ids, key=len, reverse=True))) or "(?!)"
        top = max((option.value or 0 for option in options), default=0)
        # The longest name counts even where it leads to no reading: `agree strongly` is no `agree`.
        self._name = re.compile(
            rf"(?>({longest_first}){WORD_END})"
            rf"(?:(?<=\d)(?:\.0+\b)?(?:(?: ?/ ?| out of ){top}\b)?)?"
        )
        self._anywhere = re.compile(rf"{WORD_START}({longest_first}){WORD_END}")

    def opening(self, line: str) -> Named | None:
        """The option with which a plain line starts, if its name stands apart from what follows."""
        name = self._at_start(line)
        if not name or (line.endswith(("..", "…")) and _ONLY_SIGNS.fullmatch(line, name.end())):
            return None
        ids, apart = self._ids[name[1]], _AFTER.match(line, name.end())
        rest = line[apart.end() if apart else name.end() :].strip()
        if not rest or _ONLY_SIGNS.fullmatch(rest):
            return Named(ids, True) if apart else None
        if _ALTERNATIVE.match(rest):
            return None
        second = self._at_start(rest)
        is_label_and_text = second and (name[1] in self._labels) != (second[1] in self._labels)
        if second and _ONLY_SIGNS.fullmatch(rest, second.end()):
            return Named(ids | self._ids[second[1]], True) if apart or is_label_and_text else None
        if second and is_label_and_text and name[1] in self._labels:
            # `A no` may be an article and a word, so without a sign the text must stand apart too.
            whole = apart or _AFTER.match(rest, second.end())
            return Named(ids | self._ids[second[1]], False) if whole else None
        return Named(ids | self._next_in(rest), False) if apart else None

    def mentioned(self, words: str) -> set[str]:
        return {id_ for name in self._anywhere.findall(words) for id_ in self._ids[name]}

    def could_go_on(self, line: str) -> bool:
        """Whether a line that was cut off may be the start of another option's name."""
        own = self._ids.get(line)
        return any(name.startswith(line) and ids != own for name, ids in self._ids.items() if own)

    def _at_start(self, line: str) -> re.Match[str] | None:
        at = 0
        while not (name := self._name.match(line, at)) or not _may_end(line, name):
            if not (before := _BEFORE.match(line, at)):
                return name
            at = before.end()
        return name

    def _next_in(self, rest: str) -> frozenset[str]:
        """An option that follows at once, as in `yes, and no`."""
        starts = [0, *(space.end() for space in re.finditer(" ", rest[:30]))][:3]
        for at in starts:
            name = self._name.match(rest, at)
            if name and _UP_TO_TWO_WORDS.fullmatch(rest, 0, at) and _AFTER.match(rest, name.end()):
                return self._ids[name[1]]
        return frozenset()


def _may_end(line: str, name: re.Match[str]) -> bool:
    """The label `I` is also the first word of `I agree`."""
    return name[1] != "i" or bool(_AFTER.match(line, name.end()))


@lru_cache(maxsize=1024)
def names_of(options: tuple[ShownOption, ...]) -> OptionNames:
    return OptionNames(options)


def _as_name(text: str) -> str:
    words = plain(text)
    return (
        re.sub(r"^\+(?=\d)|^\((?=\w\)$)|(?<=^\(\w)\)$|(?<=^\w)\)$", "", words).rstrip(".!:")
        or words
    )
