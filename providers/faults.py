"""What an exchange means, by its body, then its status, and never by an exception's class."""

import math
import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from typing import Any, NamedTuple

from ..schemas.journal import Outcome
from .http import Exchange
from .wire import Completion, dig, parse_body, read_completion

_NO_BALANCE = {"insufficient_quota", "credit_balance_exhausted", "billing_error"} | {
    "enforced_spend_limit_reached",
    "billing_hard_limit_reached",
    "exceeded_current_quota_error",
}
_BAD_KEY = {"invalid_api_key", "authentication_error", "api_key_invalid", "api_key_expired"}
# Anthropic sends these as a plain 400, with no field that tells them from a bad request.
_NO_BALANCE_WORDS = re.compile(r"credit balance is too low|specified (workspace )?API usage limits")
_LONGEST_MESSAGE = 300


class Action(Enum):
    KEEP = auto()
    RETRY = auto()
    WAIT = auto()
    # The same request would fail again. Whether all would shows only on other prompts.
    SKIP = auto()
    SUSPEND_PROVIDER = auto()


class ResponseVerdict(NamedTuple):
    action: Action
    outcome: Outcome
    reason: str | None = None
    completion: Completion | None = None
    wait_seconds: float | None = None


def assess(exchange: Exchange) -> ResponseVerdict:
    if exchange.failure or exchange.status is None:
        return ResponseVerdict(Action.RETRY, "failed", exchange.failure)
    body = parse_body(exchange.normalised or exchange.body)
    completion, status = read_completion(body), exchange.status
    if completion and completion.aborted:
        return ResponseVerdict(Action.RETRY, "failed", "aborted", completion)
    if completion and (status < 300 or (completion.prompt_blocked and status < 500)):
        return ResponseVerdict(Action.KEEP, "reply", None, completion)
    error = _error_in(body)
    if status < 300:
        # Routers report the failure of the host behind them inside a 200.
        inner = dig(error, "code")
        if inner not in (401, 402, 429) and not _codes(error) & _NO_BALANCE:
            return ResponseVerdict(
                Action.RETRY, "failed", "error_in_200" if error else "unreadable_body"
            )
        status = inner if isinstance(inner, int) else 402
    return _of_error(status, error, _told_wait(exchange.headers, error))


def message_in(body: str | None) -> str:
    """The provider's own words for a failure, on one line."""
    parsed = parse_body(body)
    error = _error_in(parsed)
    said = (dig(error, "message"), error, dig(parsed, "detail"), dig(parsed, "message"), body)
    words = " ".join(next((text for text in said if isinstance(text, str)), "").split())
    return words if len(words) <= _LONGEST_MESSAGE else words[:_LONGEST_MESSAGE] + "..."


def _of_error(status: int, error: Any, wait: float | None) -> ResponseVerdict:
    codes, reason = _codes(error), f"http_{status}"
    spent = status == 400 and _NO_BALANCE_WORDS.search(str(dig(error, "message")))
    if codes & _NO_BALANCE or spent or (status == 402 and wait is None):
        return ResponseVerdict(Action.SUSPEND_PROVIDER, "refused", "no_balance")
    if status == 401 or codes & _BAD_KEY:
        return ResponseVerdict(Action.SUSPEND_PROVIDER, "refused", "bad_key")
    if status in (402, 429):
        return ResponseVerdict(Action.WAIT, "limited", reason, wait_seconds=wait)
    if status in (403, 404) or 300 <= status < 400:
        return ResponseVerdict(Action.SKIP, "refused", reason)
    if status < 500 and status not in (408, 409, 425):
        return ResponseVerdict(Action.SKIP, "failed", reason)
    return ResponseVerdict(Action.RETRY, "failed", reason, wait_seconds=wait)


def _error_in(body: Any) -> Any:
    return dig(body, "error") or dig(body, 0, "error")


def _details(error: Any) -> list[Any]:
    details = dig(error, "details")
    return details if isinstance(details, list) else [details]


def _codes(error: Any) -> set[str]:
    found = [dig(error, "code"), dig(error, "type")]
    found += [dig(entry, name) for entry in _details(error) for name in ("reason", "error_code")]
    return {code.lower() for code in found if isinstance(code, str)}


def _told_wait(headers: Mapping[str, str], error: Any) -> float | None:
    """Seconds to wait; None if the provider named none, or nonsense."""
    if (milliseconds := _number(headers.get("retry-after-ms"))) is not None:
        return milliseconds / 1000
    after = headers.get("retry-after")
    delays = [str(dig(entry, "retryDelay")).removesuffix("s") for entry in _details(error)]
    waits = [_number(after), _until(after), *map(_number, delays)]
    return next((wait for wait in waits if wait is not None), None)


def _number(text: str | None) -> float | None:
    try:
        number = float(text or "")
    except ValueError:
        return None
    return number if math.isfinite(number) and number >= 0 else None


def _until(date: str | None) -> float | None:
    try:
        seconds = parsedate_to_datetime(date or "").timestamp() - time.time()
    except (ValueError, OverflowError):
        return None
    return seconds if seconds > 0 else None
