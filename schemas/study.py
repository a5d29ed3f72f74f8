"""A study, with its items and its populations inline."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    Field,
    ModelWrapValidatorHandler,
    ValidationInfo,
    model_validator,
)

from .answer_key import AnswerKey
from .base import FolderName, Id, Part, Text
from .choices import Options, Population
from .conditions import Attributes, Levels, count_conditions
from .design import Design
from .instrument import Area, Axis, Criterion, Framing, Item, JudgePrompts, Rubric, Scale
from .language import SOURCE_LANGUAGE, check_language
from .panel import Grader, Model, Provider, Reader, Settings
from .presets import PRESETS, Kind, Preset
from .rules.design import design_faults
from .rules.keys import rule_faults
from .rules.mappings import dotted
from .samples import SampleKey
from .user_checks import UserCheck
from .variants import AnyWording, Variants
from .window import Window

# The context of a validation that leaves out the rules which span several keys.
WITHOUT_RULES = {"rules": False}
# A survey's prose replies are graded on this one criterion, with this level beside the scale.
POSITION = "position"
DECLINED = "declined"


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
    language: Annotated[str, AfterValidator(check_language)] = SOURCE_LANGUAGE
    # A study file names a gettext .po file. The stored study holds its translations.
    catalogue: str | None = None


class Redaction(Part):
    """Regular expressions by the kind that marks them, and strings that always stay."""

    patterns: dict[Id, Text] = {}
    exempt: tuple[Text, ...] = ()


class Study(Part):
    id: FolderName
    version: FolderName
    kind: Kind
    title: str | None = None
    note: str | None = None
    simulated: bool = False
    sessions: int = Field(default=1, ge=1, le=1000)
    system_prompt: AnyWording | None = None
    window: Window | None = None
    parsing: Literal["tolerant", "strict"] = "tolerant"
    # Phrases by which a reply in prose declines, beside those that panelist knows.
    refusals: tuple[Text, ...] = ()
    scale: Scale = Scale()
    options: Options = ()
    ordered: bool = False
    factors: dict[Id, Levels] = {}
    attributes: Attributes = ()
    settings: Settings = Settings()
    providers: dict[Id, Provider] = {}
    models: tuple[Model, ...] = Field(min_length=1)
    axes: tuple[Axis, ...] = ()
    areas: tuple[Area, ...] = ()
    items: tuple[Item, ...] = Field(min_length=1)
    framings: tuple[Framing, ...] = Field(min_length=1)
    populations: tuple[Population, ...] = ()
    answer_key: AnswerKey | None = None
    rubric: Rubric | None = None
    graders: tuple[Grader, ...] = ()
    adjudicator: Grader | None = None
    judge_prompts: JudgePrompts | None = None
    reader: Reader | None = None
    reader_prompt: Text | None = None
    checks: tuple[UserCheck, ...] = ()
    report: ReportOptions = ReportOptions()
    redact: Redaction = Redaction()

    @model_validator(mode="wrap")
    @classmethod
    def _obeys_its_rules(
        cls, given: Any, validate: ModelWrapValidatorHandler[Self], info: ValidationInfo
    ) -> Self:
        study = validate(given)
        if isinstance(given, dict) and info.context != WITHOUT_RULES:
            stated = study.model_dump(mode="json", exclude_unset=True)
            if faults := list(rule_faults(stated)) or list(design_faults(study)):
                raise ValueError("; ".join(f"{dotted(keys)}: {cause}" for keys, cause in faults))
        return study

    @cached_property
    def design(self) -> Design:
        return Design(self)

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        copy = super().model_copy(update=update, deep=deep)
        vars(copy).pop("design", None)
        return copy

    @property
    def preset(self) -> Preset:
        return PRESETS[self.kind]

    @property
    def name(self) -> str:
        return self.title or self.id

    @property
    def planned_samples(self) -> int:
        conditions = count_conditions(self.framings, self.factors)
        return len(self.models) * len(self.items) * conditions * self.sessions

    @property
    def graded_framings(self) -> frozenset[str]:
        """Ids of the conditions whose replies go to the graders, unless a key scores them."""
        if all(item.answer for item in self.items):
            return frozenset()
        return frozenset(
            condition.id
            for condition in self.design.conditions.values()
            if (self.preset.reply_format or condition.framing.reply) in ("graded", "free_text")
        )

    @property
    def judges(self) -> tuple[Grader, ...]:
        """First grader, second grader, adjudicator."""
        return (*self.graders, self.adjudicator) if self.adjudicator else self.graders

    @property
    def judges_and_reader(self) -> tuple[Grader, ...]:
        """All who are asked about the panel's replies."""
        return (*self.judges, self.reader) if self.reader else self.judges

    @property
    def sampled_grader(self) -> Grader | None:
        """The second grader, if they grade only a sample."""
        return next((grader for grader in self.graders if grader.sample), None)

    @property
    def criteria(self) -> tuple[Criterion, ...]:
        """Those that items share. `marking_of` says what one item is graded on."""
        if self.rubric:
            return self.rubric.criteria
        is_placed = self.graders and self.preset.scorer == "scale"
        return (Criterion(id=POSITION, label="Position", weight=1),) if is_placed else ()

    @property
    def levels(self) -> dict[str, float | None]:
        """The points of each level of those criteria, lowest first."""
        if self.rubric:
            return {level: self.rubric.levels[level] for level in self.rubric.ranked_levels}
        if not self.criteria:
            return {}
        # A study with prose replies has the same options for every item.
        options = self.design.options_of(self.items[0])
        ranked = sorted(options, key=lambda option: option.value or 0)
        answers = {
            o.id: None if o.value is None else float(o.value) for o in ranked if not o.declines
        }
        return answers | {DECLINED: None}

    def settings_of(self, model: Model) -> Settings:
        return Settings() if model.manual else self.settings.overridden_by(model.settings)

    def system_prompt_of(self, model: Model) -> str | None:
        own = "system_prompt" in model.model_fields_set
        text = model.system_prompt if own else self.system_prompt
        return text if text or isinstance(text, Variants) else None

    def sample_keys(self, model_id: str | None = None) -> Iterator[SampleKey]:
        return self.design.sample_keys(model_id)

    def to_json(self) -> str:
        # Unset keys stay out, since `temperature: null` and no temperature differ in a model.
        return self.model_dump_json(exclude_unset=True, indent=1)
