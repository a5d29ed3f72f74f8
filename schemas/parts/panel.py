"""Defines models, graders, providers, settings and prices."""

import re
from datetime import UTC, datetime
from fractions import Fraction
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, JsonValue, model_validator

from ..limits import SEARCHES
from .base import Id, Part, Text
from .faults import FaultRule
from .variants import AnyWording

# In `extra` these would change what is asked, of whom, or how the reply comes.
RESERVED_EXTRA_KEYS = frozenset(
    {"model", "messages", "contents", "input", "prompt", "stream", "n", "api_key", "api_base"}
)

HEADER_VARIABLE = re.compile(r"\$\{(\w+)\}")
_HEADER_NAME = re.compile(r"[A-Za-z0-9_.-]+")
_RESERVED_HEADERS = re.compile(r"host|connection|content-(type|length)|\w+-encoding", re.IGNORECASE)


class Settings(Part):
    """A model's settings. One that is null or absent is left out of the request."""

    temperature: float | None = Field(default=None, ge=0, le=2)
    top_p: float | None = Field(default=None, gt=0, le=1)
    seed: int | None = Field(default=None, ge=0, lt=2**53)
    max_tokens: int | None = Field(default=None, ge=1, le=10_000_000)
    reasoning: Literal["off", "minimal", "low", "medium", "high"] | None = None
    # Whether the provider's web search is switched on.
    search: bool | None = None
    extra: dict[str, JsonValue] | None = None

    def overridden_by(self, own: "Settings") -> "Settings":
        return self.model_copy(update={name: getattr(own, name) for name in own.model_fields_set})

    def stated(self) -> dict[str, JsonValue]:
        absent: tuple[JsonValue, ...] = (None, {})
        return {name: value for name, value in self if value not in absent and value is not False}


# Left out of a stored price unless it is set.
_Rate = Annotated[float | None, Field(ge=0, exclude_if=lambda rate: rate is None)]


class OffPeak(Part):
    """The share of a price that is billed in some hours of the week, from 0 on Monday in UTC."""

    share: float = Field(gt=0, le=1)
    hours: tuple[Annotated[int, Field(ge=0, lt=7 * 24)], ...]

    def covers(self, moment: float) -> bool:
        utc = datetime.fromtimestamp(moment, UTC)
        return 24 * utc.weekday() + utc.hour in self.hours


class Tier(Part):
    """The rates for the whole of a call whose prompt has more than `above` tokens."""

    above: int = Field(ge=1)
    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cache_read: _Rate = None
    cache_write: _Rate = None
    reasoning: _Rate = None


