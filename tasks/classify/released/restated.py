"""The answer in a sentence that repeats its question. Neither rule looks at the key."""

import re

from .plain_text import plain

_DIGITS = re.compile(r"\d+")
_EQUATION = re.compile(
    r"(?P<left>[^=]+?) ?(?:=|\b(?:is equal to|equals|is|makes)\b) ?"
    r"(?P<result>\W{0,2}\d[\d,./]*%?(?: [^\W\d]+)?)\.?"
)
_WORD = re.compile(r"\w+")
_LINKS = frozenset({"the", "a", "an", "is", "are", "was", "were", "called"})
_DOUBT = re.compile(r"\b(?:not|no|never|n?or|if|maybe|perhaps)\b|n't|\?")
_FEWEST_REPEATED = 2


def result_in(line: str, question: str) -> str | None:
    """The `42` of `6 * 7 = 42`, if every number before it is the question's."""
    found = _EQUATION.fullmatch(line)
    if not found or _DOUBT.search(line):
        return None
    is_repeated = set(_DIGITS.findall(found["left"])) <= set(_DIGITS.findall(question))
    return found["result"] if is_repeated else None


def new_words_in(line: str, question: str) -> str | None:
    """The `paris` of `the capital of france is paris`, if the other side is the question's."""
    known, words = set(_WORD.findall(plain(question))), list(_WORD.finditer(line))
    new = [at for at, word in enumerate(words) if word[0] not in known | _LINKS]
    if not new or _DOUBT.search(line):
        return None
    first, last = new[0], new[-1]
    links = [at for at, word in enumerate(words) if word[0] in _LINKS - {"the", "a", "an"}]
    # The answer is the whole of its side, though the question may have one of its words.
    if links and links[-1] < first:
        first, last = links[-1] + 1, len(words) - 1
    elif links and last < links[0]:
        first, last = 0, links[0] - 1
    else:
        return None
    repeated = [word[0] for word in (*words[:first], *words[last + 1 :]) if word[0] not in _LINKS]
    if len(repeated) < _FEWEST_REPEATED:
        return None
    start = words[first - 1].end() if first else 0
    return line[start : words[last + 1].start() if last + 1 < len(words) else None].strip(" :")
