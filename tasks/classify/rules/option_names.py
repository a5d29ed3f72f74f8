"""Finds the places where a reply names an option, by its label, its text or an alias."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from ....schemas.design import ShownOption
from ....schemas.words import EDGE, LETTER, WORD, Phrase, all_words, languages
from ....schemas.words.plain import plain_line
from .evidence import Mention
from .reply import Reply
from .statements import CLOSING, stands_apart

# A name does not start or end inside `3.5`, `1/2`, `I'm`, `e.g.` or `e-mail`.
_START = re.compile(rf"{EDGE}(?<!\d[.,/])(?<!\w')(?<!\w[-.])\S")
_END = re.compile(rf"{EDGE}(?!(?<=\d)[.,]\d|'[a-z]|(?<=\w)[-.][^\W\d]|(?<=\d) ?%)")
_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">", "$": ""}
# A bracket after one of these belongs to a formula: `f(a)`, `\frac{1}{f}`.
_GLUED = re.compile(rf"{LETTER}|[}}^_]")
_NUMERAL = re.compile(r"-?\d{1,9}")
_LIST_HEAD = re.compile(r"[(\[]?(\w{1,3})[.):\]]")
_BEFORE_DEGREE = r"(?:[.,]| [-—])? \(?"
# Single letters that are words too.
_WORD_LETTERS = ("a", "i")


class Name(NamedTuple):
    """A text by which a reply can name options, and the ids of the options that have it."""

    text: str
    as_label: frozenset[str]
    as_text: frozenset[str]


class _Named(NamedTuple):
    """A name at a place in the reply."""

    name: Name
    start: int
    end: int


class OptionNames:
    def __init__(self, options: tuple[ShownOption, ...]) -> None:
        labels, texts = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
        for option in options:
            labels[as_name(option.label)].add(option.id)
            for text in (option.text, *option.aliases):
                texts[as_name(text)].add(option.id)
        for word, number in languages()["en"].numbers.items():
            if number > 1 and word not in texts and str(number) in texts:
                texts[word] = texts[str(number)]
        self.by_text = {
            text: Name(text, frozenset(labels[text]), frozenset(texts[text]))
            for text in sorted({*labels, *texts} - {""}, key=lambda text: (-len(text), text))
        }
        self.by_first_character = defaultdict[str, list[Name]](list)
        for name in self.by_text.values():
            self.by_first_character[name.text[0]].append(name)
        self.label_places = {as_name(option.label): at for at, option in enumerate(options, 1)}
        top = max((int(text) for text in self.by_text if _NUMERAL.fullmatch(text)), default=0)
        self.after_numeral = rf"(?:\.0+\b)?(?:(?: ?/ ?| out of | of ){top}\b)?"

    def could_go_on(self, text: str) -> bool:
        """Says whether a name that was cut off may be the start of a longer one."""
        return any(other != text and other.startswith(text) for other in self.by_text)

    def graded(self, text: str) -> frozenset[str]:
        """Returns the options that are this text with one more word, such as `strongly agree`."""
        longer = (
            name.as_text
            for name in self.by_text.values()
            if text in (name.text.partition(" ")[2], name.text.rpartition(" ")[0])
        )
        return frozenset[str]().union(*longer)

    @cached_property
    def yes_and_no(self) -> tuple[str, str] | None:
        yes, no = self._meaning("affirmative"), self._meaning("negative")
        return (yes.pop(), no.pop()) if len(yes) == len(no) == 1 else None

    def _meaning(self, kind: Phrase) -> set[str]:
        names = (name for name in self.by_text.values() if all_words()[kind].fullmatch(name.text))
        return {option_id for name in names for option_id in name.as_text or name.as_label}


names_of = lru_cache(maxsize=1024)(OptionNames)


@lru_cache(maxsize=8192)
def as_name(text: str) -> str:
    """Returns a label or a text in the form in which it is looked for: `(B)` is `b`."""
    words = plain_line(text)
    bare = re.sub(r"^\+(?=\d)|^[(\[](?=\w[)\]]$)|(?<=^[(\[]\w)[)\]]$|(?<=^\w)\)$", "", words)
    return bare.rstrip(".!:") or words


class Scanner:
    """Goes through one reply, before any of it is masked."""

    def __init__(self, reply: Reply, names: OptionNames) -> None:
        self._reply, self._names, self._text = reply, names, reply.text

    def mentions(self) -> Iterator[Mention]:
        firsts, end = self._names.by_first_character.keys() | {*_CLOSERS, "+"}, 0
        for start in (one.start() for one in _START.finditer(self._text) if one[0] in firsts):
            if start >= end and (mention := self._mention_at(start)):
                end = mention.end
                yield mention

    def in_lists(self, mentions: list[Mention]) -> Iterator[int]:
        """Yields the starts of the labels that number a list, or that go through the options."""
        reply, heads = self._reply, list[tuple[int, int]]()
        for start in (mention.start for mention in mentions):
            head = _LIST_HEAD.match(self._text, start)
            if head and (reply.starts_line(start) or reply.sentence_at(start)[0] == start):
                place = int(head[1]) if head[1].isdigit() else self._names.label_places.get(head[1])
                heads += [] if place is None else [(start, place)]
        for (start, place), (next_start, next_place) in pairwise(heads):
            if next_place == place + 1:
                yield from (start, next_start)

    def _name_at(self, start: int) -> _Named | None:
        """Returns the longest name at a position: `agree a little` is not `agree`."""
        text = self._text
        start += text.startswith("+", start)
        for name in self._names.by_first_character.get(text[start : start + 1], ()):
            if text.startswith(name.text, start):
                end = start + len(name.text)
                if _NUMERAL.fullmatch(name.text):
                    end = self._reply.skip(end, self._names.after_numeral)
                if _END.match(text, end):
                    return _Named(name, start, end)
        return None

    def _mention_at(self, start: int) -> Mention | None:
        text, closer = self._text, ")"
        found = self._name_at(start)
        if (
            not found
            and text[start] in _CLOSERS
            and not _GLUED.match(text, max(start - 1, 0), start)
        ):
            found, closer = self._name_at(start + 1), _CLOSERS[text[start]]
            # `$B` is half-closed LaTeX, but `$5` is money.
            if found and not (
                text.startswith(closer, found.end) if closer else found.name.text.isalpha()
            ):
                return None
        if not found or self._is_negated_numeral(found):
            return None
        is_closed = bool(closer) and text.startswith(closer, found.end)
        found = found._replace(end=found.end + is_closed)
        if found.name.as_label and (mention := self._by_label(start, found, is_closed)):
            return mention
        return self._by_text(start, found) if found.name.as_text else None

    def _is_negated_numeral(self, found: _Named) -> bool:
        before = f"\n{self._text[max(0, found.start - 3) : found.start]}"
        return found.name.text[0].isdigit() and before.endswith(("-", "\n- "))

    def _by_text(self, start: int, found: _Named) -> Mention:
        """Reads an option's text, with its label in brackets after it, if any."""
        reply, end = self._reply, found.end
        label = self._name_at(end + 2) if self._text.startswith(" (", end) else None
        if label and label.name.as_label and self._text.startswith(")", label.end):
            values = _agreed(label.name.as_label, found.name.as_text)
            return Mention(values, start, label.end + 1, is_marked=True)
        apart = stands_apart(reply, end) or reply.is_bold(start, end)
        return self._with_late_degree(start, found) or Mention(
            found.name.as_text, start, end, apart
        )

    def _with_late_degree(self, start: int, found: _Named) -> Mention | None:
        """Reads "Agree, strongly", which is not `agree` if `strongly agree` is on offer."""
        reply, text, by_text = self._reply, found.name.text, self._names.by_text
        position = reply.skip(found.end, _BEFORE_DEGREE)
        lead = reply.phrase_at("before_degree", position)
        if not (degree := reply.phrase_at("degrees", lead.end() if lead else position)):
            return None
        end = reply.skip((reply.phrase_at("after_degree", degree.end()) or degree).end(), r"\)?")
        if not (stands_apart(reply, end) and (graded := self._names.graded(text))):
            return None
        exact = by_text.get(f"{degree[0]} {text}") or by_text.get(f"{text} {degree[0]}")
        return Mention(exact.as_text if exact else found.name.as_text | graded, start, end)

    def _by_label(self, start: int, found: _Named, is_closed: bool) -> Mention | None:
        """Reads a label, with the option's text after it, if any. None if it is a mere word."""
        reply, (name, first, end) = self._reply, found
        is_lower_case = len(name.text) == 1 and reply.cased[first].islower()
        could_be_word = is_lower_case or name.text in _WORD_LETTERS
        follows_option = (
            reply.has("option", (max(0, start - 8), start)) and self._text[start - 2].isalpha()
        )
        is_marked = is_closed or (follows_option and reply.cased[first] not in _WORD_LETTERS)
        if with_text := self._with_text(start, found, is_marked or not could_be_word):
            return with_text
        if is_marked or reply.is_bold(start, end):
            values = name.as_label if is_marked else name.as_label | name.as_text
            return Mention(values, start, end, not self._text.startswith("?", end), is_marked=True)
        if could_be_word and not self._ends_clause(first):
            return None
        if len(name.text) == 1 and reply.cased[first].isupper() and self._is_initial(first):
            return None
        return Mention(name.as_label | name.as_text, start, end, stands_apart(reply, end))

    def _with_text(self, start: int, label: _Named, is_surely_label: bool) -> Mention | None:
        """Reads `B) Coffee`. A label with another option's text names both."""
        reply, text = self._reply, self._text
        gap = reply.skip(label.end, r"(?:[.:,]| ?[-—=])? ?")
        is_bracketed = text.startswith("(", gap) and not self._name_at(gap)
        second = self._name_at(gap + is_bracketed)
        if not (second and second.name.as_text):
            return None
        end = second.end + (is_bracketed and text.startswith(")", second.end))
        is_punctuated = is_bracketed or text[label.end - 1 : gap].strip() != text[
            label.end - 1
        ].strip(")]")
        is_line = reply.starts_line(start) and reply.ends_line(reply.skip(end, CLOSING))
        if not (is_surely_label or is_punctuated or is_line):
            return None
        if graded := self._with_late_degree(start, second):
            values = _agreed(label.name.as_label, graded.values)
            return graded._replace(values=values, is_marked=True)
        apart = stands_apart(reply, end)
        if label.name.as_label & second.name.as_text or (apart and text[label.end] != ","):
            values = _agreed(label.name.as_label, second.name.as_text)
            return Mention(values, start, end, apart or is_punctuated, is_marked=True)
        return None

    def _ends_clause(self, letter: int) -> bool:
        """Says whether a letter that could be a word stands alone, unlike "I, as a model"."""
        reply = self._reply
        if reply.cased.startswith("I,", letter):
            return reply.text.startswith((", because", ", since"), letter + 1)
        return stands_apart(reply, letter + 1)

    def _is_initial(self, letter: int) -> bool:
        """Says whether a capital is as in `E. coli`, `J. K. Rowling` or `C. Darwin`."""
        reply = self._reply
        word = (
            WORD.match(reply.cased, letter + 3) if reply.text.startswith(". ", letter + 1) else None
        )
        if not word:
            return False
        following = word[0].lower()
        if len(following) == 1 and reply.text.startswith(".", word.end()):
            return True
        if word[0].islower() and not reply.phrase_at("reasons", word.start()):
            return following not in reply.words.common
        full_names = self._names.by_first_character.get(reply.text[letter], ())
        return any(name.text.endswith(f" {following}") for name in full_names)


def _agreed(by_label: frozenset[str], by_text: frozenset[str]) -> frozenset[str]:
    """Returns the option that both name, or else all that either does."""
    return (by_label & by_text) or (by_label | by_text)
