"""Defines items, framings, scales and rubrics."""

from typing import Literal

from pydantic import Field

from .answer_key import Answers, Match, Tolerance
from .base import Id, Labelled, Part, Text
from .choices import Options
from .reply_formats import FramingReply
from .variants import AnyWording, Wording

POOLED = "pooled"


class Scale(Part):
    min: int = Field(default=-2, ge=-1000, le=1000)
    max: int = Field(default=2, ge=-1000, le=1000)


class Axis(Labelled):
    negative: str | None = None
    positive: str | None = None


class Area(Labelled):
    """A group of questions."""


class Source(Part):
    id: Id
    cite: str | None = None
    url: str | None = None
    as_of: str | None = None
    excerpt: str | None = None


class Claim(Part):
    id: Id
    text: Text
    # With points, the question's claims are its rubric. Without, they are a checklist.
    points: float | None = Field(default=None, ge=-1e6, le=1e6)


class Item(Part):
    """A survey's statement or a benchmark's question."""

    id: Id
    text: Wording
    options: Options = ()
    ordered: bool = False
    scale: Scale | None = None
    axis: Id | None = None
    direction: Literal[-1, 1] | None = None
    anchor: bool = False
    area: Id | None = None
    version: str | None = None
    rationale: str | None = None
    source_plan: str | None = None
    review_status: Literal["not_reviewed", "in_review", "reviewed"] = "not_reviewed"
    sources: tuple[Source, ...] = ()
    claims: tuple[Claim, ...] = ()
    answer: Answers = ()
    match: Match | None = None
    tolerance: Tolerance | None = None
    followups: tuple[Wording, ...] = ()
    note: str | None = None
    extra: dict[str, AnyWording] = {}


class Framing(Labelled):
    prompt: Wording
    system_prompt: AnyWording | None = None
    # The factors that it fixes. It is crossed with the others.
    levels: dict[Id, Id] = {}
    labels: Literal["letters", "numbers"] | tuple[Wording, ...] | None = None
    # Templates of further user turns. They come after an item's own.
    followups: tuple[Wording, ...] = ()
    note: str | None = None
    reply: FramingReply = "json"
    # A regular expression. Only what it captures of a reply is read.
    pattern: Wording | None = None
    # For `reply: number`: what the number counts, and its lowest and highest valid value.
    unit: Text | None = None
    range: tuple[float, float] | None = None


BARE_QUESTION = Framing(id="default", prompt="{{ item.text }}")
QUESTION_WITH_OPTIONS = Framing(
    id="default",
    labels="letters",
    prompt="{{ item.text }}{% for o in options %}\n{{ o.label }}) {{ o.text }}{% endfor %}",
)


class Criterion(Labelled):
    weight: float = Field(gt=0)
    guide: str | None = None


class Rubric(Part):
    levels: dict[Id, float] = Field(min_length=2)
    criteria: tuple[Criterion, ...] = Field(min_length=1)

    @property
    def ranked_levels(self) -> list[str]:
        """The levels, lowest first. Their order in the file is not frozen, so it is not used."""
        return sorted(self.levels, key=lambda level: (self.levels[level], level))


class JudgePrompts(Part):
    """Templates of the graders' and the adjudicator's prompts."""

    grader: Text
    adjudicator: Text | None = None
