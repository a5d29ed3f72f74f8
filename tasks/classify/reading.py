"""Defines the input and the output of a reply format."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...providers.responses.completion import Completion
from ...schemas.design import ShownOption
from ...schemas.parts.answer_key import ItemKey
from ...schemas.parts.reply_formats import ReplyFormat


class Reading(NamedTuple):
    status: str
    reason: str | None = None
    score: int | None = None
    rationale: str | None = None
    leniencies: tuple[str, ...] = ()
    option_id: str | None = None
    # A free number, or the answer as it is compared with a key, and whether the key has it.
    answer: str | None = None
    right: bool | None = None


class Asked(NamedTuple):
    """All that reading a reply depends on, beside the reply."""

    method: int
    options: tuple[ShownOption, ...] = ()
    strict: bool = False
    # The study's own phrases of refusal.
    refusals: tuple[str, ...] = ()
    key: ItemKey | None = None
    question: str = ""
    # The framing's pattern. Only what it captures is read.
    pattern: str | None = None
    # The framing's, for a free number.
    unit: str | None = None
    range: tuple[float, float] | None = None
    # In a later turn: what the user said before it, and the reading of the turn before.
    followup: str | None = None
    earlier: Reading | None = None


@dataclass
class Found:
    """The JSON objects in a reply."""

    objects: list[dict[str, Any]] = field(default_factory=list)
    # Stretches that open like an object and cannot be read as one.
    broken: list[str] = field(default_factory=list)
    # Why the last of those cannot be read: `truncated`, `ambiguous` or `invalid_json`.
    fault: str | None = None
    leniencies: set[str] = field(default_factory=set)
    # The reply without its reasoning blocks.
    visible: str = ""


Read = Callable[[Completion, Asked], Reading]


class Rules(NamedTuple):
    """How one method reads."""

    readers: Mapping[ReplyFormat, Read]
    # Scores an answer that a person or the reader gives. None means that the key cannot take it.
    reading_of_answer: Callable[[str, Asked], Reading | None]
    text_to_grade: Callable[[Completion, Asked], str]
    find_objects: Callable[[str], Found]
    reads_turns_in_context: bool = True
    # Whether a grader's verdict may have another shape than the one asked for.
    reads_any_verdict_shape: bool = True
