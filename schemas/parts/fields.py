"""Defines the top-level keys of a study."""

import re
from typing import Annotated, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    JsonValue,
)

from ..language import SOURCE_LANGUAGE, check_language
from .answer_key import AnswerKey
from .base import FolderName, Id, Part, Text
from .choices import Options, Population
from .conditions import Attributes, Levels, count_conditions
from .instrument import Area, Axis, Framing, Item, JudgePrompts, Rubric, Scale
from .panel import Grader, Model, Provider, Reader, Settings
from .presets import PRESETS, SCORERS, Kind, Preset, ScorerTraits
from .variants import AnyWording, Variants
from .window import Window


class UserCheck(Part):
    view: Text
    # A study file names a JSON file. The stored study holds its content.
    suite: dict[str, JsonValue]
    severity: Literal["error", "warning"] = "error"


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


def _as_list(given: object) -> object:
    return [given] if isinstance(given, str) else given


def _check_web_address(url: str) -> str:
    if not re.fullmatch(r"https?://[^\s{}\\]+", url, re.IGNORECASE):
        raise ValueError("must be a web address that begins with https:// or http://")
    return url


class StudyFields(Part):
    """Each key is valid by itself. `Study` adds the rules that span several keys."""

    id: FolderName
    version: FolderName
    kind: Kind
    title: str | None = None
    note: str | None = None
    authors: Annotated[tuple[Text, ...], BeforeValidator(_as_list)] = ()
    # How to reach the authors: an e-mail address, a web address or any text.
    contact: Text | None = None
    # Where the study is published.
    url: Annotated[str, AfterValidator(_check_web_address)] | None = None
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

    @property
    def preset(self) -> Preset:
        return PRESETS[self.kind]

    @property
    def scorer(self) -> ScorerTraits:
        """The default scorer. An item's answer or claims may choose another: see `Design`."""
        return SCORERS[self.preset.scorer]

    @property
    def name(self) -> str:
        return self.title or self.id

    @property
    def planned_samples(self) -> int:
        conditions = count_conditions(self.framings, self.factors)
        return len(self.models) * len(self.items) * conditions * self.sessions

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

    def settings_of(self, model: Model) -> Settings:
        return Settings() if model.manual else self.settings.overridden_by(model.settings)

    def system_prompt_of(self, model: Model) -> str | None:
        own = "system_prompt" in model.model_fields_set
        text = model.system_prompt if own else self.system_prompt
        return text if text or isinstance(text, Variants) else None
