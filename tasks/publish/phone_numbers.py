"""Finds phone numbers with `phonenumbers`.

Nearly any eight to eleven digits are a phone number in some country. So the way in which the
digits are written, and the words before them, decide in which regions they are looked up.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

import phonenumbers
from babel import Locale
from babel.core import get_global
from phonenumbers import Leniency, PhoneNumberMatcher, PhoneNumberType

from ...schemas.study import Study
from .personal_data import CLOSES, OPENS, Span

# A reply may give a number of these countries in any study.
_COMMON_REGIONS = (
    *("US", "GB", "DE", "FR", "ES", "IT", "NL", "PL", "RU", "TR", "BR", "MX", "AU"),
    *("CN", "JP", "KR", "IN", "ID", "EG", "NG"),
)
_LEAST_PERCENT_OF_SPEAKERS = 40
_GAP = "[-‐‑‒–./ \u00a0\u202f]"
_DIGITS_AND_GAPS = re.compile(rf"{OPENS}\(?\+?\d(?:(?:{_GAP}|[()]){{0,3}}\d){{6,60}}{CLOSES}")
_ANNOUNCED = re.compile(
    r"(?:\b(?:tel|t[eé]l[eé](?:ph|f)\w+|phone|mobile?|móvil|cell|celular|cellulare|handy\w*|fax"
    r"|whatsapp|call|dial|ring|reach|contact\w*|rufnummer|anruf\w*|erreich\w+|ll[aá]m\w+|ligu\w+"
    r"|appel\w+|joindre|chiam\w+|bel|(?:my|his|her|mi|su|meu|mon|mio|meine) n[uú]m\w+"
    r"|тел|телефон\w*|\w*звони\w*)\b"
    r"|هاتف|جوال|اتصل|फ़?ोन|मोबाइल|手机|手機|电话|電話|携帯|전화|휴대폰)[^\d\n$€£§]{0,24}$",
    re.IGNORECASE,
)
_LOOK_BACK = 50
_YEAR = r"(?:19|20)\d\d"
_DATE_OR_AMOUNT = re.compile(
    rf"""\d\d?[-/.]\d\d?[-/.]{_YEAR}\b.* | {_YEAR}[-/.]\d\d?[-/.]\d\d?\b.* | \d\d/{_YEAR}\b.*
    | {_YEAR}(?:\W+{_YEAR})+            # years
    | \d\d?\.\d\d\W+\d\d?\.\d\d         # hours
    | \d+00\W+\d+00                     # a range of round numbers
    | \+?[1-9](?:\d*00000|\d{{0,2}}(?:\W\d{{3}})*\W000)
    | (?:\+\d+|0|[1-9]\d*)\.\d+         # a decimal
    | \+?\d(?:\W+\d){{3,}}              # a list of scores
    | \+\d{{1,3}}(?:\W\d{{3}}){{2}}     # a rise
    | \d{{5}}\W\d{{4}}                  # a ZIP code""",
    re.VERBOSE,
)
_IN_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:\W\d{3})+")
_NORTH_AMERICAN = re.compile(r"(?:1\W)?\d{3}\W\d{3}\W\d{4}")
_CURRENCY = re.compile(r"\s?(?:[$€£¥₹%]|[A-Z]{3}\b|(?i:euro|d[oó]l+ar|peso))")
_FEWEST_NATIONAL_DIGITS = 9


class PhoneFinder:
    def __init__(self, study: Study) -> None:
        languages = _languages_of(study)
        self._main = tuple(sorted(filter(None, map(_main_region, languages))))
        spoken = {region for language in languages for region in _regions_speaking(language)}
        self._own = (*self._main, *sorted(spoken - {*self._main}))
        self._all = tuple(dict.fromkeys((*self._own, *_COMMON_REGIONS)))

    def spans(self, text: str) -> Iterator[Span]:
        for digits in _DIGITS_AND_GAPS.finditer(text):
            start, written = digits.start(), digits[0]
            if _DATE_OR_AMOUNT.fullmatch(written) or _CURRENCY.match(text, digits.end()):
                continue
            announced = bool(_ANNOUNCED.search(text, max(0, start - _LOOK_BACK), start))
            for low, high in self._numbers_in(written, announced):
                yield start + low, start + high

    def _numbers_in(self, written: str, announced: bool) -> Iterator[Span]:
        if written.isdecimal() and not announced and int(written[0]):
            if _is_mobile(written, self._main):
                yield 0, len(written)
            return
        is_amount_like = _IN_THOUSANDS.fullmatch(written) and not announced
        for low, high in _matches(written, self._own if is_amount_like else self._all):
            if self._is_number(written[low:high], announced):
                yield low, high

    def _is_number(self, found: str, announced: bool) -> bool:
        """Whether digits that have the length of a phone number are written like one."""
        digits = sum(map(str.isdecimal, found))
        if digits < 7 or _DATE_OR_AMOUNT.fullmatch(found):
            return False
        if announced:
            # "Phone sales 12 345 678" is an amount.
            return digits >= _FEWEST_NATIONAL_DIGITS or not _IN_THOUSANDS.fullmatch(found)
        if found[0] == "+" or _NORTH_AMERICAN.fullmatch(found):
            return True
        is_long = digits >= _FEWEST_NATIONAL_DIGITS
        if found[0] == "(" or int(found[0]) == 0:
            return is_long
        if found.isdecimal() or (_IN_THOUSANDS.fullmatch(found) and "." in found):
            return False
        regions = self._all if is_long and not _IN_THOUSANDS.fullmatch(found) else self._own
        return (0, len(found)) in _matches(
            found, regions if is_long else self._main, Leniency.EXACT_GROUPING
        )


@lru_cache(maxsize=4096)
def _matches(text: str, regions: tuple[str, ...], leniency: int = Leniency.POSSIBLE) -> list[Span]:
    """Where the text has a number of any of the regions."""
    spans: set[Span] = set()
    for region in regions:
        spans.update((m.start, m.end) for m in PhoneNumberMatcher(text, region, leniency))
        if (0, len(text)) in spans:
            return [(0, len(text))]
    return sorted(spans)


def _is_mobile(digits: str, regions: tuple[str, ...]) -> bool:
    """Whether bare digits are a valid mobile number. Fixed lines would match too many amounts."""
    return any(
        phonenumbers.number_type(match.number) == PhoneNumberType.MOBILE
        for region in regions
        for match in PhoneNumberMatcher(digits, region)
    )


def _languages_of(study: Study) -> set[str]:
    """The report's language, and each level of a factor that is a language's code or name."""
    names = Locale("en").languages
    codes = {name.lower(): code for code, name in names.items()}
    levels = (level.id for levels in study.factors.values() for level in levels)
    tags = (codes.get(t.lower(), t).replace("-", "_") for t in (study.report.language, *levels))
    return {tag for tag in tags if tag.partition("_")[0] in names}


def _main_region(language: str) -> str | None:
    base, _, region = language.partition("_")
    with suppress(KeyError):
        for found in (region.upper(), get_global("likely_subtags")[base].rpartition("_")[2]):
            if found in phonenumbers.SUPPORTED_REGIONS:
                return str(found)
    return None


def _regions_speaking(language: str) -> Iterator[str]:
    for region, spoken in get_global("territory_languages").items():
        facts = spoken.get(language.partition("_")[0], {})
        is_common = facts.get("population_percent", 0) >= _LEAST_PERCENT_OF_SPEAKERS
        if is_common and facts["official_status"] and region in phonenumbers.SUPPORTED_REGIONS:
            yield region
