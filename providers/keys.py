"""Keeps each API key away from other providers, and out of everything that is stored."""

import os
import re
from collections.abc import Iterable, Mapping
from urllib.parse import parse_qsl, urlsplit

MARK = "[REDACTED:key]"
# LiteLLM fills an absent or empty key from the environment, whatever the address.
PLACEHOLDER = "none"
# Local servers accept ordinary words such as EMPTY as keys, which must stay in replies.
_MIN_KEY_LENGTH = 12
# An error has no answer that could be damaged, so shorter secrets are redacted there too.
_MIN_LENGTH_IN_ERRORS = 6
_IDENTIFIER = re.compile(r"\S*\d\S*")
_SECRET_NAME = re.compile(r"key|token|secret|password|authorization", re.IGNORECASE)
_SCHEME = re.compile(r"^(Bearer|Basic) ")
PRIVATE_NAME = re.compile(f"{_SECRET_NAME.pattern}|org|project", re.IGNORECASE)


def private_parts(url: str, headers: Mapping[str, str]) -> set[str]:
    """Returns every value in a request that might be private, however short it is."""
    address = urlsplit(url)
    values = [_SCHEME.sub("", value) for n, value in headers.items() if PRIVATE_NAME.search(n)]
    values += [value for _, value in parse_qsl(address.query)]
    return {*values, address.username or "", address.password or ""} - {"", PLACEHOLDER}


def is_private_header(name: str, value: str) -> bool:
    """Returns whether to redact its value from replies too, which may contain ordinary words."""
    return bool(_SECRET_NAME.search(name) or "cookie" in name or _IDENTIFIER.fullmatch(value))


def keys_in_request(url: str, headers: Mapping[str, str]) -> set[str]:
    address = urlsplit(url)
    named = [*headers.items(), *parse_qsl(address.query), ("password", address.password or "")]
    values = {_SCHEME.sub("", value) for name, value in named if _SECRET_NAME.search(name)}
    return {value for value in values if len(value) >= _MIN_KEY_LENGTH}


def without_foreign_keys(headers: Mapping[str, str], own_key: str) -> dict[str, str]:
    """Drops any header that LiteLLM filled with a different secret from the environment."""
    secrets = {value for name, value in os.environ.items() if PRIVATE_NAME.search(name)}
    foreign = secrets - {own_key, PLACEHOLDER}
    return {
        name: value
        for name, value in headers.items()
        if not (PRIVATE_NAME.search(name) and value.removeprefix("Bearer ") in foreign)
    }


class Scrubber:
    """Redacts keys in text, even where JSON, a URL or HTML has escaped their punctuation."""

    def __init__(self, keys: Iterable[str] = (), shortest: int = _MIN_KEY_LENGTH) -> None:
        longest_first = sorted({k for k in keys if len(k) >= shortest}, key=len, reverse=True)
        self._patterns = [re.compile("".join(map(_spellings, key))) for key in longest_first]

    def __call__(self, text: str) -> str:
        for pattern in self._patterns:
            text = pattern.sub(MARK, text)
        return text

    def of_bytes(self, data: bytes) -> bytes:
        return self(data.decode("latin-1")).encode("latin-1")


def error_scrubber(secrets: Iterable[str]) -> Scrubber:
    return Scrubber(secrets, _MIN_LENGTH_IN_ERRORS)


def _spellings(character: str) -> str:
    if character.isalnum():
        return character
    code = ord(character)
    escapes = rf"\\+u{code:04x}|%{code:02x}|&#{code};|&#x{code:x};"
    return rf"(?:\\*{re.escape(character)}|(?i:{escapes}))"
