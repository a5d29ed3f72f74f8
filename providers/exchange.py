"""A request as it goes on the wire, and what came of it."""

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
    # Why no whole response came, and the library's words for it.
    failure: str | None = None
    detail: str = ""
    # A stream, joined; or LiteLLM's reading, for a format that panelist does not know.
    normalised: str | None = None
