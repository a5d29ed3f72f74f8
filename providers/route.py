"""An endpoint that is ready to be called."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..schemas.panel import Provider
from ..schemas.run import EndpointFacts
from .endpoint import Endpoint
from .http import WireRequest


@dataclass(frozen=True)
class Template:
    """LiteLLM's request with a hole for the prompt. Filling it costs a thousandth of building."""

    url: str = field(repr=False)
    headers: Mapping[str, str] = field(repr=False)
    before: bytes
    after: bytes
    ascii_only: bool

    def filled(self, prompt: str) -> WireRequest:
        text = json.dumps(prompt, ensure_ascii=self.ascii_only)[1:-1].encode()
        return WireRequest(self.url, self.headers, self.before + text + self.after)


@dataclass(frozen=True)
class Route:
    endpoint: Endpoint
    provider_name: str
    provider: Provider
    facts: EndpointFacts
    # The request without its prompt, in bytes.
    frame_size: int
    template: Template | None
    host: str
    missing_key: str | None
    arguments: dict[str, Any] = field(repr=False)
    keys: frozenset[str] = field(repr=False)

    def arguments_for(self, prompt: str) -> dict[str, Any]:
        return {**self.arguments, "messages": messages(self.endpoint, prompt)}


def messages(endpoint: Endpoint, prompt: str) -> list[dict[str, str]]:
    turns = {"system": endpoint.system_prompt, "user": prompt}
    return [{"role": role, "content": text} for role, text in turns.items() if text is not None]
