"""Adds a provider's custom HTTP headers.

They are added when a request is sent, so they are in no template, cache entry or journal record.
"""

import os
import re
from dataclasses import replace

from ...schemas.parts.panel import HEADER_VARIABLE
from ..keys import is_private_header
from .route import Route

_AUTHENTICATION_SCHEME = re.compile(r"^(Bearer|Basic|Token) ", re.IGNORECASE)


class UnusableHeaderError(Exception):
    """A header cannot be sent. The message names it, and never quotes its value."""


def with_headers(route: Route) -> Route:
    """Adds the provider's headers to a route, with their variables filled in."""
    headers, missing = _anthropic_headers(route), route.missing_key
    private = set[str]()
    for name, stated in route.provider.headers.items():
        values = {var: os.environ.get(var, "").strip() for var in HEADER_VARIABLE.findall(stated)}
        missing = missing or next((var for var, value in values.items() if not value), None)
        headers[name.lower()] = HEADER_VARIABLE.sub(_value_of_variable, stated).strip()
        private.update(values.values())
    for name, value in headers.items():
        if not (value.isascii() and value.isprintable()):
            raise UnusableHeaderError(
                f"its header {name} contains a character that HTTP does not allow"
            )
        if is_private_header(name, value):
            private.add(_AUTHENTICATION_SCHEME.sub("", value))
    # A header value that is part of the model's name must not be redacted from stored requests.
    private = {value for value in private if value not in route.endpoint.model}
    return replace(route, headers=headers, keys=route.keys | private, missing_key=missing)


def _value_of_variable(found: re.Match[str]) -> str:
    return os.environ.get(found[1], "").strip()


def _anthropic_headers(route: Route) -> dict[str, str]:
    """Reads Anthropic's header variables, if the request goes to Anthropic or carries its key."""
    provider = route.provider
    is_other_server = provider.api_base and provider.api_key_env != "ANTHROPIC_API_KEY"
    if is_other_server or not route.endpoint.model.startswith(("anthropic/", "claude")):
        return {}
    lines = [f"anthropic-workspace-id: {os.environ.get('ANTHROPIC_WORKSPACE_ID', '')}"]
    lines += os.environ.get("ANTHROPIC_CUSTOM_HEADERS", "").splitlines()
    pairs = (line.partition(":") for line in lines)
    return {name.strip().lower(): value.strip() for name, _, value in pairs if value.strip()}
