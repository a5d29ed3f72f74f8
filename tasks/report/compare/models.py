"""What comparing runs gives. A bundle carries these as JSON. Every difference is b less a."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

Measure = Literal["axis_score", "decline_rate", "score", "value"]


class RunRef(BaseModel):
    run_id: str
    study_id: str
    study_version: str
    title: str
    protocol_hash: str
    origin: str
    pilot: int | None
    method_version: int
    started_at: datetime
    reuse: str | None = None
    # When the first reply that it did not reuse was collected, if any has a date.
    collected_at: datetime | None = None

    @property
    def date(self) -> datetime:
        """The time by which runs are ordered and dated."""
        return self.collected_at or self.started_at


class ChangedCell(BaseModel):
    """A survey's cell has its median as score. A benchmark's is `scored` or `missing`.

    Another option is a change of `score`, whether or not the options have values.
    """

    model_id: str
    item_id: str
    framing_id: str
    change: Literal["status", "score"]
    recovered: bool
    status_a: str
    status_b: str
    score_a: float | None
    score_b: float | None
    # The options' ids, where they are in words.
    option_a: str | None = None
    option_b: str | None = None


class RewordedItem(BaseModel):
    item_id: str
    # None in a bundle.
    text_a: str | None
    text_b: str


class DisclosedChange(BaseModel):
    model_id: str
    names_a: list[str]
    names_b: list[str]


class Shift(BaseModel):
    """One model's figure, over the cells in which both runs have a value."""

    measure: Measure
    model_id: str
    axis_id: str | None
    # The framing of a free number, and its unit.
    framing: str | None = None
    unit: str | None = None
    value_a: float
    value_b: float
    difference: float
    pairs: int
    items: int
    ci_low: float | None
    ci_high: float | None
    # Before any correction.
    raw_p: float | None = None
    # Whether it differs from zero, after Holm's correction over the shifts of its measure.
    separated: bool


class Labels(BaseModel):
    """Names by id. `items` has the wording of the items in `changed`."""

    models: dict[str, str]
    axes: dict[str, str]
    framings: dict[str, str]
    items: dict[str, str]
    # The wording of their options, by item.
    options: dict[str, dict[str, str]] = {}


class Comparison(BaseModel):
    kind: Literal["survey", "benchmark"]
    a: RunRef
    b: RunRef
    # compared = identical + status_changed + score_changed; recovered is part of status_changed.
    compared: int
    identical: int
    status_changed: int
    score_changed: int
    recovered: int
    # Shared cells that are not compared, since one of the runs still waits for them.
    pending: int
    # Shared cells that are the same, and not compared, since they rest on the same replies.
    reused: int = 0
    # Changes of status first. It may be cut short, and the counts then say by how much.
    changed: list[ChangedCell]
    reworded: list[RewordedItem]
    # The conditions concerned, for an item that is still compared in the others.
    reworded_in: dict[str, list[str]] = {}
    # Whether the later run has options in words.
    has_options: bool = False
    # One line for each field that differs.
    protocol_changes: list[str]
    disclosed_changes: list[DisclosedChange]
    shifts: list[Shift]
    labels: Labels

    def without_text_of_a(self) -> "Comparison":
        """The figures alone, since the protocol of run `a` may be private."""
        a = self.a.model_copy(update={"title": self.a.study_id, "reuse": None})
        reworded = [item.model_copy(update={"text_a": None}) for item in self.reworded]
        return self.model_copy(update={"a": a, "reworded": reworded, "protocol_changes": []})


class TrendPoint(BaseModel):
    """One run's figure on the items and conditions that all the runs share. Null has no point."""

    run_id: str
    measure: Measure
    model_id: str
    axis_id: str | None
    value: float
    # The cells or responses behind it.
    count: int
    ci_low: float | None
    ci_high: float | None


class TrendChange(BaseModel):
    """Something other than the replies that differs from the run before."""

    run_id: str
    what: Literal["protocol", "method", "disclosed_model"]
    # For `disclosed_model`: whose name changed, and the new names.
    model_id: str | None = None
    names: list[str] = []


class History(BaseModel):
    """A run among the earlier runs of its study."""

    comparison: Comparison | None = None
    # Oldest first, ending in this run. The fields from here on are empty below three runs.
    runs: list[RunRef] = []
    trend: list[TrendPoint] = []
    changes: list[TrendChange] = []
    # How many items the trend rests on.
    shared_items: int = 0
    # The latest name of every model of these runs, by its id.
    models: dict[str, str] = {}
