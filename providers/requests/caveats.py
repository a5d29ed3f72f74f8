"""Collects the warnings that a user should see before paying for a model's calls."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from typing import Any, NamedTuple

from ...schemas.parts.panel import Provider
from ...schemas.run import EndpointFacts
from ..endpoint import Endpoint
from ..known import has_trait, reports_cost

# These keys in `extra` make the provider run tools, which it bills for.
_TOOL_KEYS = {"tools", "plugins", "web_search_options", "search_parameters", "enable_search"}
_NOTICE_OF_RETIREMENT = timedelta(days=30)
# With a smaller max_tokens, the reasoning often uses up the whole reply.
_MIN_REASONING_TOKENS = 4000


class Caveats(NamedTuple):
    # Whether its replies will be billed for reasoning.
    reasons: bool = False
    reports_cost: bool = False
    # The reason why a call's maximum cost cannot be known in advance, if there is one.
    no_bound: str | None = None
    # An ISO date. Routes are cached, so the warning is written only when it is shown.
    retires_on: str | None = None
    successor: str | None = None
    notes: tuple[str, ...] = ()

    @property
    def warnings(self) -> tuple[str, ...]:
        return (*self.retirement_warning(datetime.now(UTC).date()), *self.notes)

    def retirement_warning(self, today: date) -> Iterator[str]:
        if self.retires_on and self.retires_on <= (today + _NOTICE_OF_RETIREMENT).isoformat():
            verb = "was" if self.retires_on <= today.isoformat() else "will be"
            successor = f". Its successor is {self.successor}" if self.successor else ""
            yield f"{verb} retired on {self.retires_on}, according to LiteLLM's table{successor}"


def caveats_of(
    endpoint: Endpoint,
    prefix: str,
    provider: Provider,
    facts: EndpointFacts,
    entry: dict[str, Any],
    *,
    reasons: bool,
) -> Caveats:
    """Collects a model's caveats. `entry` is its entry in LiteLLM's table."""
    model, extra = endpoint.known_as, endpoint.settings.extra or {}
    reports = provider.reports_cost or reports_cost(prefix)
    no_bound = None
    if (
        endpoint.settings.search
        or has_trait(model, "searches")
        or any(extra.get(key) not in (None, False) for key in _TOOL_KEYS)
    ):
        no_bound = "it bills for searches or tools, whose size is not in the request"
    elif reasons and has_trait(model, "cap_omits_reasoning"):
        no_bound = "max_tokens does not limit its reasoning"
    elif reports and not (endpoint.price or facts.price):
        no_bound = "it has no price, and only its replies say what they cost"
    notes = [*_notes_on_name(endpoint, prefix, provider, facts, entry)]
    if reasons:
        notes += _notes_on_reasoning(endpoint)
    retirement = entry.get("deprecation_date"), entry.get("successor_model")
    return Caveats(reasons, reports, no_bound, *retirement, tuple(notes))


def _notes_on_name(
    endpoint: Endpoint, prefix: str, provider: Provider, facts: EndpointFacts, entry: dict[str, Any]
) -> Iterator[str]:
    model = endpoint.known_as
    is_self_hosted = provider.api_base or has_trait(model, "self_hosted")
    if not entry and (has_trait(model, "hosted") or not is_self_hosted):
        yield (
            f"{model} is not in LiteLLM's table, so its settings cannot be checked. Try it with "
            "--pilot before you freeze the version, or name a listed model like it as base_model"
        )
    if provider.api_base and prefix == "openai" and facts.price and not endpoint.price:
        yield (
            "has its own api_base, so its cost is an estimate at OpenAI's list price. "
            "Give it a price if that is wrong"
        )


def _notes_on_reasoning(endpoint: Endpoint) -> Iterator[str]:
    model, cap = endpoint.known_as, endpoint.settings.max_tokens
    if cap and cap < _MIN_REASONING_TOKENS and not has_trait(model, "cap_omits_reasoning"):
        yield (
            f"its reasoning counts toward max_tokens: {cap}, and may use that up before the "
            f"answer begins. Give it {_MIN_REASONING_TOKENS} or more"
        )
    if endpoint.has_followups and has_trait(model, "needs_earlier_reasoning"):
        yield (
            "expects its earlier reasoning back in each follow-up, but panelist sends only its "
            "earlier answers. It may reject the follow-ups, or answer them less well"
        )


def will_reason(endpoint: Endpoint, entry: dict[str, Any], *, setting_ignored: bool) -> bool:
    """Returns whether the model's replies will be billed for reasoning."""
    if endpoint.settings.reasoning not in (None, "off"):
        return True
    if endpoint.settings.reasoning == "off":
        return setting_ignored
    if effort := entry.get("default_reasoning_effort"):
        return bool(effort != "none")
    model = endpoint.known_as
    by_table = entry.get("thinking_always_on") or entry.get("thinking_on_by_default")
    by_trait = has_trait(model, "reasons_by_default") or has_trait(model, "always_reasons")
    return bool(by_table or by_trait)
