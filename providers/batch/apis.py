"""Chooses the batch API for a model."""

from urllib.parse import urlsplit

from .anthropic import AnthropicBatches
from .api import BatchApi
from .gemini import GeminiBatches
from .openai import OpenAiBatches

# The keys are LiteLLM's prefixes.
APIS: dict[str, type[BatchApi]] = {
    "openai": OpenAiBatches,
    "anthropic": AnthropicBatches,
    "gemini": GeminiBatches,
}


def api_for(url: str) -> type[BatchApi] | None:
    """Returns the batch API that matches the URL of an ordinary call."""
    path = urlsplit(url).path
    return next((api for api in APIS.values() if path.endswith(api.call_paths)), None)


def unbatchable_because(prefix: str, url: str) -> str | None:
    if prefix in APIS and api_for(url) is APIS[prefix]:
        return None
    known = ", ".join(f"{name}/" for name in APIS)
    return (
        f"its provider has batch: true, but panelist knows the batch APIs of {known} models only. "
        "Give it a provider without batch"
    )
