"""Joins a reply that a server streamed although it was not asked to."""

import json
import re
from typing import Any

from ..exchange import Exchange
from .json_paths import dig, parse_body, string

STREAM_CUT, UNREADABLE_STREAM = "stream_cut", "unreadable_stream"
# Comments may come first, as a router sends them to keep the connection open.
_OPENING = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:data|event|id|retry)?:")
_END = b"[DONE]"
_TEXT_FIELDS = ("content", "refusal", "reasoning_content", "reasoning")


def is_stream(body: bytes) -> bool:
    return bool(_OPENING.match(body))


def with_stream_joined(exchange: Exchange) -> Exchange:
    """Joins an event stream into the equivalent plain body, and stores that as `normalised`."""
    if exchange.failure or exchange.status != 200 or not is_stream(exchange.body or b""):
        return exchange
    lines = (exchange.body or b"").removeprefix(b"\xef\xbb\xbf").splitlines()
    data = [line[5:].strip() for line in lines if line.startswith(b"data:")]
    events = [parse_body(one) for one in data if one and one != _END]
    chunks = [one for one in events if dig(one, "choices", 0) or dig(one, "error")]
    if any(events) and not chunks:
        detail = "the server streams its replies, in a format that panelist cannot read"
        return exchange._replace(failure=UNREADABLE_STREAM, detail=detail)
    whole = _joined([event for event in events if isinstance(event, dict)])
    choice = whole["choices"][0]
    ended = _END in data or choice["finish_reason"] or choice.get("error")
    if not (chunks and ended) or None in events:
        return exchange._replace(failure=STREAM_CUT, detail="the server's stream ended early")
    return exchange._replace(normalised=json.dumps(whole))


def _joined(events: list[dict[str, Any]]) -> dict[str, Any]:
    choices = [dig(event, "choices", 0) for event in events]
    message = {
        name: "".join(string(dig(choice, "delta", name)) or "" for choice in choices)
        for name in _TEXT_FIELDS
    }
    choice = {"message": message, "finish_reason": _last(choices, "finish_reason")}
    if error := _last(events, "error") or _last(choices, "error"):
        choice["error"] = error
    about = {name: _last(events, name) for name in ("id", "model", "provider", "usage")}
    return about | {"choices": [choice]}


def _last(holders: list[Any], name: str) -> Any:
    return next(filter(None, (dig(holder, name) for holder in reversed(holders))), None)
