"""Looks up a model in LiteLLM's table, and converts its rates to a price."""

import re
from collections.abc import Iterator
from typing import Any

from ...schemas.parts.panel import OffPeak, Price, Tier
from ..known import has_trait
from .capture import litellm

_RATES = {
    "input": "input_cost_per_token",
    "output": "output_cost_per_token",
    "cache_read": "cache_read_input_token_cost",
    "cache_write": "cache_creation_input_token_cost",
    "reasoning": "output_cost_per_reasoning_token",
}
# The table lists these prefixes' models under longer names, such as `bedrock_converse`.
_FAMILIES = ("bedrock", "vertex_ai")
# How routers name a model's maker, and LiteLLM's prefix for that maker.
_MAKERS = {"openai": "openai", "anthropic": "anthropic", "google": "gemini"} | {
    "x-ai": "xai",
    "moonshotai": "moonshot",
}
_LONG_PROMPT_RATE = re.compile(r"input_cost_per_token(_above_(\d+)k_tokens)")


def listing(model: str) -> dict[str, Any]:
    """Returns the model's entry, if any. `get_model_info` is avoided, as it may call a server."""
    prefix, _, name = model.partition("/")
    name = name.removeprefix("converse/").removeprefix("invoke/")
    unprefixed = litellm.model_cost.get(name, {})
    listed_under = str(unprefixed.get("litellm_provider"))
    is_own = listed_under == prefix or (prefix in _FAMILIES and listed_under.startswith(prefix))
    return dict(litellm.model_cost.get(model) or (unprefixed if is_own else {}))


def makers_listing(model: str) -> dict[str, Any]:
    """Returns the maker's own entry for a routed model such as `openrouter/openai/gpt-5`."""
    *route, name = model.split("/")
    if len(route) < 2 or route[-1] not in _MAKERS:
        return {}
    direct = f"{_MAKERS[route[-1]]}/{name.partition(':')[0]}"
    # Routers write Claude's versions with a dot, and Anthropic with a hyphen.
    entry = listing(direct) or listing(direct.replace(".", "-"))
    # Other hosts may go on serving a model that its maker has retired.
    return {key: value for key, value in entry.items() if key != "deprecation_date"}


def listed_price(model: str, extra: dict[str, Any]) -> Price | None:
    entry = listing(model)
    entry = next(iter(entry.get("tiered_pricing") or ()), {}) | entry
    service = f"_{extra.get('service_tier')}"
    rates = _rates_in(entry, service)
    if not {"input", "output"} <= rates.keys() or has_trait(model, "price_incomplete"):
        return None
    fee = (entry.get("input_cost_per_request") or 0) + _search_fee(model, entry, extra)
    tiers = tuple(
        Tier(above=above, **rates | higher) for above, higher in _long_prompt_rates(entry, service)
    )
    return Price(**rates, per_call=fee or None, off_peak=_off_peak(entry), tiers=tiers)


def _rates_in(entry: dict[str, Any], service: str, length: str = "") -> dict[str, Any]:
    """Returns dollars per million tokens. `length` and `service` are suffixes of its keys."""
    found = {
        name: entry.get(key + length + service, entry.get(key + length))
        for name, key in _RATES.items()
    }
    # The table has 0 for a kind of token that has no price of its own.
    return {
        name: round(rate * 1e6, 9)
        for name, rate in found.items()
        if rate or (rate == 0 and name in ("input", "output"))
    }


def _long_prompt_rates(entry: dict[str, Any], service: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yields each prompt length above which other rates apply, with those rates."""
    for found in filter(None, map(_LONG_PROMPT_RATE.fullmatch, entry)):
        yield 1000 * int(found[2]), _rates_in(entry, service, found[1])
    for tier in entry.get("tiered_pricing") or ():
        if above := int((tier.get("range") or [0])[0]):
            yield above, _rates_in(tier, service)


def _off_peak(entry: dict[str, Any]) -> OffPeak | None:
    """Returns the smallest listed discount, and the whole hours in which it applies."""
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
    """Yields the hours in spans such as `22:00-02:00`. `00:00-00:00` is the whole day."""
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
