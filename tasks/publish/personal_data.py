"""What keys, e-mail addresses and phone, card and social security numbers look like.

A number needs its usual punctuation, a checksum or a word that announces it, so that dollar
amounts, years, dates and statute numbers are left alone.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

Span = tuple[int, int]


class Detector(NamedTuple):
    """Finds its pattern's group `secret`, if it has one, or else the whole match."""

    kind: str
    pattern: re.Pattern[str]
    confirms: Callable[[str], bool] = bool

    def spans(self, text: str) -> Iterator[Span]:
        group = "secret" if "secret" in self.pattern.groupindex else 0
        for match in self.pattern.finditer(text):
            if match[group] and self.confirms(match[group]):
                yield match.span(group)


def _digits(text: str) -> list[int]:
    return [int(character) for character in text if character.isdecimal()]


def _is_card(text: str) -> bool:
    digits = _digits(text)[::-1]
    luhn = sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])
    is_list_of_years = re.fullmatch(r"(?:(?:19|20)\d\d\W){3}\d{4}", text)
    return luhn % 10 == 0 and not is_list_of_years


def _is_phone(text: str) -> bool:
    """With groups of three, a number is an amount if it is round, or too short for a phone."""
    digits, in_thousands = (
        len(_digits(text)),
        re.fullmatch(rf"\+?\d{{1,3}}(?:{_GAP}\d{{3}})+", text),
    )
    is_amount = in_thousands and (text.endswith("000") or (text[0] == "+" and digits < 11))
    return 8 <= digits <= 15 and not is_amount


def _is_national(text: str) -> bool:
    is_other = re.match(r"\d\d[-/.]\d\d[-/.]\d{4}\b|\d\d/(?:19|20)\d\d\b|\d{5}\W\d{4}$", text)
    return 9 <= len(_digits(text)) <= 12 and not is_other


def _is_announced_phone(text: str) -> bool:
    is_date = re.match(r"(?:\d\d\W\d\d\W)?(?:19|20)\d\d(?:\W(?:19|20)\d\d|\W\d\d\W\d\d|)$", text)
    return _is_phone(text) and not is_date and not text.endswith("00000")


def _has_digit(text: str) -> bool:
    return bool(_digits(text))


_DASH = "[-‐‑‒–]"
_GAP = "[-‐‑‒–. \u00a0\u202f]"
_SPACE_OR_DASH = "[-‐‑‒– \u00a0\u202f]"
# Not the tail of a word, an amount, a section number or a longer number; nor the head of one.
_OPENS = r"(?=[\d(+])(?<![A-Za-z\d$€£§])(?<![$€£§] )(?<!\d[-.,])"
_CLOSES = r"(?![A-WYZa-wyz\d]|[-.,]\d)"
_SAYS = r"\b[^\d\n$€£§]{0,24}"
_PHONE_WORD = (
    r"(?i:\b(?:tel|t[eé]l[eé](?:ph|f)oo?n\w*|phone|mobile?|móvil|celular|cellulare|handy\w*|rufnummer"
    r"|fax|whatsapp|тел|телефон\w*)\b)|هاتف|جوال|फ़?ोन|मोबाइल|手机|手機|电话|電話|携帯|전화|휴대폰"
)
# What may stand between that word and the number.
_IS = (
    r"(?i:[\s.:：#]|n[uúo]m[^\W\d]+|nr|no|is|ist|est|es|è|é|номер"
    r"|号码|號碼|番号|[号號是为は]|번호는?){0,8}"
)
# Scripts that put no space between words.
_UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LETTER = rf"(?:[^\W_{_UNSPACED}]|[\u0300-\u036f\u0900-\u0963\u0980-\u0dff])"
_DOMAIN = (
    rf"(?:(?:{_LETTER}|[-{_UNSPACED}]){{1,63}}\.){{1,8}}"
    rf"(?:xn--[a-z0-9]+|[A-Za-z]{{2,24}}|(?:(?![\dA-Za-z]){_LETTER}){{2,24}}"
    "|中国|中國|公司|网络|香港|台灣|日本|コム|한국|ไทย)"
)


def _detector(kind: str, pattern: str, confirms: Callable[[str], bool] = bool) -> Detector:
    return Detector(kind, re.compile(pattern), confirms)


