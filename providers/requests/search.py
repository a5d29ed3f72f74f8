"""Switches on each provider's web search, and says what a search costs."""

import re
from typing import Any, NamedTuple

from ...schemas.limits import SEARCHES
from ..known import has_trait
from .model_table import listing


class Search(NamedTuple):
    # LiteLLM's arguments.
    arguments: dict[str, Any]
    # USD for one search, where LiteLLM's table has no fee.
    fee: float = 0
    # Whether only the Responses API takes the tool.
    needs_responses: bool = False


_WEB_SEARCH = [{"type": "web_search"}]
_BY_PREFIX = {
    "openai": Search(
        {
            "tools": _WEB_SEARCH,
            "extra_body": {
                "include": ["web_search_call.action.sources"],
                "max_tool_calls": SEARCHES,
            },
        },
        0.01,
        needs_responses=True,
    ),
    "anthropic": Search(
        {"tools": [{"type": "web_search_20250305", "name": "web_search", "max_uses": SEARCHES}]},
        0.01,
    ),
    "gemini": Search({"tools": [{"googleSearch": {}}]}, 0.035),
    "xai": Search({"tools": _WEB_SEARCH}, 0.005, needs_responses=True),
    "openrouter": Search({"tools": [{"type": "openrouter:web_search"}]}, 0.02),
    # Its models always search, and the fee is in their price for a call.
    "perplexity": Search({}),
}
_BY_PREFIX["vertex_ai"] = _BY_PREFIX["gemini"]
_CANNOT = re.compile(r"/(gpt-3\.5|gpt-4(-|$)|gpt-4\.1-nano|o1|o3-mini|gemma)|^vertex_ai/(?!gemini)")


def search_for(prefix: str, model: str, *, has_own_server: bool) -> Search | str:
    """Returns how the model searches, or why it cannot."""
    if prefix not in _BY_PREFIX:
        return f"{prefix} has no search that panelist knows. These have: {', '.join(_BY_PREFIX)}"
    if prefix != "openrouter" and _CANNOT.search(model if "/" in model else f"{prefix}/{model}"):
        return "the model cannot search"
    if prefix == "openai" and has_own_server and not listing(model):
        return "your own server may ignore it. If the model is OpenAI's, name it in base_model"
    if prefix == "perplexity" and not has_trait(model, "searches"):
        return "only Perplexity's Sonar models search"
    if has_trait(model, "searches"):
        return Search({"web_search_options": {}} if prefix == "openai" else {})
    search, fees = _BY_PREFIX[prefix], listing(model).get("search_context_cost_per_query") or {}
    return search._replace(fee=fees.get("search_context_size_medium", search.fee))


def with_search(arguments: dict[str, Any], prefix: str, search: Search) -> dict[str, Any]:
    name = arguments["model"].removeprefix(f"{prefix}/").removeprefix("responses/")
    bridged = {"model": f"{prefix}/responses/{name}"} if search.needs_responses else {}
    return arguments | search.arguments | bridged
