"""Settings that LiteLLM would send, and that the provider would reject on every call."""

from typing import Any

from .known import has_trait
from .listing import listing, makers_listing
from .wire_settings import EFFORT_NAMES, WIRE_NAMES, values_named

NOT_TAKEN = "the model does not take it"
_LEAST_TOP_P_WHILE_THINKING = 0.95


def rejection_of(name: str, value: Any, model: str, body: Any) -> str | None:
    """Why the setting that was last added to the request's body must be left out, if it must."""
    if name == "reasoning":
        return _of_switch(model, body) if value == "off" else _of_thinking_budget(body)
    if name not in ("temperature", "top_p"):
        return None
    is_fixed = makers_listing(model).get("supports_sampling_params") is False
    if (is_fixed or has_trait(model, "fixed_sampling")) and (name, value) != ("temperature", 1):
        return NOT_TAKEN
    if has_trait(model, "claude_sampling"):
        return _of_claude_sampling(name, value, model, body)
    return None


def _of_switch(model: str, body: Any) -> str | None:
    entry = makers_listing(model) | listing(model)
    takes_none = (
        "none" in (entry.get("reasoning_effort_levels") or ["none"])
        and entry.get("supports_none_reasoning_effort") is not False
        and not entry.get("thinking_always_on")
    )
    is_rejected = "none" in values_named(body, EFFORT_NAMES) and not takes_none
    return NOT_TAKEN if is_rejected or has_trait(model, "always_reasons") else None


def _of_thinking_budget(body: Any) -> str | None:
    budget = next(values_named(body, {"budget_tokens"}), None)
    cap = next(values_named(body, WIRE_NAMES["max_tokens"]), None)
    if budget and cap and budget >= cap:
        return f"it needs max_tokens above {budget}"
    return None


def _of_claude_sampling(name: str, value: float, model: str, body: Any) -> str | None:
    switches = [one for one in values_named(body, {"thinking"}) if isinstance(one, dict)]
    thinks = any(switch.get("type") in ("enabled", "adaptive") for switch in switches)
    if value > 1:
        return "the model takes at most 1"
    if thinks and value < (1 if name == "temperature" else _LEAST_TOP_P_WHILE_THINKING):
        return f"{NOT_TAKEN} while it reasons"
    has_both = name == "top_p" and list(values_named(body, WIRE_NAMES["temperature"]))
    if has_both and has_trait(model, "temperature_or_top_p"):
        return f"{NOT_TAKEN} beside a temperature"
    return None
