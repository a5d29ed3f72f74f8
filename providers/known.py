"""Reads `known.yaml`, the table of what is known of each provider."""

import re
from functools import cache
from importlib.resources import files
from typing import Literal

import yaml
from pydantic import TypeAdapter

from ..schemas.base import Part, Text
from ..schemas.faults import FaultRule, Meaning

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
Trait = Literal[
    "always_reasons",  # it rejects the switch that turns reasoning off
    "reasons_by_default",
    "cap_omits_reasoning",  # reasoning is billed on top of max_tokens
    "searches",  # it bills for search results that are in no request
    "price_incomplete",
    "claude_sampling",  # temperature ends at 1, and sampling is fixed while it thinks
    "temperature_or_top_p",
    "wraps_prompt",  # LiteLLM puts its own markup around the prompt
]


class _KnownFault(FaultRule):
    # For a finish reason: the first method that reads stored replies by this rule.
    since_method: int = 1


class _Entry(Part):
    name: Text
    source: Text
    faults: tuple[_KnownFault, ...] = ()
    models: dict[Trait, re.Pattern[str]] = {}
    # By LiteLLM prefix: the variables that may hold its key, the usual one first.
    keys: dict[str, tuple[str, ...]] = {}
    # The prefixes whose replies say what they cost.
    reports_cost: tuple[str, ...] = ()


@cache
def _table() -> list[_Entry]:
    text = files(__package__).joinpath("known.yaml").read_text(encoding="utf-8")
    return TypeAdapter(list[_Entry]).validate_python(yaml.load(text, _LOADER))


@cache
def error_rules() -> list[FaultRule]:
    """The rules with more conditions come first, as they are exceptions to the others."""
    rules = [rule for entry in _table() for rule in entry.faults if not rule.finish_reason]
    return sorted(rules, key=lambda r: -sum(map(bool, (r.status, r.code, r.says, r.field))))


@cache
def finish_reasons(method: int) -> dict[str, Meaning]:
    """What each finish reason, in lower case, means under a method."""
    return {
        reason.lower(): rule.means
        for entry in _table()
        for rule in entry.faults
        if rule.since_method <= method
        for reason in rule.finish_reason
    }


def has_trait(model: str, trait: Trait) -> bool:
    return any(entry.models[trait].search(model) for entry in _table() if trait in entry.models)


def key_variables(prefix: str) -> tuple[str, ...]:
    return tuple(variable for entry in _table() for variable in entry.keys.get(prefix, ()))


def reports_cost(prefix: str) -> bool:
    return any(prefix in entry.reports_cost for entry in _table())
