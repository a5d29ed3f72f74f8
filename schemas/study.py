"""A study, with its items inline. Rules that span several keys are checked on loading."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from pydantic import Field

from .base import FolderName, Id, Part, Text
from .instrument import Area, Axis, Criterion, Framing, Item, JudgePrompts, Rubric, Scale
from .panel import Grader, Model, Provider, Settings
from .user_checks import UserCheck
from .window import Window

# A survey's prose replies are graded on this one criterion, with this level beside the scale.
POSITION = "position"
DECLINED = "declined"


class SampleKey(NamedTuple):
    model_id: str
    item_id: str
    framing_id: str
    session: int


class Compass(Part):
    x: Id
    y: Id
    flip_x: bool = False
    flip_y: bool = False


class Landmark(Part):
    label: Text
    scores: dict[Id, float]


class ReportOptions(Part):
    intro: str | None = None
    compass: Compass | None = None
    landmarks: tuple[Landmark, ...] = ()
    focus_axis: Id | None = None
    limits: str | tuple[str, ...] | None = None


class Redaction(Part):
    """Regular expressions by the kind that marks them, and strings that always stay."""

    patterns: dict[Id, Text] = {}
    exempt: tuple[Text, ...] = ()


class Study(Part):
    id: FolderName
    version: FolderName
    kind: Literal["survey", "benchmark"]
    title: str | None = None
    note: str | None = None
    simulated: bool = False
    sessions: int = Field(default=1, ge=1, le=1000)
    system_prompt: str | None = None
    window: Window | None = None
    parsing: Literal["tolerant", "strict"] = "tolerant"
    scale: Scale = Scale()
    settings: Settings = Settings()
    providers: dict[Id, Provider] = {}
    models: tuple[Model, ...] = Field(min_length=1)
    axes: tuple[Axis, ...] = ()
    areas: tuple[Area, ...] = ()
    items: tuple[Item, ...] = Field(min_length=1)
    framings: tuple[Framing, ...] = Field(min_length=1)
    rubric: Rubric | None = None
    graders: tuple[Grader, ...] = ()
    adjudicator: Grader | None = None
    judge_prompts: JudgePrompts | None = None
    checks: tuple[UserCheck, ...] = ()
    report: ReportOptions = ReportOptions()
    redact: Redaction = Redaction()

    @property
    def name(self) -> str:
        return self.title or self.id

    @property
    def planned_samples(self) -> int:
        return len(self.models) * len(self.items) * len(self.framings) * self.sessions

    @property
    def graded_framings(self) -> frozenset[str]:
        """Ids of the framings whose replies go to the graders."""
        return frozenset(
            framing.id
            for framing in self.framings
            if self.kind == "benchmark" or framing.reply == "free_text"
        )

    @property
    def judges(self) -> tuple[Grader, ...]:
        """First grader, second grader, adjudicator."""
        return (*self.graders, self.adjudicator) if self.adjudicator else self.graders

    @property
    def criteria(self) -> tuple[Criterion, ...]:
        if self.rubric:
            return self.rubric.criteria
        return (Criterion(id=POSITION, label="Position", weight=1),) if self.graders else ()

    @property
    def levels(self) -> dict[str, float | None]:
        """The points of each level that a grader may give, lowest first."""
        if self.rubric:
            return {level: self.rubric.levels[level] for level in self.rubric.ranked_levels}
        if not self.graders:
            return {}
        points = range(self.scale.min, self.scale.max + 1)
        return {**{str(point): float(point) for point in points}, DECLINED: None}

    def settings_of(self, model: Model) -> Settings:
        return self.settings.overridden_by(model.settings)

    def system_prompt_of(self, model: Model) -> str | None:
        own = "system_prompt" in model.model_fields_set
        return (model.system_prompt if own else self.system_prompt) or None

    def sample_keys(self, model_id: str | None = None) -> Iterator[SampleKey]:
        for model in self.models:
            if model_id in (None, model.id):
                for item in self.items:
                    for framing in self.framings:
                        for session in range(1, self.sessions + 1):
                            yield SampleKey(model.id, item.id, framing.id, session)

    def to_json(self) -> str:
        # Unset keys stay out, since `temperature: null` and no temperature differ in a model.
        return self.model_dump_json(exclude_unset=True, indent=1)
