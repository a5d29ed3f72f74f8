"""What a user should know of a model before paying for its calls."""

from typing import Any, NamedTuple

from ..schemas.panel import Provider
from ..schemas.run import EndpointFacts
from .endpoint import Endpoint
from .known import has_trait, reports_cost

# In `extra`, these have the provider do work of its own, and bill for it.
_TOOL_KEYS = {"tools", "plugins", "web_search_options", "search_parameters", "enable_search"}


class Caveats(NamedTuple):
    # Whether its replies will be billed for reasoning.
    reasons: bool = False
    reports_cost: bool = False
    # Why the most that one call can cost cannot be known beforehand.
    no_bound: str | None = None
    warnings: tuple[str, ...] = ()


def caveats_of(
    endpoint: Endpoint, prefix: str, provider: Provider, facts: EndpointFacts, entry: dict[str, Any]
) -> Caveats:
    """`entry` is the model's in LiteLLM's table."""
    model, extra = endpoint.known_as, endpoint.settings.extra or {}
    reasons = _reasons(endpoint, facts, entry)
    reports = provider.reports_cost or reports_cost(prefix)
    no_bound = None
    if has_trait(model, "searches") or any(
        extra.get(key) not in (None, False) for key in _TOOL_KEYS
    ):
        no_bound = "it bills for searches or tools, whose size is not in the request"
    elif reasons and has_trait(model, "cap_omits_reasoning"):
        no_bound = "max_tokens does not limit its reasoning"
    elif reports and not (endpoint.price or facts.price):
        no_bound = "it has no price, and only its replies say what they cost"
    warnings = []
    if has_trait(endpoint.model, "wraps_prompt"):
        warnings.append("ollama/ puts '### User:' around each prompt. Use ollama_chat/ instead")
    if provider.api_base and prefix == "openai" and facts.price and not endpoint.price:
        warnings.append(
            "has its own api_base, but OpenAI's price. Give it a price if that is wrong"
        )
    return Caveats(reasons, reports, no_bound, tuple(warnings))


def _reasons(endpoint: Endpoint, facts: EndpointFacts, entry: dict[str, Any]) -> bool:
    if endpoint.settings.reasoning not in (None, "off"):
        return True
    if endpoint.settings.reasoning == "off":
        return any(note.startswith("reasoning") for note in facts.not_applied)
    if effort := entry.get("default_reasoning_effort"):
        return bool(effort != "none")
    model = endpoint.known_as
    is_listed_so = entry.get("thinking_always_on") or entry.get("thinking_on_by_default")
    is_known_so = has_trait(model, "reasons_by_default") or has_trait(model, "always_reasons")
    return bool(is_listed_so or is_known_so)
