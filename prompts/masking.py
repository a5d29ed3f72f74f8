"""Keeps the names of models from graders, and the names of graders from everyone."""

import re
from collections.abc import Iterable
from functools import lru_cache

from ..schemas.labs import bare_name, family_of
from ..schemas.panel import Grader, Model
from ..schemas.study import Study

MASK = "[name withheld]"

_SHORTEST_NAME = 3
# An id or the first word of a label is often an ordinary word, which gives nothing away.
_ORDINARY = re.compile(
    "the|our|new|old|one|two|models?|assistant|chat|bot|local|hosted|remote|open|closed|small|"
    "medium|large|big|tiny|mini|base|baseline|default|reference|control|test|main|other|first|"
    "second|third|last|latest|fast|slow|good|bad|best|weak|strong|free|cheap|command",
    re.IGNORECASE,
)
_SIZES = "opus|sonnet|haiku|pro|flash|lite|mini|nano|max|turbo|instruct|ultra|medium|large|small"
# `GPT-4o` and `Claude 3.5 Sonnet` go whole, or the rest would tell as much as the name.
_VERSION = rf"(?:[-‑ ]?[vkrm]?\d{{1,3}}(?:\.\d+)?[a-z]?(?![\w%]|,\d)|[-‑ ](?:{_SIZES})\b){{0,4}}"
# In these scripts no space marks the end of a word.
_LETTER = r"[^\W_\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"


class Masker:
    """Masks the names of the whole panel alike, so that a mask does not tell who answered."""

    def __init__(self, study: Study) -> None:
        self._pattern = _pattern(frozenset(n for model in study.models for n in _names(model)))

    def mask(self, text: str, question: str) -> str:
        def unless_asked_about(name: re.Match[str]) -> str:
            word = rf"(?<!{_LETTER}){re.escape(name[0])}s?(?!{_LETTER})"
            return name[0] if re.search(word, question, re.IGNORECASE) else MASK

        return self._pattern.sub(unless_asked_about, text) if self._pattern else text


def without_private_names(study: Study, reason: str | None) -> str | None:
    """For a person who signs a reason, or names a colleague in it."""
    return without_names((judge for judge in study.judges if not judge.public_name), reason)


def without_names(judges: Iterable[Grader], reason: str | None) -> str | None:
    for judge in judges:
        if reason and judge.identity:
            name = r"\s+".join(map(re.escape, judge.identity.name.split()))
            reason = re.sub(rf"(?<!{_LETTER}){name}(?!{_LETTER})", MASK, reason, flags=re.I)
    return reason


def _names(model: Model) -> Iterable[str]:
    family = family_of(model)
    names = [model.id, model.name, model.model, bare_name(model.model), model.lab or ""]
    names += [re.split(r"[\s\d:_-]", name.strip())[0] for name in (model.name, names[3])]
    names += [family.lab, *family.names] if family else []
    return (
        name.strip()
        for name in names
        if len(name.strip()) >= _SHORTEST_NAME
        and not _ORDINARY.fullmatch(name)
        and any(map(str.isalpha, name))
    )


@lru_cache(maxsize=16)
def _pattern(names: frozenset[str]) -> re.Pattern[str] | None:
    longest_first = sorted(names, key=lambda name: (-len(name), name))
    either = "|".join(r"\s+".join(map(re.escape, name.split())) for name in longest_first)
    whole = rf"(?<!{_LETTER})(?!meta-(?:anal|data))(?:{either}){_VERSION}(?!{_LETTER})"
    return re.compile(whole, re.IGNORECASE) if names else None
