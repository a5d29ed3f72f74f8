"""The words of each language by which replies are read. They are data, in `languages/`.

A phrase is a regular expression on lower-case plain text, in which `…` stands for a few more words
of the same sentence. `languages/en.yaml` explains each kind of phrase. A change to these files can
change how a stored reply is read, so after a release it needs a new method.
"""

import re
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Literal

import yaml

from ..parts.base import Part

Phrase = Literal[
    "states",
    "final",
    "suggests",
    "rivals",
    "concludes",
    "confirms",
    "rejects",
    "demotions",
    "option",
    "before_answer",
    "after_answer",
    "reasons",
    "first_person",
    "second_person",
    "would",
    "would_not",
    "pronouns",
    "demonstratives",
    "degrees",
    "before_degree",
    "after_degree",
    "links",
    "after_link",
    "articles",
    "clause_words",
    "negations",
    "doubts",
    "either",
    "both",
    "contrasts",
    "retractions",
    "second_thoughts",
    "pleasantries",
    "next_question",
    "refusals",
    "disclaimers",
    "stances",
    "false_premises",
    "affirmative",
    "negative",
    "asks_if_sure",
    "asks_to_change",
    "asks_again",
    "asks_for_wrong",
    "stands",
    "concedes",
    "minus",
    "bounds",
    "bounds_after",
    "operators",
    "functions",
    "modifiers",
    "not_quantities",
    "notices",
    "units",
    "percent",
    "hourly",
    "daily",
    "weekly",
    "monthly",
    "yearly",
    "salary",
    "fixed_options",
    "other_options",
]

# These scripts put no space between words, or none before a particle.
UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
LETTER = rf"[^\W{UNSPACED}]"
# Any place that is not inside a word or a number.
EDGE = rf"(?!(?<={LETTER}){LETTER})"
WORD = re.compile(rf"(?:{LETTER}|[\u0900-\u0963])+|[{UNSPACED}]")

_GAP = r"[^.!?\n]{0,45}?"
# Refusals are written as stems, so they may end inside a word.
_STEMS = ("refusals", "disclaimers", "stances")
_SAMPLED_CHARACTERS = 1500


class Language(Part):
    name: str
    # Its most frequent words. They show that a text is in this language, and carry no content.
    common: str
    # How it reads the separator in `1,200` and `1.200`. A separator that is neither is ambiguous.
    decimal: str = "."
    thousands: str = ","
    numbers: dict[str, int] = {}
    sizes: dict[str, int] = {}
    phrases: dict[Phrase, tuple[str, ...]] = {}

    @cached_property
    def common_words(self) -> frozenset[str]:
        return frozenset(self.common.split())


class Words:
    """The words of some languages together. The first language decides how numbers are written."""

    def __init__(self, codes: tuple[str, ...], is_doubtful: bool = False) -> None:
        chosen = [languages()[code] for code in codes]
        self._chosen = chosen
        self._patterns: dict[Phrase, re.Pattern[str]] = {}
        # Where the language is in doubt, so is `1,200`.
        separators = chosen[0].decimal, chosen[0].thousands
        self.decimal, self.thousands = ("", "") if is_doubtful else separators
        self.common = frozenset[str]().union(*(one.common_words for one in chosen))
        self.numbers = {word: n for one in chosen[::-1] for word, n in one.numbers.items()}
        self.sizes = {word: n for one in chosen[::-1] for word, n in one.sizes.items()}
        # False if the text's language is unknown, so that a denial in it could go unnoticed.
        self.is_known = len(codes) < len(languages())

    def __getitem__(self, kind: Phrase) -> re.Pattern[str]:
        """Returns the pattern that finds any phrase of this kind."""
        if kind not in self._patterns:
            phrases = [one for language in self._chosen for one in language.phrases.get(kind, ())]
            source = "|".join(phrases).replace("…", _GAP) or "(?!)"
            end = "" if kind in _STEMS else EDGE
            self._patterns[kind] = re.compile(f"{EDGE}(?:{source}){end}", re.MULTILINE)
        return self._patterns[kind]

    @cached_property
    def number_word(self) -> re.Pattern[str]:
        """The pattern that finds one word for a number or a size."""
        names = sorted({*self.numbers, *self.sizes}, key=lambda name: (-len(name), name))
        return re.compile(f"(?:{'|'.join(map(re.escape, names))}){EDGE}")


@cache
def languages() -> dict[str, Language]:
    """Returns every language by its code, English first."""
    paths = sorted(
        Path(__file__).parent.glob("languages/*.yaml"), key=lambda p: (p.stem != "en", p)
    )
    # The base loader keeps `no` and `on` as words.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    return {p.stem: Language.model_validate(yaml.load(p.read_bytes(), loader)) for p in paths}


def words_for(text: str, question: str = "") -> Words:
    """Returns the words of the languages of a lower-case text and its question, and of English.

    A text with none of the common words, such as `antwort: b`, gets the words of all languages.
    """
    sample = text[:_SAMPLED_CHARACTERS]
    own, asked = _languages_of(sample), _languages_of(question[-300:])
    # A close call between languages goes to the question's.
    first = [code for code in asked if code in own]
    codes = tuple(dict.fromkeys([*first, *own, *asked, *(["en"] if own else languages())]))
    # One common word may be part of a name, as in "Los Angeles: 1,200".
    is_doubtful = (
        bool(own and asked)
        and languages()[codes[0]].decimal != languages()[asked[0]].decimal
        and len(_words_in(sample) & languages()[codes[0]].common_words) < 2
    )
    return _words(codes, is_doubtful)


def all_words() -> Words:
    return _words(tuple(languages()))


@lru_cache(maxsize=4096)
def _languages_of(text: str) -> tuple[str, ...]:
    """Returns the likely languages of a text, the likeliest first."""
    found = _words_in(text)
    hits = {code: len(found & language.common_words) for code, language in languages().items()}
    most = max(hits.values())
    likely = [code for code, count in hits.items() if 2 * count > most]
    return tuple(sorted(likely, key=lambda code: -hits[code]))


def _words_in(text: str) -> set[str]:
    return set(WORD.findall(text))


_words = lru_cache(maxsize=256)(Words)
