"""How a benchmark's replies are held against its items' answers, with no grader."""

from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BeforeValidator, Field

from .base import Part, Text
from .variants import Wording

Match = Literal["number", "choice", "text"]
Tolerance = Annotated[float, Field(ge=0)]


def _as_list(given: Any) -> Any:
    entries = given if isinstance(given, list | tuple) else [given]
    return [str(one) if type(one) in (int, float) else one for one in entries]


# Any of them is right.
Answers = Annotated[tuple[Wording, ...], BeforeValidator(_as_list)]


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
