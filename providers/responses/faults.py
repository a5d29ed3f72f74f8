"""Classifies a response by its body and then its status, and decides what to do next."""

import math
import time
from collections.abc import Mapping, Sequence
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from typing import Any, Literal, NamedTuple

from ...schemas.journal import Outcome
from ...schemas.parts.faults import FaultRule, Meaning
from ..exchange import Exchange
from ..known import error_rules, means_disabled_account
from .completion import Completion, as_block, read_completion
from .errors import details_of, error_in, fault_in
from .errors import message_in as message_in
from .json_paths import dig, parse_body


class Action(Enum):
    KEEP = auto()
    RETRY = auto()
    WAIT = auto()
    # The same request would fail again. Only other prompts can show whether all requests would.
    SKIP = auto()
    SUSPEND_PROVIDER = auto()


class ResponseVerdict(NamedTuple):
    action: Action
    outcome: Outcome
    reason: str | None = None
    completion: Completion | None = None
    wait_seconds: float | None = None
    # It is set if the fault is known to affect only this prompt or this model.
    only: Literal["prompt", "model"] | None = None


NO_QUOTA, ACCOUNT_DISABLED = "no_quota", "account_disabled"
# A verdict without a reason here gets the HTTP status as its reason.
_VERDICTS: dict[Meaning | Literal["denied"], ResponseVerdict] = {
    "retry": ResponseVerdict(Action.RETRY, "failed"),
    "rate_limit": ResponseVerdict(Action.WAIT, "limited"),
    "model_limit": ResponseVerdict(Action.WAIT, "limited", only="model"),
    "no_quota": ResponseVerdict(Action.WAIT, "limited", NO_QUOTA, only="model"),
    "no_balance": ResponseVerdict(Action.SUSPEND_PROVIDER, "refused", "no_balance"),
    "bad_key": ResponseVerdict(Action.SUSPEND_PROVIDER, "refused", "bad_key"),
    "too_large": ResponseVerdict(Action.SKIP, "failed", "request_too_large", only="prompt"),
    "bad_request": ResponseVerdict(Action.SKIP, "failed"),
    "denied": ResponseVerdict(Action.SKIP, "refused"),
}


def assess(exchange: Exchange, rules: Sequence[FaultRule] = ()) -> ResponseVerdict:
    """Classifies an exchange. The study's own `rules` take precedence over `known.yaml`."""
    if exchange.failure or exchange.status is None:
        return ResponseVerdict(Action.RETRY, "failed", exchange.failure)
    body = parse_body(text := exchange.normalised or exchange.body)
    completion, status = read_completion(body), exchange.status
    if completion and not error_in(body) and (status < 300 or completion.ending):
        completion = _ended_by(rules, completion)
        if means_disabled_account(completion.finish_reason):
            return ResponseVerdict(Action.SUSPEND_PROVIDER, "refused", ACCOUNT_DISABLED, completion)
        if completion.aborted:
            return ResponseVerdict(Action.RETRY, "failed", "aborted", completion)
        return ResponseVerdict(Action.KEEP, "reply", None, completion)
    fault = fault_in(status, text)
    meaning = fault.meaning_by(rules) or fault.meaning_by(error_rules())
    if meaning == "blocked":
        return ResponseVerdict(Action.KEEP, "reply", None, as_block(body))
    if status < 300 and not meaning and fault.status not in (401, 402, 429):
        reason = "error_in_200" if fault.error else "unreadable_body"
        return ResponseVerdict(Action.RETRY, "failed", reason, completion)
    wait = _retry_after(exchange.headers, fault.error)
    verdict = _VERDICTS[meaning or _meaning_of_status(fault.status, wait)]
    by_status = f"http_{fault.status}" if fault.status >= 300 else "error_in_200"
    return verdict._replace(
        reason=verdict.reason or by_status, completion=completion, wait_seconds=wait
    )


def _ended_by(rules: Sequence[FaultRule], completion: Completion) -> Completion:
    for rule in rules:
        if (completion.finish_reason or "").lower() in map(str.lower, rule.finish_reason):
            return completion._replace(ending=rule.means)
    return completion


def _meaning_of_status(status: int, wait: float | None) -> Meaning | Literal["denied"]:
    if status == 401:
        return "bad_key"
    if status == 402 and wait is None:
        return "no_balance"
    if status in (402, 429):
        return "rate_limit"
    if status in (403, 404) or 300 <= status < 400:
        return "denied"
    return "bad_request" if status < 500 and status not in (408, 409, 425) else "retry"


def _retry_after(headers: Mapping[str, str], error: Any) -> float | None:
    """Returns the seconds that the provider asks us to wait, or None if it gives no valid value."""
    if (milliseconds := _number(headers.get("retry-after-ms"))) is not None:
        return milliseconds / 1000
    after = headers.get("retry-after")
    delays = [str(dig(entry, "retryDelay")).removesuffix("s") for entry in details_of(error)]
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
