"""Defines an HTTP request, and the record of a request with its response."""

from collections.abc import Mapping
from typing import NamedTuple

UNREACHABLE = "unreachable"


class WireRequest(NamedTuple):
    url: str
    headers: Mapping[str, str]
    body: bytes


class Exchange(NamedTuple):
    request: bytes
    status: int | None = None
    headers: Mapping[str, str] = {}
    body: bytes | None = None
    # Why no complete response arrived, and the HTTP library's message.
    failure: str | None = None
    detail: str = ""
    # A joined stream, or LiteLLM's translation of a format that panelist does not know.
    normalised: str | None = None
