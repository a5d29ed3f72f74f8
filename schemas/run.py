"""Defines what is stored about a run, beside its study and its journal."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from .findings import CheckFinding
from .parts.base import FolderName
from .parts.panel import Price
from .versions import METHOD_VERSION, RELEASE


class Cause(BaseModel):
    status: str
    reason: str | None
    # The reason in words, to follow a count: "had no JSON object".
    meaning: str
    samples: int


class Example(BaseModel):
    item_id: str
    framing_id: str
    session: int
    reason: str | None
    # On one line, shortened, and with no control characters.
    text: str


class Unread(BaseModel):
    """Explains one model's unusable samples. The most frequent cause comes first."""

    model_id: str
    samples: int
    unusable: int
    causes: list[Cause]
    examples: list[Example]
    # Sentences, with keys and commands in backticks. They name no path.
    remedies: list[str]

    @property
    def why(self) -> str:
        return ", ".join(f"{cause.samples:,} {cause.meaning}" for cause in self.causes)


Stage = Literal["freeze", "collect", "classify", "judge", "adjudicate", "aggregate", "report"]
State = Literal["running", "complete", "incomplete", "failed"]
# How far each file of a journal reaches, in bytes.
Position = dict[str, int]
EXIT_CODES: dict[State, int] = {"complete": 0, "running": 3, "incomplete": 3, "failed": 4}


class Amendment(BaseModel):
    """A change to a key outside the protocol. Only the home has its values, if any are logged."""

    amended_at: datetime
    path: str
    before: str | None
    after: str | None


class EndpointFacts(BaseModel):
    """What LiteLLM knew of a model when the run called it."""

    price: Price | None = None
    max_output_tokens: int | None = None
    # Notes on the settings that do not reach the model as frozen, and those settings' names.
    not_applied: list[str] = []
    not_applied_names: list[str] = []
    # USD for one search, if the model searches.
    search_fee: float | None = Field(default=None, exclude_if=lambda fee: not fee)

    def price_with(self, own: Price | None) -> Price | None:
        """Returns the study's own price, or else the listed one, with the fee for a search."""
        price = own or self.price
        if price and self.search_fee and price.per_search is None:
            return price.model_copy(update={"per_search": self.search_fee})
        return price


class Check(BaseModel):
    stage: Stage
    name: str
    severity: Literal["error", "warning"]
    passed: bool | None
    detail: str
    # What a failed check found, and how many further findings were left out.
    findings: list[CheckFinding] = Field(default=[], exclude_if=lambda found: not found)
    more_findings: int = Field(default=0, exclude_if=lambda count: not count)

    @property
    def is_error(self) -> bool:
        return self.severity == "error" and self.passed is False


class Finish(BaseModel):
    at: datetime
    journal: Position


class Stamps(BaseModel):
    """Which position of the journal the derived files and the gate results cover."""

    # None while the tables are being derived.
    tables: Position | None = None
    files: list[str] = []
    # None until every gate has passed.
    gates: Position | None = None
    # Of the journal up to `gates`. Release 0.1.0 stored none.
    checksum: str | None = None
    last_finish: Finish | None = None


_PUBLIC_FACTS = {"__all__": {"price", "max_output_tokens", "not_applied", "not_applied_names"}}
_PUBLIC_FIELDS: dict[str, Any] = {
    **dict.fromkeys(("run_id", "protocol_hash", "origin", "imported", "state", "reuse"), True),
    **dict.fromkeys(("started_at", "finished_at", "method_version", "release"), True),
    **dict.fromkeys(("amendments", "checks"), True),
    "models": _PUBLIC_FACTS,
    "graders": _PUBLIC_FACTS,
}


class RunRecord(BaseModel):
    model_config = ConfigDict(serialize_by_alias=True)

    run_id: FolderName
    protocol_hash: str
    origin: Literal["collected", "imported", "simulated"]
    imported: bool = False
    state: State = "incomplete"
    started_at: datetime
    finished_at: datetime | None = None
    method_version: int = METHOD_VERSION
    release: str = RELEASE
    pilot: int | None = None
    # For a pilot, the warnings of the whole study: its few items are unbalanced in any case.
    unbalanced_axes: list[CheckFinding] = Field(
        default=[], exclude_if=lambda warnings: not warnings
    )
    # The run whose replies and grades it keeps, where they are the same.
    reuse: FolderName | None = Field(default=None, exclude_if=lambda name: name is None)
    budget_usd: float | None = None
    # Whether its calls last stopped because the budget had no room for another.
    stopped_by_budget: bool = Field(default=False, exclude_if=lambda is_set: not is_set)
    compare_with: FolderName | None = None
    # Whether its report leaves out the comparison with earlier runs, and the trend.
    no_compare: bool = Field(default=False, exclude_if=lambda is_set: not is_set)
    models: dict[str, EndpointFacts] = {}
    graders: dict[str, EndpointFacts] = {}
    amendments: list[Amendment] = []
    checks: list[Check] = []
    # Why the run is not complete, and what to do; private, as it may quote a provider.
    stop_reasons: list[str] = Field(default=[], alias="holds")
    # Those of the reasons that only calls can find. A pass without calls keeps them.
    call_reasons: list[str] = []
    stamps: Stamps = Stamps()

    def public_json(self) -> str:
        """Returns the record for a bundle: public fields, and amendments without values."""
        blank = {"before": None, "after": None}
        amendments = [amendment.model_copy(update=blank) for amendment in self.amendments]
        public = self.model_copy(update={"amendments": amendments})
        return public.model_dump_json(indent=1, include=_PUBLIC_FIELDS)


class Finding(BaseModel):
    """One of the sentences with which the report begins."""

    kind: str
    models: list[str]
    text: str
    attribute: str | None = Field(default=None, exclude_if=lambda name: name is None)
    # What it rests on, and its interval.
    detail: str = ""


class RunResult(BaseModel):
    """What `run`, `resume` and `import` print."""

    run_id: str
    state: State
    protocol_hash: str
    report: str | None
    samples: dict[str, int] = {}
    cost_usd: float | None = None
    cost_note: str | None = Field(default=None, exclude_if=lambda note: not note)
    warnings: list[str] = []
    unread: list[Unread] = []
    problems: list[str] = []
    next_command: str | None = None
    findings: list[Finding] = []

    @property
    def exit_code(self) -> int:
        return EXIT_CODES[self.state]