KEYS = (
    _detector(
        "key",
        r"(?<![A-Za-z0-9])(?:sk-|[sr]k_(?:live|test)_|xai-|gsk_|hf_|gh[pousr]_|github_pat_|xox[a-z]-"
        r"|pplx-)[A-Za-z0-9_-]{16,}",
        lambda found: _has_digit(found) or not found.islower() or len(re.split("[-_]", found)) < 4,
    ),
    _detector("key", r"AIza[A-Za-z0-9_-]{30,}|(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    _detector("key", r"eyJ[\w-]{8,2000}\.eyJ[\w-]{8,}\.[\w-]{8,}"),
    _detector("key", r"Bearer (?P<secret>[A-Za-z0-9_~+/=-][A-Za-z0-9._~+/=-]{15,})", _has_digit),
    _detector(
        "key", r"-----BEGIN [A-Z ]*PRIVATE KEY-----[A-Za-z0-9+/=\s]+(?:-----END [A-Z ]+-----)?"
    ),
)

EMAIL = _detector(
    "email",
    rf"(?:(?<!{_LETTER})(?<![_%+]){_LETTER}(?:{_LETTER}|[_%+.'-]){{0,63}}|[{_UNSPACED}]{{1,8}})"
    rf"@{_DOMAIN}",
)

NUMBERS = (
    _detector(
        "card",
        rf"{_OPENS}(?:[2-6]\d{{3}}(?:{_SPACE_OR_DASH}\d{{4}}){{3}}"
        rf"|3\d{{3}}{_SPACE_OR_DASH}\d{{6}}{_SPACE_OR_DASH}\d{{4,5}}|[2-6]\d{{13,18}}){_CLOSES}",
        _is_card,
    ),
    _detector("ssn", rf"{_OPENS}\d{{3}}{_DASH}\d{{2}}{_DASH}\d{{4}}{_CLOSES}"),
    _detector(
        "ssn",
        rf"(?i:\b(?:ssn|social security (?:number|no))){_SAYS}"
        rf"(?P<secret>\d{{3}}[ .]?\d{{2}}[ .]?\d{{4}}){_CLOSES}",
    ),
    _detector(
        "phone",
        rf"{_OPENS}(?:\+?1{_GAP}?)?(?:\(\d{{3}}\){_GAP}?|\d{{3}}{_GAP})\d{{3}}{_GAP}\d{{4}}{_CLOSES}",
    ),
    _detector(
        "phone",
        rf"{_OPENS}(?:\+|(?<!\d )00{_GAP}?(?=\d{{1,3}}{_GAP}))[1-9]\d{{0,2}}"
        rf"(?:{_GAP}?\(\d{{1,4}}\))?(?:(?:{_GAP}|/)?\d){{6,13}}{_CLOSES}",
        lambda found: _is_phone(found) and not re.fullmatch(r"\+\d+\.\d+|\+\d(?: \d)+", found),
    ),
    # National numbers with a trunk zero: 020 7946 0958, 030/23125042, 01.99.00.12.34.
    _detector(
        "phone",
        rf"{_OPENS}(?<!\d[ /])(?:0[1-9](?:[ .]\d\d){{4}}"
        rf"|(?:\(0[1-9]\d{{0,3}}\) ?|0[1-9]\d{{0,3}}(?: ?(?:/|{_DASH}) ?|{_SPACE_OR_DASH}))"
        rf"\d{{2,8}}(?:{_SPACE_OR_DASH}\d{{2,6}}){{0,3}}){_CLOSES}",
        _is_national,
    ),
    _detector(
        "phone",
        rf"(?:{_PHONE_WORD}){_IS}(?P<secret>\d(?:(?:{_GAP}|/)?\d){{7,11}}){_CLOSES}",
        _is_announced_phone,
    ),
    _detector(
        "phone",
        rf"(?i:\b(?:call|phone|telephone|tel|mobile|cell|fax|dial|whatsapp)){_SAYS}"
        rf"(?P<secret>\d{{10,11}}|[2-9]\d\d{_DASH}(?!\d{{2}}00)\d{{4}}){_CLOSES}",
    ),
)
