"""Builds the journal's record of an exchange."""

import base64
import time
from typing import Any, cast

from ...schemas.journal import Attempt, Call
from ..endpoint import Endpoint
from ..exchange import Exchange
from ..keys import Scrubber
from .faults import ResponseVerdict
from .json_paths import dig, parse_body, string, token_count
from .sources import searches_in

_ID_HEADERS = ("x-request-id", "request-id", "x-amzn-requestid", "apim-request-id")
_ID_FIELDS = ("request_id", "responseId", "id")
_MAX_ID = 200
_MAX_USD = 10**6
_TICKS_PER_USD = 10**10
# The paths to cached-token counts in OpenAI's, Anthropic's, Gemini's and Bedrock's formats.
_CACHE_COUNTS = {
    "cache_read_tokens": (
        *(["prompt_tokens_details", "cached_tokens"], ["input_tokens_details", "cached_tokens"]),
        *(["prompt_cache_hit_tokens"], ["cache_read_input_tokens"]),
        *(["cachedContentTokenCount"], ["cacheReadInputTokens"]),
    ),
    "cache_write_tokens": (
        ["prompt_tokens_details", "cache_write_tokens"],
        ["input_tokens_details", "cache_write_tokens"],
        *(["cache_creation_input_tokens"], ["cacheWriteInputTokens"]),
    ),
}


def attempt_of(
    endpoint: Endpoint, call: Call, exchange: Exchange, verdict: ResponseVerdict, scrub: Scrubber
) -> Attempt:
    """Builds the record, except for `attempt` and `started_at`, which the caller adds."""
    completion, body = verdict.completion, parse_body(exchange.normalised or exchange.body)
    attempt: dict[str, Any] = {
        "kind": "attempt",
        **call.key._asdict(),
        "role": endpoint.role,
        "finished_at": time.time(),
        "request": scrub(exchange.request.decode(errors="replace")),
        **_response_fields(exchange.body, scrub),
        "http_status": exchange.status,
        "outcome": verdict.outcome,
        "reason": verdict.reason,
        "input_tokens": completion.input_tokens if completion else None,
        "output_tokens": completion.output_tokens if completion else None,
    }
    optional = {
        "grader_id": None if endpoint.role == "panel" else endpoint.id,
        "turn": call.turn,
        "basis": call.grade_revision,
        "normalised": scrub(exchange.normalised or "") or None,
        "request_id": scrub(_request_id(exchange, body)) or None,
        "ending": completion.ending if completion else None,
        "reasoning_tokens": (completion.reasoning_tokens or None) if completion else None,
        "searches": searches_in(body) or None,
        **_billing(dig(body, "usage") or dig(body, "usageMetadata")),
    }
    return cast(Attempt, attempt | {k: v for k, v in optional.items() if v is not None})


def _response_fields(body: bytes | None, scrub: Scrubber) -> dict[str, str | None]:
    try:
        return {"response": None if body is None else scrub(body.decode())}
    except UnicodeDecodeError as error:
        exact = scrub.of_bytes(error.object)
        return {
            "response": exact.decode(errors="replace"),
            "response_base64": base64.b64encode(exact).decode(),
        }


def _request_id(exchange: Exchange, body: Any) -> str:
    """Returns the id that a provider's support asks for: the request's, or else the reply's."""
    given = [*map(exchange.headers.get, _ID_HEADERS), *(string(dig(body, n)) for n in _ID_FIELDS)]
    return next((one for one in given if one and len(one) <= _MAX_ID and one.isprintable()), "")


def _billing(usage: Any) -> dict[str, float | None]:
    counts: dict[str, float | None] = {
        name: next(filter(None, (token_count(dig(usage, *path)) for path in paths)), None)
        for name, paths in _CACHE_COUNTS.items()
    }
    return counts | {"reported_usd": _reported_usd(usage)}


def _reported_usd(usage: Any) -> float | None:
    """Returns the cost that xAI, Perplexity or OpenRouter reports."""
    if type(ticks := dig(usage, "cost_in_usd_ticks")) is int:
        return _dollars(min(ticks, _MAX_USD * _TICKS_PER_USD) / _TICKS_PER_USD)
    cost = dig(usage, "cost")
    parts = [_dollars(dig(cost, "total_cost") if isinstance(cost, dict) else cost)]
    # With the user's own key the router charges a fee, and the host behind it the rest.
    if dig(usage, "is_byok"):
        parts.append(_dollars(dig(usage, "cost_details", "upstream_inference_cost")))
    return None if None in parts else sum(part or 0.0 for part in parts)


def _dollars(value: Any) -> float | None:
    return float(value) if type(value) in (int, float) and 0 <= value < _MAX_USD else None
