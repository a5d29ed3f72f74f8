"""What a reply can say about its answer, and what a finder of answers must be able to do."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from ....schemas.words.plain import Span
from .reply import Reply


class Mention(NamedTuple):
    """A place where the reply names an answer."""

    # One value is an answer. Several are a hedge, and none is something unreadable, such as `π/2`.
    values: frozenset[str]
    start: int
    end: int
    # False if the sentence runs on through it, as in "no single answer fits".
    stands_apart: bool = True
    # Whether it is in a form that only an answer has, such as `(B)`.
    is_marked: bool = False
    # False for a few words that could be a name, as could the end of "It was chosen in 1908".
    is_certain: bool = True


class Strength(IntEnum):
    # It suggests an answer: "No, because…".
    HINT = 1
    # A sentence gives it: "I disagree with the statement", "so 7 are left".
    SENTENCE = 2
    # A line or a sentence holds nothing else.
    ALONE = 3
    # The reply calls it the answer.
    STATED = 4
    BOXED = 5
    FINAL = 6


class Evidence(NamedTuple):
    """A mention that the reply gives as its answer."""

    start: int
    values: frozenset[str]
    strength: Strength

    @classmethod
    def of(cls, mention: Mention, strength: Strength) -> "Evidence":
        return cls(mention.start, mention.values, strength)


class Denial(NamedTuple):
    """A mention that the reply says is not the answer."""

    start: int
    values: frozenset[str]


class Finder(ABC):
    """Finds one kind of answer in one reply."""

    def __init__(self, reply: Reply) -> None:
        self.reply = reply

    @abstractmethod
    def at(self, position: int) -> Mention | None:
        """Returns the mention that starts at this position."""

    @abstractmethod
    def within(self, span: Span) -> list[Mention]:
        """Returns the mentions that can be recognised without any cue."""

    @abstractmethod
    def implied(self, *, cut_off: bool) -> Iterator[Evidence]:
        """Yields the answers that the reply gives without announcing them."""

    def in_box(self, span: Span) -> Mention | None:
        return self.at(span[0])

    def yes_and_no(self) -> tuple[str, str] | None:
        """Returns the values that mean yes and no, if the question takes such an answer."""
        return None
