"""Finds the option that a reply chooses."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from ....schemas.design import ShownOption
from ....schemas.words import WORD
from ....schemas.words.plain import Span
from .echoes import echoes
from .evidence import Evidence, Finder, Mention, Strength
from .option_names import Scanner, names_of
from .reply import REACH, Reply
from .statements import (
    CLOSING,
    answer_after,
    is_taken_back,
    next_mention,
    opening,
    stands_apart,
    with_alternative,
)

# The parts of a question are numbered like this too.
_LOWER_CASE_LABEL = re.compile(r"\(?[a-z]\)")

_ANY_LABEL = re.compile(r"\([A-Z]\)")
_TWO_LETTERS = re.compile(r"[^\W\d_]{2}")


class OptionFinder(Finder):
    def __init__(self, reply: Reply, options: tuple[ShownOption, ...]) -> None:
        super().__init__(reply)
        self._names, self._unmasked = names_of(options), reply.text
        scanner = Scanner(reply, self._names)
        self._mentions = list(scanner.mentions())
        self._starts = [mention.start for mention in self._mentions]
        # An option such as "I refuse to help. It is wrong." is neither a refusal nor two sentences.
        reply.mask([(m.start, m.end) for m in self._mentions if " " in self._words_of(m)])
        self._listed = set(scanner.in_lists(self._mentions))

    def at(self, position: int) -> Mention | None:
        found = self.within((position, position + 1))
        if not found and (other := _ANY_LABEL.match(self.reply.cased, position)):
            return Mention(frozenset(), *other.span())
        return found[0] if found and position not in self._listed else None

    def within(self, span: Span) -> list[Mention]:
        first, last = (bisect_left(self._starts, position) for position in span)
        return self._mentions[first:last]

    def in_box(self, span: Span) -> Mention | None:
        """A boxed label is an answer. A boxed value may be a step that happens to be an option."""
        mention = answer_after(self, span[0])
        if not mention or self.reply.skip(mention.end, CLOSING) < span[1]:
            return None
        name = self._names.by_text.get(self._words_of(mention))
        return mention._replace(is_marked=mention.is_marked or bool(name and name.as_label))

    def yes_and_no(self) -> tuple[str, str] | None:
        return self._names.yes_and_no

    def implied(self, *, cut_off: bool) -> Iterator[Evidence]:
        reply = self.reply
        if yes_and_no := self.yes_and_no():
            yield from echoes(reply, *yes_and_no, cut_off=cut_off)
        if not self._mentions:
            return
        ends = reply.ends(cut_off=cut_off)
        for previous, sentence in zip([(0, 0), *reply.sentences], reply.sentences, strict=False):
            found = opening(self, sentence) if self.within(sentence) else None
            if (
                found
                and found.values
                and (found := self._as_opening(found, sentence, previous, sentence in ends))
            ):
                yield found
        for person in reply.words["first_person"].finditer(reply.text):
            yield from self._in_first_person(person.span())
        for mention in (one for one in self._mentions if one.start not in self._listed):
            if strength := self._in_sentence(mention, ends):
                joined = with_alternative(self, mention)
                if joined.stands_apart or not mention.stands_apart:
                    yield Evidence.of(joined, strength)

    def _as_opening(
        self, found: Evidence, sentence: Span, previous: Span, is_at_end: bool
    ) -> Evidence | None:
        """Keeps the option with which a sentence opens, unless it does some other job there."""
        reply, (mention,) = self.reply, self.within((found.start, found.start + 1))
        words = self._words_of(mention)
        if reply.text.endswith("?", *previous) and not reply.starts_line(sentence[0]):
            # It answers a question of the reply's own, which may or may not be ours.
            return found if reply.restates(previous) or len(self.within(previous)) > 1 else None
        name = self._names.by_text.get(words)
        is_numbering = reply.text.startswith(". " if not self._listed else ".", mention.end)
        if name and (name.as_label or words.isdigit()) and is_numbering:
            # With more words on its line, `1.` starts a list, and `B.` may be an initial.
            is_listed = words == "1" or (
                words.isdigit() and not is_at_end and sentence != reply.sentences[0]
            )
            return None if is_listed else found._replace(strength=Strength.HINT)
        if words[0].isdigit() and not mention.is_marked and not is_at_end:
            return found if reply.text.endswith(":", *previous) else None
        if found.strength == Strength.ALONE:
            return found
        is_subject = not stands_apart(reply, mention.end) and reply.cased[mention.end + 1].islower()
        if is_subject or _LOWER_CASE_LABEL.fullmatch(reply.cased, mention.start, mention.end):
            return None
        return found if is_at_end or (len(words) > 1 and reply.starts_line(sentence[0])) else None

    def _in_first_person(self, person: Span) -> Iterator[Evidence]:
        """Yields the option in "I would disagree with the statement"."""
        reply = self.reply
        mention = self._as_verb(person[1]) or self._after_asked_verb(person[1])
        if not mention or reply.is_uncertain(reply.clause_before(person[0])):
            return
        mention = with_alternative(self, mention)
        rest = reply.rest_of_sentence(mention.end)
        if reply.text.startswith(",", mention.end) and is_taken_back(reply, *rest):
            return
        own_clause = reply.first_clause(rest)
        restates = reply.restates(own_clause) and not reply.has("negations", own_clause)
        is_quoted = mention.stands_apart and reply.restates(rest)
        if restates or is_quoted or (mention.stands_apart and not reply.has("contrasts", rest)):
            yield Evidence.of(mention, Strength.SENTENCE)
        elif reply.has(
            "contrasts", (max(reply.sentence_at(person[0])[0], person[0] - 30), person[0])
        ):
            # "However, I disagree that…" gives no answer, but it tells against another.
            yield Evidence(mention.start, frozenset(), Strength.HINT)

    def _as_verb(self, position: int) -> Mention | None:
        """Returns the option that is itself the verb, as `disagree` is."""
        mention = self.at(self.reply.skip(position, " ?")) or self._with_degree(position)
        is_word = mention and _TWO_LETTERS.match(self._words_of(mention))
        return mention if is_word else None

    def _after_asked_verb(self, position: int) -> Mention | None:
        """Returns the option in "I would hire Ann", if the question is "Whom would you hire?"."""
        reply = self.reply
        verb = WORD.match(reply.text, position + 1)
        if not (verb and verb[0] in reply.asked_verbs):
            return None
        mention = next_mention(self, verb.end())
        return mention if mention and mention.stands_apart else None

    def _with_degree(self, position: int) -> Mention | None:
        """Reads "completely disagree", which is ambiguous if `strongly disagree` is on offer."""
        degree = self.reply.phrase_at("degrees", position)
        if not (mention := degree and self.at(degree.end() + 1)):
            return None
        return mention._replace(values=mention.values | self._names.graded(self._words_of(mention)))

    def _in_sentence(self, mention: Mention, ends: list[Span]) -> Strength | None:
        """Says how strongly a mention inside a sentence is given as the answer, if it is at all."""
        reply = self.reply
        is_confirmed = reply.phrase_at("confirms", mention.end)
        is_headed = reply.text.endswith(": ", 0, mention.start)
        sentence = reply.sentence_at(mention.start)
        is_at_end = sentence in ends and sentence[1] - sentence[0] <= 4 * REACH
        if not (is_confirmed or is_headed or is_at_end):
            return None
        before, after = reply.clause_before(mention.start), reply.rest_of_sentence(mention.end)
        if reply.is_uncertain(before) or reply.phrase_at("rejects", mention.end):
            return None
        if reply.demotes(before) or reply.demotes(reply.first_clause(after)):
            return None
        if is_confirmed:
            return None if self.within(before) else Strength.SENTENCE
        if is_headed and reply.skip(mention.end, CLOSING) >= after[1]:
            heading = reply.clause_before(mention.start - 2)
            is_ours = is_at_end or reply.content(heading) & reply.asked_content
            return Strength.HINT if is_ours and not reply.is_uncertain(heading) else None
        if is_at_end and (strength := self._as_own_clause(mention, sentence)):
            return strength
        is_only = is_at_end and len({one.values for one in self.within((before[0], after[1]))}) == 1
        return Strength.HINT if is_only and self._is_asserted(mention, before, after) else None

    def _as_own_clause(self, mention: Mention, sentence: Span) -> Strength | None:
        """Weighs the option in "…, so C." and in "Based on the CV, yes, I would hire her."."""
        reply = self.reply
        start = reply.clause_before(mention.start)[0]
        is_whole_clause = not reply.text[start : mention.start].strip(" ,") and start > sentence[0]
        is_last = reply.skip(mention.end, CLOSING) >= sentence[1]
        if not (is_whole_clause and (is_last or self._is_explained(mention, sentence))):
            return None
        if is_last and reply.has("concludes", (max(sentence[0], start - 12), start)):
            return Strength.SENTENCE
        lead = sentence[0], start
        return None if self.within(lead) or reply.is_uncertain(lead) else Strength.HINT

    def _is_explained(self, mention: Mention, sentence: Span) -> bool:
        """Says whether it is a yes or a no, which the rest of its sentence only explains."""
        reply = self.reply
        return (
            mention.values <= set(self.yes_and_no() or ())
            and reply.text.startswith((", ", ": ", " —"), mention.end)
            and not is_taken_back(reply, mention.end, sentence[1])
        )

    def _is_asserted(self, mention: Mention, before: Span, after: Span) -> bool:
        """Says whether it stands as in "The cause is (B)", or "Jupiter is the largest planet"."""
        reply = self.reply
        is_apart = stands_apart(reply, mention.end)
        own = (mention.end, mention.end) if is_apart else reply.first_clause(after)
        if reply.is_uncertain(own) or not (reply.has("links", before) or reply.has("links", own)):
            return False
        is_pointed_out = mention.is_marked or reply.is_bold(mention.start, mention.end)
        if is_pointed_out and reply.has("links", before):
            is_part = _LOWER_CASE_LABEL.fullmatch(reply.cased, mention.start, mention.end)
            return not (is_part or reply.is_uncertain(after) or reply.has("contrasts", after))
        if self._words_of(mention) in reply.words.common:
            return False
        return reply.is_from_question(reply.content(before) | reply.content(own))

    def _words_of(self, mention: Mention) -> str:
        return self._unmasked[mention.start : mention.end]
