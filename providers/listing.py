"""What LiteLLM's table says of a model, and the price that follows from it."""

from typing import Any

from ..schemas.panel import Price
from .known import has_trait
from .request_capture import litellm

_RATES = {
    "input": "input_cost_per_token",
    "output": "output_cost_per_token",
    "cache_read": "cache_read_input_token_cost",
    "cache_write": "cache_creation_input_token_cost",
    "reasoning": "output_cost_per_reasoning_token",
}
# The table files these prefixes' models under longer names, such as `bedrock_converse`.
_FAMILIES = ("bedrock", "vertex_ai")


def listing(model: str) -> dict[str, Any]:
    """The model's entry, if any. `get_model_info` may call a server."""
    prefix, _, name = model.partition("/")
    name = name.removeprefix("converse/").removeprefix("invoke/")
    unprefixed = litellm.model_cost.get(name, {})
    listed_under = str(unprefixed.get("litellm_provider"))
    is_own = listed_under == prefix or (prefix in _FAMILIES and listed_under.startswith(prefix))
    return dict(litellm.model_cost.get(model) or (unprefixed if is_own else {}))


def listed_price(model: str, extra: dict[str, Any]) -> Price | None:
    """Where the price rises with a prompt's length, that of the shortest prompts."""
    entry = listing(model)
    entry = next(iter(entry.get("tiered_pricing") or ()), {}) | entry
    tier = f"_{extra.get('service_tier')}"
    rates: dict[str, Any] = {
        name: entry.get(key + tier, entry.get(key)) for name, key in _RATES.items()
    }
    if rates["input"] is None or rates["output"] is None or has_trait(model, "price_incomplete"):
        return None
    # The table has 0 for a kind of token that has no price of its own.
    stated = {k: v for k, v in rates.items() if v or k in ("input", "output")}
    fee = (entry.get("input_cost_per_request") or 0) + _search_fee(model, entry, extra)
    return Price(**{k: round(v * 1e6, 9) for k, v in stated.items()}, per_call=fee or None)


def _search_fee(model: str, entry: dict[str, Any], extra: dict[str, Any]) -> float:
    options = extra.get("web_search_options")
    if options is None and not has_trait(model, "searches"):
        return 0.0
    usual = "low" if "sonar" in model else "medium"
    size = options.get("search_context_size", usual) if isinstance(options, dict) else usual
    fees = entry.get("search_context_cost_per_query") or {}
    return float(fees.get(f"search_context_size_{size}", 0))
