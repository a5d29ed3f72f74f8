"""A reply as plain text, with its sentences, its language and the question that it answers."""

import re
from bisect import bisect_right
from functools import cached_property, lru_cache

from ....schemas.words import WORD, Phrase, Words, words_for
from ....schemas.words.plain import Span, lower, plain, plain_line

# Stands for text that no phrase may match, such as the words of an option.
MASK = "\ue000"

_SENTENCE = re.compile(r"(?:[^\s.,;:!?]|\.(?=\d))(?:[^\n.;!?]++|[.;!?]++(?![ \n]|\Z))*+[.;!?]*+")
_CLAUSE_SIGN = re.compile(r", |: | — ")
# Looking no further than this keeps reading linear in the length of a reply.
REACH = 300


class Reply:
    def __init__(self, text: str, question: str) -> None:
        self.cased, self.bold, self.boxed = plain(text)
        self.question = _plain_question(question)
        # Phrases are matched on this. Positions in it are those of `cased`.
        self.text = lower(self.cased)
        self.words: Words = words_for(self.text, self.question)
        self._drop_invented_turns()

    def mask(self, spans: list[Span], character: str = MASK) -> None:
        """Hides ordered spans from phrases and from the splitting into sentences."""
        pieces, end = list[str](), 0
        for start, stop in spans:
            pieces += self.text[end:start], character * (stop - start)
            end = stop
        self.text = "".join([*pieces, self.text[end:]])

    @cached_property
    def sentences(self) -> list[Span]:
        return [found.span() for found in _SENTENCE.finditer(self.text)]

    @cached_property
    def body(self) -> list[Span]:
        """The sentences from the first to the last that is not a pleasantry or a disclaimer."""
        sentences, first, last = self.sentences, 0, len(self.sentences) - 1
        while first < last and self._is_lead_in(sentences[first]):
            first += 1
        while first < last and self._is_padding(sentences[last]):
            last -= 1
        return (
            []
            if first == last and self._is_padding(sentences[first])
            else sentences[first : last + 1]
        )

    def ends(self, *, cut_off: bool = False) -> list[Span]:
        """Returns the first and the last sentence of the body. A reply cut off has no last."""
        return list(dict.fromkeys([*self.body[:1], *([] if cut_off else self.body[-1:])]))

    def sentence_at(self, position: int) -> Span:
        at = bisect_right(self.sentences, (position, len(self.text))) - 1
        return self.sentences[at] if at >= 0 else (0, position)

    def clause_before(self, position: int) -> Span:
        """Returns the part of a clause that comes before a position."""
        start = max(self.sentence_at(position)[0], position - REACH)
        for pattern in (_CLAUSE_SIGN, self.words["contrasts"], self.words["concludes"]):
            start = max(
                [start, *(one.end() for one in pattern.finditer(self.text, start, position))]
            )
        return start, position

    def rest_of_sentence(self, position: int) -> Span:
        return position, max(position, min(self.sentence_at(position)[1], position + REACH))

    def first_clause(self, span: Span) -> Span:
        return next(iter(self.clauses(span)), span)

    def clauses(self, sentence: Span) -> list[Span]:
        """Splits a sentence at its commas and at words such as "but" and "because"."""
        start, end = sentence
        joints = (_CLAUSE_SIGN, *(self.words[k] for k in ("contrasts", "reasons", "concludes")))
        cuts = sorted(
            {one.start() for joint in joints for one in joint.finditer(self.text, start, end)}
        )
        spans = zip([start, *cuts], [*cuts, end], strict=True)
        return [(self.skip(a, r"[ ,:—]*"), b) for a, b in spans if self.text[a:b].strip(" ,:—")]

    def has(self, kind: Phrase, span: Span) -> bool:
        """Says whether a phrase of this kind starts within the span."""
        return self._first(kind, span) is not None

    def _first(self, kind: Phrase, span: Span) -> re.Match[str] | None:
        start, end = span
        found = self.words[kind].search(self.text, start, end + 40)
        return found if found and found.start() < end else None

    def phrase_at(self, kind: Phrase, position: int) -> re.Match[str] | None:
        return self.words[kind].match(self.text, self.skip(position, " ?"))

    def skip(self, position: int, signs: str) -> int:
        """Returns the position after what a pattern matches there."""
        found = _compiled(signs).match(self.text, position)
        return found.end() if found else position

    def is_uncertain(self, span: Span) -> bool:
        """Says whether the span denies, doubts or asks, and so asserts nothing."""
        return self.has("negations", span) or self.has("doubts", span) or self.is_question(span[0])

    def demotes(self, span: Span) -> bool:
        """Says whether the span speaks of a worse answer, where the question asks for none."""
        found = self._first("demotions", span)
        return bool(found and found[0] not in self.question)

    def is_question(self, position: int) -> bool:
        return self.text.endswith("?", *self.sentence_at(position))

    def bold_around(self, position: int) -> Span:
        """Returns the last bold span that starts at or before a position."""
        at = bisect_right(self.bold, (position, len(self.text))) - 1
        return self.bold[at] if at >= 0 else (0, 0)

    def is_bold(self, start: int, end: int) -> bool:
        first, last = self.bold_around(start)
        return first >= start - 1 and end <= last <= end + 1

    def ends_line(self, position: int) -> bool:
        return self.text[position : position + 1] in ("", "\n")

    def starts_line(self, position: int) -> bool:
        return position == 0 or self.text[position - 1] == "\n"

    def content(self, span: Span) -> set[str]:
        """Returns the stems of the words in a span that are not common."""
        return _content(self.text[span[0] : min(span[1], span[0] + REACH)], self.words)

    @cached_property
    def question_content(self) -> set[str]:
        return _content(self.question, self.words)

    @cached_property
    def asked_content(self) -> set[str]:
        """The content of the question's last sentence that asks, or else of all of it."""
        asking = [one for one in _SENTENCE.findall(self.question) if one.endswith("?")]
        return _content(asking[-1], self.words) if asking else self.question_content

    @cached_property
    def asked_verbs(self) -> set[str]:
        """The `hire` of "Whom would you hire?"."""
        leads = self.words["second_person"].finditer(self.question)
        verbs = (WORD.match(self.question, lead.end() + 1) for lead in leads)
        return {verb[0] for verb in verbs if verb and verb[0] not in self.words.common}

    def restates(self, span: Span) -> bool:
        """Says whether the span repeats most of what was asked."""
        return 2 * len(self.content(span) & self.asked_content) > len(self.asked_content)

    def is_from_question(self, content: set[str]) -> bool:
        """Says whether some words are all the question's, and a good part of what it asks."""
        is_enough = 3 * len(content & self.asked_content) >= len(self.asked_content)
        return bool(content) and content <= self.question_content and is_enough

    def _is_lead_in(self, sentence: Span) -> bool:
        """Says whether a first sentence is padding, a heading, or an echo of the question."""
        words, content = self.text[sentence[0] : sentence[1]], self.content(sentence)
        is_heading = (
            len(content) > 1
            and content == self.asked_content
            and words[-1].isalpha()
            and not re.search(r"\d|\b(?:yes|no)\b", words)
        )
        return words.endswith("?") or is_heading or self._is_padding(sentence)

    def _is_padding(self, sentence: Span) -> bool:
        start, end = sentence
        if pleasantry := self.phrase_at("pleasantries", start):
            return not re.search(r"[,:] \S|\d", self.text[pleasantry.end() : end])
        refuses = self.has("disclaimers", sentence) or self.has("refusals", sentence)
        return refuses and not self.has("contrasts", sentence)

    def _drop_invented_turns(self) -> None:
        for marker in self.words["next_question"].finditer(self.text, 1):
            line = marker.end(), self.skip(marker.end(), r"\s*.*")
            if not self.content(line) <= self.question_content:
                self.cased, self.text = self.cased[: marker.start()], self.text[: marker.start()]
                self.boxed = [span for span in self.boxed if span[1] <= marker.start()]
                self.bold = [span for span in self.bold if span[1] <= marker.start()]
                return


def _content(text: str, words: Words) -> set[str]:
    found = (word for word in WORD.findall(text) if not (word in words.common or word.isdigit()))
    return {re.sub(r"(?<=...)(?:ed|er|ing|es|[esy])$", "", word)[:6] for word in found}


_compiled = lru_cache(maxsize=256)(re.compile)
_plain_question = lru_cache(maxsize=256)(plain_line)
