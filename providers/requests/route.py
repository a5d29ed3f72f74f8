"""Defines a route, which is an endpoint with everything needed to call it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ...schemas.journal import Message
from ...schemas.parts.panel import Price, Provider
from ...schemas.run import EndpointFacts
from ..endpoint import Endpoint
from ..exchange import WireRequest
from ..keys import Scrubber, error_scrubber
from .caveats import Caveats
from .template import Roles, Template, roles_of

# An upper bound on the bytes that a request format adds to one message.
_MESSAGE_FRAME_SIZE = 100


@dataclass(frozen=True)
class Route:
    endpoint: Endpoint
    provider_name: str
    provider: Provider
    facts: EndpointFacts
    # The size in bytes of a one-turn request, without the text of its messages.
    frame_size: int
    # Whether its requests may be made from templates.
    templated: bool
    host: str
    missing_key: str | None
    arguments: dict[str, Any] = field(repr=False)
    keys: frozenset[str] = field(repr=False)
    caveats: Caveats = field(default_factory=Caveats)
    # They are built lazily. The value is None if no template matches LiteLLM's request.
    templates: dict[Roles, Template | None] = field(default_factory=dict, repr=False)
    # The provider's custom headers, with lower-case names.
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)

    @cached_property
    def scrub_error(self) -> Scrubber:
        """Redacts the keys and the header values in an error message."""
        return error_scrubber([*self.keys, *self.headers.values()])

    def with_own_headers(self, request: WireRequest) -> WireRequest:
        if not self.headers:
            return request
        built = {name.lower(): value for name, value in request.headers.items()}
        return request._replace(headers={**built, **self.headers})

    @property
    def price(self) -> Price | None:
        return self.facts.price_with(self.endpoint.price)

    def arguments_for(self, messages: Sequence[Message]) -> dict[str, Any]:
        """Returns the arguments for `acompletion`."""
        return {**self.arguments, "messages": [message._asdict() for message in messages]}

    def request_size(self, messages: Sequence[Message]) -> int:
        """Returns the request's size in bytes, or an estimate if its template is not built."""
        if template := self.templates.get(roles_of(messages)):
            return len(template.filled(messages).body)
        further = max(0, len(messages) - 1 - self.endpoint.has_system_prompt)
        text = sum(len(message.content.encode()) for message in messages)
        return self.frame_size + further * _MESSAGE_FRAME_SIZE + text