class Price(Part):
    """US dollars per million tokens, but for `per_call` and `per_search`."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    per_call: _Rate = None
    per_search: _Rate = None
    # For those of the input and output tokens that a reply says are of these kinds.
    cache_read: _Rate = None
    cache_write: _Rate = None
    reasoning: _Rate = None
    off_peak: OffPeak | None = Field(default=None, exclude_if=lambda hours: hours is None)
    tiers: tuple[Tier, ...] = Field(default=(), exclude_if=lambda tiers: not tiers)

    def rates_for(self, prompt_tokens: float) -> "Price | Tier":
        reached = [tier for tier in self.tiers if prompt_tokens > tier.above]
        return max(reached, key=lambda tier: tier.above) if reached else self

    def cost(
        self, input_tokens: float, output_tokens: float, calls: float = 1, searches: float = 0
    ) -> float:
        """Returns the cost in USD. For several calls, the mean prompt decides the tier."""
        rates = self.rates_for(input_tokens / (calls or 1))
        by_token = (input_tokens * rates.input + output_tokens * rates.output) / 1e6
        return by_token + calls * (self.per_call or 0) + searches * (self.per_search or 0)

    def most(self, input_tokens: float, output_tokens: float, calls: float = 1) -> float:
        """Returns the cost if every token is of the most expensive kind."""
        rates = self.rates_for(input_tokens / (calls or 1))
        read = max(rates.input, rates.cache_read or 0, rates.cache_write or 0)
        written = max(rates.output, rates.reasoning or 0)
        fees = (self.per_call or 0) + SEARCHES * (self.per_search or 0)
        return (input_tokens * read + output_tokens * written) / 1e6 + calls * fees


def _check_headers(given: object) -> object:
    """Validates headers without quoting them, since any part may be a secret."""
    if not isinstance(given, dict) or not all(_HEADER_NAME.fullmatch(str(name)) for name in given):
        raise ValueError('takes names with values, such as {x-team: research, x-token: "${TOKEN}"}')
    for name, value in given.items():
        if _RESERVED_HEADERS.fullmatch(str(name)):
            raise ValueError(f"{name} is set by panelist")
        if not isinstance(value, str) or not value.strip():
            raise ValueError(f"{name} takes text. Put quotes around its value")
        if re.search(r"(^|\s)\$[A-Z_]+\d*$|\$\{", HEADER_VARIABLE.sub("x", value)):
            raise ValueError(f'{name} must name a variable in the form "${{NAME}}"')
    return given


class Provider(Part):
    api_base: Text | None = None
    api_key_env: Text | None = None
    # Sent with every request. `${NAME}` in a value stands for an environment variable.
    headers: Annotated[dict[str, str], BeforeValidator(_check_headers)] = Field(
        default={}, repr=False
    )
    concurrency: int = Field(default=8, ge=1, le=10_000)
    rpm: float | None = Field(default=None, gt=0)
    timeout: float = Field(default=600, gt=0, le=86_400)
    max_attempts: int = Field(default=4, ge=1, le=100)
    # Seconds for which a model that was answering may be down before it is suspended.
    patience: float = Field(default=45, ge=0, le=604_800)
    # Whether its calls go through its batch API.
    batch: bool = False
    api_version: Text | None = None
    # Whether its replies say what they cost, so that a budget needs no price.
    reports_cost: bool = False
    faults: tuple[FaultRule, ...] = ()


class Model(Part):
    id: Id
    model: Text
    # Which model it is, where `model` is a deployment's own name.
    base_model: Text | None = None
    label: str | None = None
    provider: Id | None = None
    lab: str | None = None
    group: str | None = None
    reference: bool = False
    system_prompt: AnyWording | None = None
    settings: Settings = Settings()
    price: Price | None = None
    # It has no API: a person asks it, and pastes its replies.
    manual: bool = False

    @model_validator(mode="after")
    def _not_called_if_manual(self) -> Self:
        for_calls = {"provider": self.provider, "settings": self.settings.stated()}
        if self.manual and (given := [name for name, value in for_calls.items() if value]):
            raise ValueError(f"is manual, so it is never called and takes no {' or '.join(given)}")
        return self

    @property
    def name(self) -> str:
        """The name on pages and in tables. It marks a manual model's replies as pasted."""
        return (self.label or self.id) + (" (pasted)" if self.manual else "")


class Identity(Part):
    name: Text
    signed_memo: bool = False
    written_consent: bool = False
    verified: bool = False


def _sample_size(given: object) -> object:
    """Parses a share such as `20 %`, or a count."""
    text = str(given).replace(" ", "")
    if re.fullmatch(r"[1-9][0-9]{0,8}", text):
        return int(text)
    if re.fullmatch(r"[0-9]{1,3}(\.[0-9]{1,6})?%", text) and 0 < float(text[:-1]) <= 100:
        return f"{float(text[:-1]):.9g}%"
    raise ValueError(f"takes a share such as 20%, or a count for each model, not {given!r}")


class Grader(Part):
    """A model or a person, as grader or adjudicator."""

    id: Id
    human: bool = False
    model: Text | None = None
    base_model: Text | None = None
    provider: Id | None = None
    lab: str | None = None
    settings: Settings = Settings()
    price: Price | None = None
    identity: Identity | None = None
    # For a second grader who grades only some of each model's responses.
    sample: Annotated[int | str, BeforeValidator(_sample_size)] | None = None

    @property
    def public_name(self) -> str | None:
        """The person's name if it may be published. No other code may publish it."""
        who = self.identity
        if self.human and who and who.signed_memo and who.written_consent and who.verified:
            return who.name
        return None


def _reads(given: object) -> str:
    text = str(given).replace(" ", "").lower()
    if text in ("unread", "all"):
        return text
    if not text.endswith("%"):
        raise ValueError(f"takes unread, all, or a share such as 10%, not {given!r}")
    return str(_sample_size(text))


class Reader(Grader):
    """The model that reads what the rules cannot, and that may check what they can."""

    reads: Annotated[str, BeforeValidator(_reads)] = "unread"

    @property
    def checked_share(self) -> Fraction:
        """The share of the rules' readings that it reads too."""
        percent = {"unread": "0", "all": "100"}.get(self.reads, self.reads.removesuffix("%"))
        return Fraction(percent) / 100
