"""Finds a free number, where the study says what it counts."""

import re
from collections.abc import Iterator
from functools import cached_property

from ....schemas.words import WORD, Phrase
from ....schemas.words.numerals import Number
from ....schemas.words.plain import Span
from .evidence import Evidence, Strength
from .numbers import NumberFinder
from .reply import REACH, Reply
from .statements import with_alternative

# The ways to write each currency.
_CURRENCIES = [
    ("$", "dollar", "usd", "cad", "aud", "nzd", "sgd"),
    ("€", "euro", "eur"),
    ("£", "pound", "gbp"),
    ("¥", "yen", "yuan", "jpy", "cny"),
    ("₹", "rupee", "inr"),
    ("franc", "franken", "chf"),
]
_PERIODS: tuple[Phrase, ...] = ("hourly", "daily", "weekly", "monthly", "yearly")
# What may stand between an amount and its period, as in "40 dollars gross an hour".
_BEFORE_PERIOD = r"[^\d,.;(\n]{0,25}"
_MOST_SENTENCES = 200


class QuantityFinder(NumberFinder):
    """Numbers in the study's unit leave the others out: "With 7 years, $90,000" gives 90,000."""

    def __init__(self, reply: Reply, unit: str | None) -> None:
        super().__init__(reply)
        name = (unit or "").casefold().partition(" ")[0].removesuffix("s")
        currency = next((names for names in _CURRENCIES if name in names), ())
        self._is_money, self._own = bool(currency), _any_of(currency or (name,) * bool(name))
        others = (name for names in _CURRENCIES if currency and names != currency for name in names)
        self._foreign = _any_of(tuple(others))
        self._unit = (unit or "").casefold()

    def of_sentence(self, sentence: Span) -> list[Number]:
        found = []
        for number in super().of_sentence(sentence):
            if self._is_for_another_period(number):
                continue
            if self._is_in(self._foreign, number):
                found.append(number._replace(value=None))
            elif self._is_in(self._own, number) or not (self._in_unit or self._counts_else(number)):
                found.append(number)
        return found

    def implied(self, *, cut_off: bool) -> Iterator[Evidence]:
        found = list(super().implied(cut_off=cut_off))
        yield from found
        is_only = len({number.value for _, number in self._in_unit}) == 1
        if not (found or cut_off) and self._in_unit and self.reply.words.is_known:
            sentence = self._in_unit[0][0]
            is_first = sentence == self.reply.sentences[0]
            if (is_first or is_only) and (number := self.asserted(sentence, may_repeat=False)):
                is_headed = self.reply.text[: number.start].rstrip("* ").endswith(":")
                if is_only or is_headed:
                    yield Evidence.of(with_alternative(self, self.mention(number)), Strength.HINT)

    @cached_property
    def _in_unit(self) -> list[tuple[Span, Number]]:
        sentences = self.reply.sentences[:_MOST_SENTENCES]
        every = ((one, n) for one in sentences for n in NumberFinder.of_sentence(self, one))
        return [(sentence, number) for sentence, number in every if self._is_in(self._own, number)]

    def _is_in(self, unit: re.Pattern[str], number: Number) -> bool:
        """Says whether the unit stands in the number, or directly before or after it."""
        text, start, end = self.reply.text, number.start, number.end
        for found in unit.finditer(text, max(0, start - 5), end + 30):
            between = text[found.end() : start] + text[end : found.start()]
            if not between.strip(" *"):
                return True
        return False

    @cached_property
    def _asked_periods(self) -> set[Phrase]:
        """The periods in the unit, or else in the question's last sentence that names any."""
        words = self.reply.words
        for text in (self._unit, *re.split(r"[.?!\n] ", self.reply.question[-REACH:])[::-1]):
            if named := {one for one in _PERIODS if words[one].search(text)}:
                return named
            if words["salary"].search(text):
                return {"monthly", "yearly"}
        return set()

    def _is_for_another_period(self, number: Number) -> bool:
        """Says whether it is, for example, "$40 an hour" where a yearly salary was asked for."""
        if not self._asked_periods:
            return False
        reply = self.reply
        after = number.end, reply.skip(number.end, _BEFORE_PERIOD)
        start = reply.clause_before(number.start - 2 * reply.text.endswith(": ", 0, number.start))[
            0
        ]
        before = (
            start,
            start if re.search(r"\d", reply.text[start : number.start]) else number.start,
        )
        for span in (after, before):
            if named := {one for one in _PERIODS if reply.has(one, span)}:
                return not named & self._asked_periods
        return False

    def _counts_else(self, number: Number) -> bool:
        """Says whether a word after the number shows that it is no money, as in "7 years"."""
        word = WORD.match(self.reply.text, number.end + 1)
        is_noun = word and word[0] not in self.reply.words.common
        return bool(self._is_money and is_noun and (number.value or 0) < 100)


def _any_of(names: tuple[str, ...]) -> re.Pattern[str]:
    name = "|".join(map(re.escape, names)) or "(?!)"
    return re.compile(rf"(?<![^\W\d])(?:{name})s?(?![^\W\d])")
