"""Finds the error in a response, wherever its provider puts it, and matches it against rules."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ...schemas.parts.faults import FaultRule, Meaning
from .json_paths import dig, parse_body

_MAX_MESSAGE = 300
_CODE_PATHS = (
    *(["code"], ["type"], ["error_type"], ["status_code"], ["metadata", "error_type"]),
    *(["innererror", "code"], ["inner_error", "code"]),
)
_PUNCTUATION = re.compile(r"[\W_]")


class Fault(NamedTuple):
    """The parts of an error that rules can match."""

    status: int
    error: Any
    # In lower case: its message, and the names of any quotas that it cites.
    detail: str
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
        return not rule.says or any(phrase.lower() in self.detail for phrase in rule.says)


def fault_in(status: int, text: str | bytes | None) -> Fault:
    """Extracts the error. A router may send it in a 200, with the upstream status as its code."""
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
    # A 200 with no error may contain the model's reply, which rules must not match.
    message = _message(text) if error or status >= 300 else ""
    return Fault(status, error, " ".join([message, *quotas]).lower(), _as_codes(codes))


def error_in(body: Any) -> Any:
    failed = dig(body, "base_resp") if dig(body, "base_resp", "status_code") else None
    return dig(body, "error") or dig(body, 0, "error") or dig(body, "choices", 0, "error") or failed


def providers_own(error: Any) -> Any:
    """Unwraps the provider's error from that of a LiteLLM proxy, whose code is only the status."""
    own = dig(error, "provider_specific_fields")
    return own if dig(own, "code") else None


def details_of(error: Any) -> list[Any]:
    return [entry for details in _values_at(error, [["details"]]) for entry in _listed(details)]


def _values_at(error: Any, paths: Sequence[Sequence[str]]) -> list[Any]:
    holders = (error, dig(error, "provider_specific_fields"))
    return [dig(holder, *path) for holder in holders for path in paths]


def message_in(body: str | None) -> str:
    """Returns the provider's error message, shortened to one line."""
    detail = _message(body)
    return detail if len(detail) <= _MAX_MESSAGE else detail[:_MAX_MESSAGE] + "..."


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
    """Normalises codes, so that `DataInspectionFailed` equals `data_inspection_failed`."""
    given = (str(value).lower() for value in values if type(value) in (str, int))
    return frozenset(_PUNCTUATION.sub("", value) for value in given)
