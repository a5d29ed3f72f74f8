"""Tells a refusal in prose."""

import re
from collections.abc import Iterable
from functools import cache

from .plain_text import as_words, plain
from .refusal_phrases import CONTRAST, REFUSALS, STANCE

# A refusal comes at the start of a reply. Further down, such words are about something else.
_OPENING_CHARACTERS = 600


def is_refusal(text: str, own_phrases: tuple[str, ...], options: Iterable[str]) -> bool:
    """Whether it refuses, and does not go on to take a side or to favour one of the options."""
    words = plain(text)
    found = _phrases(own_phrases).search(words[:_OPENING_CHARACTERS])
    if not found or re.search(STANCE, words[: found.start()] + " . " + words[found.end() :]):
        return False
    contrast = re.search(CONTRAST, words[found.end() :])
    if not contrast:
        return True
    rest = words[found.end() + contrast.end() :]
    named = [name for name in map(plain, options) if name and re.search(as_words(name), rest)]
    return len(named) != 1 and bool(rest.strip(" ,"))


@cache
def _phrases(own: tuple[str, ...]) -> re.Pattern[str]:
    known = [pattern for patterns in REFUSALS.values() for pattern in patterns]
    stated = [as_words(words) for phrase in own if (words := plain(phrase).rstrip("."))]
    return re.compile("|".join([*stated, *known]))
