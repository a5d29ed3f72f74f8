"""Finds the error in a response, wherever its provider puts it, and holds it against rules."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ...schemas.faults import FaultRule, Meaning
from .json_paths import dig, parse_body

_LONGEST_MESSAGE = 300
_CODE_PATHS = (
    *(["code"], ["type"], ["error_type"], ["status_code"], ["metadata", "error_type"]),
    *(["innererror", "code"], ["inner_error", "code"]),
)
_NOT_OF_A_CODE = re.compile(r"[\W_]")


class Fault(NamedTuple):
    """An error as rules see it."""

    status: int
    error: Any
    # In lower case: its message, and the names of any quotas that it cites.
    words: str
    codes: frozenset[str]

    def meaning_by(self, rules: Iterable[FaultRule]) -> Meaning | None:
        return next((rule.means for rule in rules if self._matches(rule)), None)

    def _matches(self, rule: FaultRule) -> bool:
        if rule.finish_reason or rule.status not in (None, self.status):
            return False
        codes = self.codes
        if rule.field:
            if not any(values := _values_at(self.error, [path.split(".") for path in rule.field])):
                return False
            codes = _as_codes(values)
        if rule.code and not codes & _as_codes(rule.code):
            return False
        return not rule.says or any(phrase.lower() in self.words for phrase in rule.says)


def fault_in(status: int, text: str | bytes | None) -> Fault:
    """Routers report the failure of the host behind them inside a 200, with its status as code."""
    body = parse_body(text)
    error = error_in(body)
    if status >= 300 and not isinstance(error, dict):
        error = body
    if status < 300 and type(inner := dig(error, "code")) is int and 400 <= inner < 600:
        status = inner
    details = details_of(error)
    codes = _values_at(error, _CODE_PATHS)
    codes += [dig(entry, name) for entry in details for name in ("reason", "error_code")]
    violations = [one for entry in details for one in _listed(dig(entry, "violations"))]
    quotas = [str(dig(violation, "quotaId") or "") for violation in violations]
    # A 200 with no error may hold a model's own words.
    message = _message(text) if error or status >= 300 else ""
    return Fault(status, error, " ".join([message, *quotas]).lower(), _as_codes(codes))


def error_in(body: Any) -> Any:
    failed = dig(body, "base_resp") if dig(body, "base_resp", "status_code") else None
    return dig(body, "error") or dig(body, 0, "error") or dig(body, "choices", 0, "error") or failed


def providers_own(error: Any) -> Any:
    """The provider's error inside one of LiteLLM's proxy, which has only the status as its code."""
    own = dig(error, "provider_specific_fields")
    return own if dig(own, "code") else None


def details_of(error: Any) -> list[Any]:
    return [entry for details in _values_at(error, [["details"]]) for entry in _listed(details)]


def _values_at(error: Any, paths: Sequence[Sequence[str]]) -> list[Any]:
    holders = (error, dig(error, "provider_specific_fields"))
    return [dig(holder, *path) for holder in holders for path in paths]


def message_in(body: str | None) -> str:
    """The provider's own words for a failure, on one line."""
    words = _message(body)
    return words if len(words) <= _LONGEST_MESSAGE else words[:_LONGEST_MESSAGE] + "..."


def _message(body: str | bytes | None) -> str:
    parsed = parse_body(body)
    error = error_in(parsed)
    said = [dig(error, "message"), dig(error, "status_msg"), error]
    said += [dig(parsed, "detail"), dig(parsed, "message")]
    said.append(body.decode(errors="replace") if isinstance(body, bytes) else body)
    return " ".join(next((text for text in said if isinstance(text, str)), "").split())


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _as_codes(values: Iterable[Any]) -> frozenset[str]:
    """`DataInspectionFailed` and `data_inspection_failed` are one code."""
    given = (str(value).lower() for value in values if type(value) in (str, int))
    return frozenset(_NOT_OF_A_CODE.sub("", value) for value in given)
