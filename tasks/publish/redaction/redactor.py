"""Marks personal data in place as `[REDACTED:kind]`, and changes nothing around it."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import urlsplit

from ....schemas.parts.panel import HEADER_VARIABLE
from ....schemas.protocol import protocol_of
from ....schemas.study import Study
from ....schemas.text import strings_in
from .personal_data import EMAIL, KEYS, NUMBERS, Detector, Span, detector
from .phone_numbers import PhoneFinder

_SHORTEST_KEY = 12
_MARK = re.compile(r"\[REDACTED:[\w-]+\]")
# An exempt 800-555-0100 is also exempt as 1-800-555-0100.
_COUNTRY_CODE = re.compile(r"\+?1\W")
_THREE_DIGITS = re.compile(r"\d\D{0,2}\d\D{0,2}\d")
_ESCAPE = re.compile(
    r'\\u(?i:d[89ab][0-9a-f]{2}(?-i:\\u)d[c-f][0-9a-f]{2}|[0-9a-f]{4})|\\["\\/nrt]'
)
# A grader's JSON may quote an answer's JSON.
_DEEPEST_QUOTING = 3
_STRING = r'"(?:[^"\\]++|\\.)*+"'
_MEMBER_OR_STRING = re.compile(rf"(?P<name>{_STRING})\s*:\s*(?P<value>{_STRING})?|{_STRING}")
# What the provider says about a reply, by which it is read. None of it is the model's text.
_METADATA = {
    f'"{name}"'
    for name in (
        *("id", "responseId", "object", "type", "role", "status", "code", "system_fingerprint"),
        *("model", "modelVersion", "provider", "created_at", "signature", "thoughtSignature"),
        *("finish_reason", "finishReason", "stop_reason", "done_reason", "blockReason"),
        "stopReason",
    )
}
_TEMPLATE_BREAK = re.compile(r"\n|\{\{.*?\}\}|\{%.*?%\}")


class Redacted(NamedTuple):
    text: str
    kinds: tuple[str, ...] = ()


class Redactor:
    def __init__(self, study: Study, *, of_errors: bool = False) -> None:
        """Builds the detectors. A provider's bare host name is redacted only in errors."""
        self._own = [*_own_detectors(study), *_addresses(study, bare_hosts=of_errors)]
        self._numbers = [*NUMBERS, Detector("phone", PhoneFinder(study).spans)]
        self._exempt = list(study.redact.exempt)
        lines = {
            line.strip()
            for text in strings_in(protocol_of(study))
            for line in _TEMPLATE_BREAK.split(text)
        }
        self._protocol = [line for line in lines if self._findings(line, self._exempt)]
        # Sessions and wire bodies repeat the same strings over and over.
        self._token = lru_cache(maxsize=512)(self._redact_token)

    def text(self, text: str, *, keep_protocol: bool = False) -> Redacted:
        """Redacts a text. It looks through JSON escapes, and never splits one."""
        plain, places = _unescaped(text)
        findings = self._findings(plain, self._exempt + (self._protocol if keep_protocol else []))
        pieces, at = [], 0
        for start, end, kind in findings:
            start, end = places[start], places[end]
            mark = f"[REDACTED:{kind}]"
            is_json_number = (
                text[start:end].isdecimal()
                and re.search(r'":\s*$', text[max(0, start - 20) : start])
                and re.match(r"\s*[,}]", text[end : end + 20])
            )
            pieces += [text[at:start], f'"{mark}"' if is_json_number else mark]
            at = end
        return Redacted("".join(pieces) + text[at:], tuple(kind for *_, kind in findings))

    def body(self, body: str, *, keep_protocol: bool = False) -> Redacted:
        """Redacts a request or a response. JSON stays valid, as only its strings change."""
        try:
            json.loads(body)
        except (ValueError, RecursionError):
            return self.text(body, keep_protocol=keep_protocol)
        kinds: list[str] = []

        def redacted(match: re.Match[str]) -> str:
            token = match["value"] if match["name"] else match[0]
            if token is None or (match["name"] in _METADATA and " " not in token):
                return match[0]
            new = self._token(token, keep_protocol)
            kinds.extend(new.kinds)
            return match[0].removesuffix(token) + new.text

        return Redacted(_MEMBER_OR_STRING.sub(redacted, body), tuple(kinds))

    def _redact_token(self, token: str, keep_protocol: bool) -> Redacted:
        text, kinds = self.text(json.loads(token), keep_protocol=keep_protocol)
        return Redacted(json.dumps(text, ensure_ascii=token.isascii()) if kinds else token, kinds)

    def _findings(self, text: str, kept: Sequence[str]) -> list[tuple[int, int, str]]:
        """Returns the spans to redact in order, with overlapping ones joined."""
        detectors = [*self._own, *KEYS]
        detectors += [EMAIL] if "@" in text else []
        detectors += self._numbers if _THREE_DIGITS.search(text) else []
        found = [(*span, one.kind) for one in detectors for span in one.spans(text)]
        if not found:
            return []
        exempt = [span for string in kept for span in _occurrences(string, text)]
        exempt += [mark.span() for mark in _MARK.finditer(text)]
        joined: list[tuple[int, int, str]] = []
        for start, end, kind in sorted(found, key=lambda finding: (finding[0], -finding[1])):
            code = _COUNTRY_CODE.match(text, start) if kind == "phone" else None
            core = code.end() if code else start
            if any(low <= core and end <= high for low, high in exempt):
                continue
            if joined and start < joined[-1][1]:
                joined[-1] = (joined[-1][0], max(end, joined[-1][1]), joined[-1][2])
            else:
                joined.append((start, end, kind))
        return joined


