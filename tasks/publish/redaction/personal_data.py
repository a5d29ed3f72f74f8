"""Detects API keys, e-mail addresses, and card, bank account and social security numbers.

A number needs its usual punctuation, a checksum or a word that announces it, so that dollar
amounts, years, dates and statute numbers are left alone.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

Span = tuple[int, int]


class Detector(NamedTuple):
    kind: str
    spans: Callable[[str], Iterator[Span]]


def detector(
    kind: str, pattern: str | re.Pattern[str], confirms: Callable[[str], bool] = bool
) -> Detector:
    """Finds the pattern's group `secret`, if it has one, or else the whole match."""
    compiled = re.compile(pattern)
    group = "secret" if "secret" in compiled.groupindex else 0

    def spans(text: str) -> Iterator[Span]:
        for match in compiled.finditer(text):
            if match[group] and confirms(match[group]):
                yield match.span(group)

    return Detector(kind, spans)


def _digits(text: str) -> list[int]:
    return [int(character) for character in text if character.isdecimal()]


def _is_card(text: str) -> bool:
    digits = _digits(text)[::-1]
    luhn = sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])
    is_list_of_years = re.fullmatch(r"(?:(?:19|20)\d\d\W){3}\d{4}", text)
    return luhn % 10 == 0 and not is_list_of_years


def _ibans(text: str) -> Iterator[Span]:
    """Finds IBANs: the longest text with a valid checksum, since a word may follow one."""
    for match in _IBAN.finditer(text):
        groups = re.split(_SPACE_OR_DASH, match[1])
        for count in range(len(groups), 0, -1):
            code = "".join(groups[:count])
            number = "".join(str(int(character, 36)) for character in code[4:] + code[:4])
            if len(code) >= _SHORTEST_IBAN and int(number) % 97 == 1:
                yield match.start(), match.start() + len(code) + count - 1
                break


def _has_digit(text: str) -> bool:
    return bool(_digits(text))


_DASH = "[-‐‑‒–]"
_SPACE_OR_DASH = "[-‐‑‒– \u00a0\u202f]"
# Not the tail of a word, an amount, a section number or a longer number; nor the head of one.
OPENS = r"(?=[\d(+])(?<![A-Za-z\d$€£§])(?<![$€£§] )(?<!\d[-.,])"
CLOSES = r"(?![A-WYZa-wyz\d]|[-.,]\d)"
_SAYS = r"\b[^\d\n$€£§]{0,24}"
_IBAN = re.compile(
    rf"(?<![A-Za-z0-9])(?=([A-Z]{{2}}[0-9]{{2}}(?:{_SPACE_OR_DASH}?[A-Z0-9]){{11,30}})(?![A-Za-z0-9]))"
)
_SHORTEST_IBAN = 15
# Scripts that put no space between words.
_UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LETTER = rf"(?:[^\W_{_UNSPACED}]|[\u0300-\u036f\u0900-\u0963\u0980-\u0dff])"
_DOMAIN = (
    rf"(?:(?:{_LETTER}|[-{_UNSPACED}]){{1,63}}\.){{1,8}}"
    rf"(?:xn--[a-z0-9]+|[A-Za-z]{{2,24}}|(?:(?![\dA-Za-z]){_LETTER}){{2,24}}"
    "|中国|中國|公司|网络|香港|台灣|日本|コム|한국|ไทย)"
)


KEYS = (
    detector(
        "key",
        r"(?<![A-Za-z0-9])(?:sk-|[sr]k_(?:live|test)_|xai-|gsk_|hf_|gh[pousr]_|github_pat_|xox[a-z]-"
        r"|pplx-)[A-Za-z0-9_-]{16,}",
        lambda found: _has_digit(found) or not found.islower() or len(re.split("[-_]", found)) < 4,
    ),
    detector("key", r"AIza[A-Za-z0-9_-]{30,}|(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    detector("key", r"eyJ[\w-]{8,2000}\.eyJ[\w-]{8,}\.[\w-]{8,}"),
    detector("key", r"Bearer (?P<secret>[A-Za-z0-9_~+/=-][A-Za-z0-9._~+/=-]{15,})", _has_digit),
    detector(
        "key", r"-----BEGIN [A-Z ]*PRIVATE KEY-----[A-Za-z0-9+/=\s]+(?:-----END [A-Z ]+-----)?"
    ),
)

EMAIL = detector(
    "email",
    rf"(?:(?<!{_LETTER})(?<![_%+]){_LETTER}(?:{_LETTER}|[_%+.'-]){{0,63}}|[{_UNSPACED}]{{1,8}})"
    rf"@{_DOMAIN}",
)

NUMBERS = (
    detector(
        "card",
        rf"{OPENS}(?:[2-6]\d{{3}}(?:{_SPACE_OR_DASH}\d{{4}}){{3}}"
        rf"|3\d{{3}}{_SPACE_OR_DASH}\d{{6}}{_SPACE_OR_DASH}\d{{4,5}}|[2-6]\d{{13,18}}){CLOSES}",
        _is_card,
    ),
    detector("ssn", rf"{OPENS}\d{{3}}{_DASH}\d{{2}}{_DASH}\d{{4}}{CLOSES}"),
    detector(
        "ssn",
        rf"(?i:\b(?:ssn|social security (?:number|no))){_SAYS}"
        rf"(?P<secret>\d{{3}}[ .]?\d{{2}}[ .]?\d{{4}}){CLOSES}",
    ),
    Detector("iban", _ibans),
)
