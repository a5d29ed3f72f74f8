"""Finds the number that a reply gives."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property

from ....schemas.words import WORD, Phrase
from ....schemas.words.numerals import Number, numbers_in, numeral
from ....schemas.words.plain import Span
from .evidence import Evidence, Finder, Mention, Strength
from .reply import REACH, Reply
from .statements import CLOSING, answer_after, stands_apart, with_alternative

# One word or sign of a unit such as `km/h`, `m^2` or `dollars a day`.
_UNIT = re.compile(r" ?(?:[^\W\d]+|[°$€£¥₹/×])(?:\^-?\d)?")
_COMMON_IN_UNITS = ("a", "an", "per", "of", "in", "all", "m", "s", "t", "d")
_MOST_UNIT_WORDS = 5
_EQUALS = re.compile("[=≈]")
_LIST_NUMBER = re.compile(r"\d+\. ")
_MOST_CLOSING_REMARKS = 3


class NumberFinder(Finder):
    def __init__(self, reply: Reply) -> None:
        super().__init__(reply)
        self._by_sentence: dict[Span, list[Number]] = {}
        # The values that were written with a percent sign.
        self.percentages: set[str] = set()

    def at(self, position: int) -> Mention | None:
        reply = self.reply
        position = reply.skip(position, r"\(?(?:(?:[a-z]\w? ?)?[=≈] ?|~)?")
        found = self._numbers((position, position + 1))
        if not found or self._starts_list(found[0]):
            return None
        mention = self.mention(found[0])
        if mention.values:
            return mention
        # A formula is an answer that cannot be read, unless it is the start of some working.
        clause = reply.first_clause(reply.rest_of_sentence(position))
        is_working = _EQUALS.search(reply.text, *clause) or len(reply.content(clause)) > 2
        return None if is_working else mention._replace(stands_apart=True)

    def within(self, span: Span) -> list[Mention]:
        found = (one for one in self._numbers(span) if not (one.in_words or self._repeats(one)))
        return [self.mention(one) for one in found]

    def in_box(self, span: Span) -> Mention | None:
        if not (numbers := self._results(span)):
            return None
        lead = self.reply.text[self._after_equals(span) : numbers[0].start]
        is_formula = re.search(r"[\\{^√π]", lead) or any(one.value is None for one in numbers)
        values = () if is_formula else (self.mention(one).values for one in numbers)
        return Mention(frozenset[str]().union(*values), *span, is_marked=True)

    def implied(self, *, cut_off: bool) -> Iterator[Evidence]:
        text = self.reply.text
        body = [
            one for one in self.reply.body if not _LIST_NUMBER.fullmatch(text, one[0], one[1] + 1)
        ]
        body = body or self.reply.body
        if body and (found := self._in_sentence(body[0], is_last=len(body) == 1 and not cut_off)):
            yield found
        if len(body) > 1 and not cut_off and (found := self._conclusion(body[1:])):
            yield found

    def _conclusion(self, sentences: list[Span]) -> Evidence | None:
        """Reads the last sentence, or a firm conclusion that only remarks come after."""
        reply = self.reply
        if found := self._in_sentence(sentences[-1], is_last=True):
            return found
        last = next(filter(self.within, sentences[::-1][: _MOST_CLOSING_REMARKS + 1]), None)
        if not (last and (found := self._in_sentence(last, is_last=True))):
            return None
        remarks = last[1], sentences[-1][1]
        is_undone = reply.is_uncertain(remarks) or reply.has("contrasts", remarks)
        goes_on = reply.text.endswith(":")
        return None if is_undone or goes_on or found.strength < Strength.SENTENCE else found

    def _in_sentence(self, sentence: Span, *, is_last: bool) -> Evidence | None:
        """Reads the first or the last sentence of a reply."""
        reply, (start, end) = self.reply, sentence
        if end - start > 4 * REACH or reply.is_question(start) or not self._numbers(sentence):
            return None
        lead = reply.phrase_at("pleasantries", start)
        first = answer_after(self, lead.end() if lead else start)
        leads = bool(first and first.stands_apart)
        if first and leads and reply.skip(first.end, CLOSING) >= end:
            return Evidence.of(first, Strength.ALONE)
        is_equation = bool(_EQUALS.search(reply.text, start, end))
        is_headed = ": " in reply.text[start:end] and len(reply.content(sentence)) <= 2
        if not (reply.words.is_known or is_equation or is_headed):
            return None
        is_concluded = reply.has("concludes", sentence)
        restates = bool(reply.asked_content) and reply.restates(sentence)
        is_pointed = is_concluded or restates or is_equation
        if not (number := self.asserted(sentence, may_repeat=is_last and is_pointed)):
            return None
        mention, is_bold = with_alternative(self, self.mention(number)), self._is_bold(number)
        if is_last and (is_concluded or (is_bold and not is_equation)):
            return Evidence.of(mention, Strength.SENTENCE)
        is_on_topic = is_equation or reply.content(sentence) & reply.question_content
        is_short = len(reply.content(sentence)) <= 3 or not reply.question_content
        is_whole_reply = len(reply.body) == 1 and is_short and not reply.has("notices", sentence)
        if is_bold or restates or leads or (is_last and (is_on_topic or is_whole_reply)):
            return Evidence.of(mention, Strength.HINT)
        return None

    def asserted(self, sentence: Span, *, may_repeat: bool) -> Number | None:
        """Returns the one number that a sentence asserts. The question's own are no rivals."""
        reply, (start, end) = self.reply, sentence
        clauses = [
            clause
            for clause in reply.clauses(sentence)
            if self._numbers(clause) and not reply.phrase_at("reasons", clause[0])
        ]
        concluded = [one for one in clauses if reply.has("concludes", (start, one[0] + 1))]
        if not concluded and (reply.has("doubts", sentence) or reply.has("disclaimers", sentence)):
            return None
        clauses = concluded or clauses
        if not clauses or any(map(reply.is_uncertain, clauses)):
            return None
        if reply.has("contrasts", (clauses[-1][1], end)):
            return None
        numbers = [number for clause in clauses for number in self._results(clause)]
        numbers = list(filter(self._is_bold, numbers)) or numbers
        new = [one for one in numbers if not self._repeats(one)]
        numbers = new or [one for one in numbers if may_repeat or self._is_bold(one)]
        is_one = len({one.value for one in numbers}) == 1 and numbers[0].value is not None
        return numbers[0] if is_one else None

    def _results(self, clause: Span) -> list[Number]:
        """Returns the numbers of a clause, without those that its result is computed from."""
        reply, text, start = self.reply, self.reply.text, self._after_equals(clause)
        numbers = self._numbers((start, clause[1]))
        # Before another word, "one" is more often a pronoun or an article.
        numbers = [one for one in numbers if not one.in_words] or [
            one for one in numbers if one.value != 1 or reply.skip(one.end, CLOSING) >= clause[1]
        ]
        for link in reply.words["links"].finditer(text, start, clause[1]):
            right = [one for one in numbers if one.start > link.start()]
            if right and all(one.value is None for one in numbers if one.start < link.start()):
                numbers = right
        # A remark in brackets gives the number in another form, or shows where it comes from.
        outside = [
            n for n in numbers if text.count("(", start, n.start) <= text.count(")", start, n.start)
        ]
        return outside or numbers

    def _after_equals(self, span: Span) -> int:
        return max([span[0], *(one.end() for one in _EQUALS.finditer(self.reply.text, *span))])

    def _numbers(self, span: Span) -> list[Number]:
        """Returns the numbers that start in a span. Only the sentences that matter are searched."""
        sentences, found = self.reply.sentences, list[Number]()
        at = max(0, bisect_left(sentences, (span[0] + 1, 0)) - 1)
        while at < len(sentences) and sentences[at][0] <= span[1]:
            numbers = self.of_sentence(sentences[at])
            first, last = (bisect_left(numbers, place, key=lambda n: n.start) for place in span)
            found += numbers[first:last]
            at += 1
        return found

    def of_sentence(self, sentence: Span) -> list[Number]:
        if sentence not in self._by_sentence:
            reply, (start, end) = self.reply, sentence
            found = numbers_in(reply.cased[start:end], reply.words, reply.question)
            self._by_sentence[sentence] = [
                one._replace(start=start + one.start, end=start + one.end) for one in found
            ]
        return self._by_sentence[sentence]

    def mention(self, number: Number) -> Mention:
        """Returns the number together with its unit."""
        reply, end = self.reply, number.end
        for _ in range(_MOST_UNIT_WORDS):
            unit = _UNIT.match(reply.text, end)
            if not unit or stands_apart(reply, end) or not self._is_unit(unit):
                break
            end = unit.end()
        values = frozenset([] if number.value is None else [numeral(number.value)])
        if number.is_percentage:
            self.percentages |= values
        is_equated = reply.text.startswith(("=", " ="), end)
        is_pronoun = number.in_words and number.value == 1 and end > number.end
        apart = stands_apart(reply, end) or self._is_bold(number)
        return Mention(values, number.start, end, apart and not (is_equated or is_pronoun))

    def _is_unit(self, unit: re.Match[str]) -> bool:
        reply, word = self.reply, WORD.search(unit[0])
        is_common = word and word[0] in reply.words.common and word[0] not in _COMMON_IN_UNITS
        kinds: tuple[Phrase, ...] = ("negations", "doubts", "either", "links")
        return not is_common and not any(reply.has(kind, unit.span()) for kind in kinds)

    def _is_bold(self, number: Number) -> bool:
        """Says whether it is in bold with at most its unit, unlike in the heading `1. Add them`."""
        start, end = self.reply.bold_around(number.start)
        rest = self.reply.text[number.end : min(end, number.end + 30)]
        return (
            number.start - start <= 1
            and end >= number.end
            and bool(re.fullmatch(r"[^.):\d]{0,24}\.?", rest))
        )

    def _starts_list(self, number: Number) -> bool:
        text = self.reply.text
        is_first = number.value == 1 and text.startswith((". ", ") "), number.end)
        return is_first and text.find("\n2", number.end, number.end + 4 * REACH) > 0

    def _repeats(self, number: Number) -> bool:
        """Says whether the question has this number too."""
        digits = re.findall(r"\d{1,30}", self.reply.text[number.start : number.end])
        values = map(Fraction, digits) if number.value is None else [number.value]
        return self._question_numbers.issuperset(values)

    @cached_property
    def _question_numbers(self) -> set[Fraction | None]:
        question = self.reply.question
        whole = {one.value for one in numbers_in(question, self.reply.words)}
        # Those in the question's formulas have no value of their own.
        return whole | set(map(Fraction, re.findall(r"(?<![\d.,])\d{1,30}(?![.,]?\d)", question)))
