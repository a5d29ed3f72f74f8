"""Defines answer keys, which score a benchmark's replies without a grader."""

from typing import Annotated, Literal, NamedTuple

from pydantic import BeforeValidator, Field

from .base import Part, Text, as_texts
from .variants import Wording

Match = Literal["number", "choice", "text"]
Tolerance = Annotated[float, Field(ge=0)]


# Any of them is right.
Answers = Annotated[tuple[Wording, ...], BeforeValidator(as_texts)]


class AnswerKey(Part):
    # What a whole reply that holds no answer counts as.
    unread: Literal["wrong", "missing"] = "missing"
    match: Match | None = None
    tolerance: Tolerance | None = None
    # Where the answer stands: in this field of a JSON object, or in what this pattern captures.
    field: Text | None = None
    pattern: Text | None = None


class ItemKey(NamedTuple):
    """The key of one item under one condition."""

    match: Match
    # For a choice, the ids of the options.
    answers: tuple[str, ...]
    tolerance: float
    field: str | None
    pattern: str | None
    question: str