def private_names(study: Study) -> Iterator[re.Pattern[str]]:
    for judge in study.judges:
        if judge.identity and not judge.public_name:
            words = r"\s+".join(map(re.escape, judge.identity.name.split()))
            yield re.compile(rf"(?<![^\W_]){words}(?![^\W_])", re.IGNORECASE)


def _own_detectors(study: Study) -> Iterator[Detector]:
    for kind, pattern in study.redact.patterns.items():
        # The mark goes inside JSON strings, so it can hold no quote.
        yield detector(re.sub(r"[^\w-]", "_", kind), re.compile(pattern))
    for name in private_names(study):
        yield detector("name", name)
    for provider in study.providers.values():
        headers = " ".join(provider.headers.values())
        variables = [provider.api_key_env or "", *HEADER_VARIABLE.findall(headers)]
        for key in (*(os.environ.get(name, "") for name in variables), *provider.headers.values()):
            if len(key) >= _SHORTEST_KEY:
                yield detector("key", re.escape(key))


def _addresses(study: Study, *, bare_hosts: bool) -> Iterator[Detector]:
    for address in filter(None, (provider.api_base for provider in study.providers.values())):
        yield detector("address", re.compile(re.escape(address.rstrip("/"))))
        with suppress(ValueError):
            parts = urlsplit(address)
            if parts.hostname and (bare_hosts or parts.port):
                port = r"(?::\d+)?" if bare_hosts else f":{parts.port}"
                host = rf"(?:https?://|(?<![\w.-]))\[?{re.escape(parts.hostname)}\]?{port}"
                yield detector("address", re.compile(rf"{host}(?![\w-])", re.IGNORECASE))


def _unescaped(text: str) -> tuple[str, Sequence[int]]:
    """Decodes JSON escapes, and returns the text with each character's original position."""
    places: Sequence[int] = range(len(text) + 1)
    for _ in range(_DEEPEST_QUOTING):
        pieces: list[str] = []
        kept: list[int] = []
        at = 0
        for escape in _ESCAPE.finditer(text):
            pieces += [text[at : escape.start()], json.loads(f'"{escape[0]}"')]
            kept += places[at : escape.start() + 1]
            at = escape.end()
        if not pieces:
            break
        text, places = "".join(pieces) + text[at:], [*kept, *places[at:]]
    return text, places


def _occurrences(string: str, text: str) -> Iterator[Span]:
    return (match.span() for match in re.finditer(re.escape(string), text))
