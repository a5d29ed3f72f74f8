"""Finds the short text that a reply gives, such as a name."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from ....schemas.words import WORD, Phrase, all_words
from ....schemas.words.plain import Span, plain_line
from .evidence import Evidence, Finder, Mention, Strength
from .reply import REACH, Reply
from .statements import CLOSING, opening, with_alternative

# A full stop ends a name, unless it follows an initial or a short title such as `St.`.
_END = re.compile(
    r"[,;:!?](?=\s|\Z)|\.?(?:\n|\Z)| \(| — | - "
    r"|(?<!\b[A-Z])(?<!\b(?:St|Dr|Mr|Mt|Ms|Jr))(?<!\bMrs)\.(?= )"
)
# A key such as `Vitamin C` does end at such a stop, unless another initial follows.
_END_OF_KEY = re.compile(r"\. (?!\w\.)")
_ENDING_PHRASES: tuple[Phrase, ...] = ("reasons", "either", "confirms", "after_answer")
_NOT_IN_NAMES: tuple[Phrase, ...] = ("clause_words", "negations", "doubts", "disclaimers")
_PLAIN_LETTERS = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_MOST_WORDS = 6
_MOST_ENDS_TRIED = 6


def comparable(text: str) -> str:
    """Returns a text without case, markup, accents, hyphens, a leading article or full stops."""
    return _comparable(text) if len(text) <= REACH else _comparable.__wrapped__(text)


@lru_cache(maxsize=4096)
def _comparable(text: str) -> str:
    words = plain_line(text).rstrip(".! ")
    if article := all_words()["articles"].match(words):
        words = words[article.end() :] or words
    # Only marks on Latin and Greek letters are accents. In other scripts they make other letters.
    words = re.sub(r"(?<=[a-zα-ω])[\u0300-\u036f]+", "", unicodedata.normalize("NFD", words))
    words = unicodedata.normalize("NFC", words).translate(_PLAIN_LETTERS)
    words = re.sub(r"(?<=\w)-(?=[^\W\d])|(?<=[^\W\d])-(?=\w)|, ", " ", words)
    words = re.sub(r"(?<=[^\W\d])[.'](?!\w{3})", "", words)
    words = re.sub(r"^\[([^\W\d][\w ]+)\]$", r"\1", words)
    return " ".join(words.split()) or plain_line(text)


def holds(text: str, part: str) -> bool:
    """Says whether one comparable text has another in it, as whole words."""
    words, wanted = (" ".join(WORD.findall(one)) for one in (text, part))
    return bool(wanted) and f" {wanted} " in f" {words} "


class TextFinder(Finder):
    """The keys mostly help to see where a name ends, so wrong answers are found like right ones."""

    def __init__(self, reply: Reply, keys: tuple[str, ...]) -> None:
        super().__init__(reply)
        self._keys = frozenset(map(comparable, keys))
        self._most_words = max(_MOST_WORDS, *(len(key.split()) + 2 for key in self._keys))

    def at(self, position: int) -> Mention | None:
        reply, ends = self.reply, self._ends(position)
        stops = islice(_END_OF_KEY.finditer(reply.text, position, position + REACH), 2)
        for end in [*ends, *(stop.start() for stop in stops)]:
            if (mention := self._mention((position, end))).is_certain:
                return self._with_rest(mention)
        fillers: tuple[Phrase, ...] = ("before_answer", "after_link", "pleasantries")
        if not ends or any(reply.phrase_at(kind, position) for kind in fillers):
            return None
        name = position, ends[0]
        return self._with_rest(self._mention(name)) if self._is_name(name) else None

    def within(self, span: Span) -> list[Mention]:
        return []

    def in_box(self, span: Span) -> Mention | None:
        return self._mention(span)._replace(is_marked=True) if span[1] - span[0] < REACH else None

    def yes_and_no(self) -> tuple[str, str] | None:
        return ("yes", "no") if self._keys <= {"yes", "no"} else None

    def implied(self, *, cut_off: bool) -> Iterator[Evidence]:
        reply = self.reply
        if len(reply.text) <= REACH and (whole := self._mention((0, len(reply.text)))).is_certain:
            yield Evidence.of(whole, Strength.FINAL)
        for sentence in reply.ends(cut_off=cut_off):
            if (found := opening(self, sentence)) and self._is_answer(found, sentence):
                yield found
            else:
                yield from list(self._completions(sentence)) or self._in_bold(sentence)

    def _is_answer(self, found: Evidence, sentence: Span) -> bool:
        """Says whether the words that open a sentence are more than a heading or a lead-in."""
        reply, mention = self.reply, self.at(found.start)
        is_alone = found.strength == Strength.ALONE
        if not mention or (sentence != reply.body[0] and not is_alone):
            return False
        if found.values <= {"yes", "no"}:
            return bool(self.yes_and_no())
        if mention.is_certain:
            return True
        if sentence != reply.body[0] and not reply.starts_line(sentence[0]):
            return False
        if reply.text.startswith(":", mention.end) or (
            not is_alone and self._is_common(found.start)
        ):
            return False
        if self._as_subject((found.start, mention.end)):
            return False
        repeats = reply.content((found.start, mention.end)) <= reply.question_content
        return not repeats or (is_alone and len(reply.body) == 1)

    def _completions(self, sentence: Span) -> Iterator[Evidence]:
        """Yields the `Paris` of "The capital is Paris" and of "Paris is the capital"."""
        reply = self.reply
        for start, end in reply.clauses(reply.rest_of_sentence(sentence[0])):
            if lead := reply.phrase_at("contrasts", start) or reply.phrase_at("concludes", start):
                start = reply.skip(lead.end(), ",? ?")
            links = (
                ()
                if reply.is_uncertain((start, end))
                else reply.words["links"].finditer(reply.text, start, end)
            )
            mentions = (
                self._beside((start, link.start() - 1), (link.end(), end)) for link in links
            )
            if mention := next(filter(None, mentions), None) or self._as_subject((start, end)):
                yield Evidence.of(with_alternative(self, mention), Strength.SENTENCE)

    def _beside(self, left: Span, right: Span) -> Mention | None:
        """Returns the name on one side of "is", if the other side is in the question's words."""
        reply = self.reply
        passive = reply.phrase_at("after_link", right[0])
        position = passive.end() if passive else right[0]
        if reply.is_from_question(reply.content((left[0], position))):
            article = reply.phrase_at("articles", position)
            mention = self.at(reply.skip(article.end() if article else position, " ?"))
            return mention if mention and mention.stands_apart else None
        if left[0] < left[1] and reply.is_from_question(reply.content(right)):
            mention = self._mention(left)
            return mention if mention.is_certain or self._is_name(left) else None
        return None

    def _as_subject(self, clause: Span) -> Mention | None:
        """Returns the name in "Raphael painted it", if the rest is in the question's words."""
        reply, (start, end) = self.reply, clause
        spaces = () if reply.is_uncertain(clause) else re.finditer(" ", reply.text[start:end])
        for split in (start + space.start() for space in islice(spaces, self._most_words)):
            is_verb = reply.cased[split + 1 : split + 2].islower() and not self._is_common(
                split + 1
            )
            if is_verb and reply.is_from_question(reply.content((split, end))):
                mention, name = self._mention((start, split)), (start, split)
                is_new = not reply.content(name) <= reply.question_content
                return mention if mention.is_certain or (is_new and self._is_name(name)) else None
        return None

    def _in_bold(self, sentence: Span) -> Iterator[Evidence]:
        """Yields the one name in bold that is neither a heading nor the question's."""
        reply = self.reply
        names = [
            (start, end)
            for start, end in reply.bold
            if sentence[0] <= start < sentence[1]
            and not reply.content((start, end)) <= reply.question_content
            and ":" not in reply.text[end - 1 : end + 1]
        ]
        if len(names) == 1 and self._is_name(names[0]) and not reply.is_uncertain(sentence):
            yield Evidence.of(self._mention(names[0]), Strength.HINT)

    def _ends(self, position: int) -> list[int]:
        """Returns the places at which a name that starts here could end, nearest first."""
        reply = self.reply
        limit = reply.skip(position, rf".{{0,{REACH // 2}}}")
        signs = islice(_END.finditer(reply.cased, position, limit + 1), _MOST_ENDS_TRIED)
        phrases = (reply.words[k].search(reply.text, position + 1, limit) for k in _ENDING_PHRASES)
        ends = {
            one.start() for one in (*signs, *phrases) if one and position < one.start() <= limit
        }
        return [end - reply.text.endswith(" ", 0, end) for end in sorted(ends)]

    def _with_rest(self, mention: Mention) -> Mention:
        """Keeps a name as it is if what follows its comma explains it, and else takes that in."""
        reply, rest = self.reply, mention.end + 2
        if reply.text.startswith("?", mention.end):
            return mention._replace(stands_apart=False)
        if not reply.text.startswith(", ", mention.end) or self.yes_and_no():
            return mention
        if reply.phrase_at("contrasts", rest):
            return mention._replace(stands_apart=False)
        end = next(iter(self._ends(rest)), rest)
        is_remark = reply.phrase_at("reasons", rest) or reply.phrase_at("after_answer", rest)
        is_participle = re.match(r"[a-z]+(?:ed|ing) ", reply.cased[rest:end])
        if is_remark or is_participle or self._is_common(rest) or not self._is_name((rest, end)):
            return mention
        if reply.content((rest, end)) <= reply.question_content:
            return mention._replace(end=end)
        return self._mention((mention.start, end))

    def _mention(self, span: Span) -> Mention:
        value = comparable(self.reply.cased[span[0] : span[1]])
        return Mention(frozenset([value]), *span, is_certain=value in self._keys)

    def _is_common(self, position: int) -> bool:
        word = WORD.match(self.reply.text, position)
        return bool(word and word[0] in self.reply.words.common)

    def _is_name(self, span: Span) -> bool:
        reply, text = self.reply, self.reply.text[span[0] : span[1]]
        return text in ("yes", "no") or (
            len(text.split()) <= self._most_words
            and reply.skip(span[0], CLOSING) < span[1]
            and not any(reply.has(kind, span) for kind in _NOT_IN_NAMES)
        )
