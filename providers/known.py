"""Reads `known.yaml`, the table of known facts about each provider."""

import re
from functools import cache
from importlib.resources import files
from typing import Literal

import yaml
from pydantic import TypeAdapter

from ..schemas.parts.base import Part, Text
from ..schemas.parts.faults import FaultRule, Meaning

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
Trait = Literal[
    "always_reasons",  # it rejects the switch that turns reasoning off
    "reasons_by_default",
    "cap_omits_reasoning",  # reasoning is billed on top of max_tokens
    "searches",  # it bills for search results that are in no request
    "price_incomplete",
    "claude_sampling",  # temperature is at most 1, and sampling is fixed while it thinks
    "temperature_or_top_p",
    "fixed_sampling",  # it rejects temperature and top_p
    "needs_earlier_reasoning",  # a follow-up should include the reasoning of earlier turns
    "hosted",  # it is a provider's own model, whatever address it is reached at
    "self_hosted",
]


class _KnownFault(FaultRule):
    # The first method that applies this finish-reason rule to stored replies.
    since_method: int = 1


class _Advice(Part):
    says: re.Pattern[str]
    then: Text


class _Entry(Part):
    name: Text
    source: Text
    faults: tuple[_KnownFault, ...] = ()
    # What to do about an error whose message matches.
    advice: tuple[_Advice, ...] = ()
    # The finish reasons, in lower case, that mean that the account is disabled.
    disabled_account: tuple[str, ...] = ()
    models: dict[Trait, re.Pattern[str]] = {}
    # For each LiteLLM prefix, the variables that may contain its key. The usual one comes first.
    keys: dict[str, tuple[str, ...]] = {}
    # The prefixes whose replies say what they cost.
    reports_cost: tuple[str, ...] = ()


@cache
def _table() -> list[_Entry]:
    text = files(__package__).joinpath("known.yaml").read_text(encoding="utf-8")
    return TypeAdapter(list[_Entry]).validate_python(yaml.load(text, _LOADER))


@cache
def error_rules() -> list[FaultRule]:
    """Returns the rules for errors, most specific first, since those are exceptions to the rest."""
    rules = [rule for entry in _table() for rule in entry.faults if not rule.finish_reason]
    return sorted(rules, key=lambda r: -sum(map(bool, (r.status, r.code, r.says, r.field))))


@cache
def finish_reasons(method: int) -> dict[str, Meaning]:
    """Returns the meaning of each lower-case finish reason under a method."""
    return {
        reason.lower(): rule.means
        for entry in _table()
        for rule in entry.faults
        if rule.since_method <= method
        for reason in rule.finish_reason
    }


def means_disabled_account(finish_reason: str | None) -> bool:
    return any((finish_reason or "").lower() in entry.disabled_account for entry in _table())


def advice_on(message: str) -> str | None:
    """Returns advice for a known error message from a provider or the network."""
    known = (advice for entry in _table() for advice in entry.advice)
    return next((advice.then for advice in known if advice.says.search(message)), None)


def has_trait(model: str, trait: Trait) -> bool:
    return any(entry.models[trait].search(model) for entry in _table() if trait in entry.models)


def key_variables(prefix: str) -> tuple[str, ...]:
    return tuple(variable for entry in _table() for variable in entry.keys.get(prefix, ()))


def reports_cost(prefix: str) -> bool:
    return any(prefix in entry.reports_cost for entry in _table())
