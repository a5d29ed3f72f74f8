"""What LiteLLM's table says of a model, and the price that follows from it."""

import re
from collections.abc import Iterator
from typing import Any

from ..schemas.panel import OffPeak, Price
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
    per_million = {name: round(rate * 1e6, 9) for name, rate in stated.items()}
    return Price(**per_million, per_call=fee or None, off_peak=_off_peak(entry))


def _off_peak(entry: dict[str, Any]) -> OffPeak | None:
    """The smallest of the listed discounts, in the whole hours that have it."""
    lower = entry.get("off_peak_pricing") or {}
    shares = [lower.get(key, entry[key]) / entry[key] for key in _RATES.values() if entry.get(key)]
    if not lower or "weekday_timezone" in lower or not 0 < max(shares, default=0) < 1:
        return None
    hours = {
        24 * (day - 1) + hour
        for window in lower.get("windows") or [lower]
        for day in window.get("weekdays") or range(1, 8)
        for hour in _hours_in(str(window.get("hours_utc")))
    }
    return OffPeak(share=round(max(shares), 9), hours=tuple(sorted(hours)))


def _hours_in(spans: str) -> Iterator[int]:
    """`22:00-02:00` passes midnight, and `00:00-00:00` is the whole day."""
    for start, end in re.findall(r"(\d\d):00-(\d\d):00", spans):
        length = (int(end) - int(start)) % 24 or 24
        yield from ((int(start) + later) % 24 for later in range(length))


def _search_fee(model: str, entry: dict[str, Any], extra: dict[str, Any]) -> float:
    options = extra.get("web_search_options")
    if options is None and not has_trait(model, "searches"):
        return 0.0
    usual = "low" if "sonar" in model else "medium"
    size = options.get("search_context_size", usual) if isinstance(options, dict) else usual
    fees = entry.get("search_context_cost_per_query") or {}
    return float(fees.get(f"search_context_size_{size}", 0))
