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
from phonenumbers import Leniency, NumberParseException, PhoneNumber, PhoneNumberMatcher

from ....schemas.study import Study
from .personal_data import CLOSES, OPENS, Span

# A reply may give a number of these countries in any study.
_COMMON_REGIONS = (
    *("US", "GB", "DE", "FR", "ES", "IT", "NL", "PL", "RU", "TR", "BR", "MX", "AU"),
    *("CN", "JP", "KR", "IN", "ID", "EG", "NG"),
)
_LEAST_PERCENT_OF_SPEAKERS = 40
_GAP = "[-‐‑‒–./ \u00a0\u202f]"
_CANDIDATE = re.compile(
    rf"""(?-x:{OPENS})(?=(?:\D{{0,3}}\d){{7}})
    (?:\+?\d{{1,4}}{_GAP}?(?=\())?      # a country's code
    (?:\(\+?\d{{1,5}}\)\ ?{_GAP}?|0\d{{1,4}}\ [-/]\ |\+)?  # an area's code
    \d+(?:{_GAP}\d+)*{CLOSES}""",
    re.VERBOSE,
)
_ANNOUNCED = re.compile(
    r"(?:\b(?:tel|t[eé]l[eé](?:ph|f)\w+|phone|mobile?|móvil|cell|celular|cellulare|handy\w*|fax"
    r"|whatsapp|call|dial|ring|reach\w*[^\d\n]{1,24} (?:at|on)|contact\w*"
    r"|rufnummer|anruf\w*|erreich\w+|ll[aá]m\w+|ligu\w+"
    r"|appel\w+|joindre|chiam\w+|bel|(?:my|his|her|mi|su|meu|mon|mio|meine) n[uú]m\w+"
    r"|тел|телефон\w*|\w*звони\w*)\b"
    r"|هاتف|جوال|اتصل|फ़?ोन|मोबाइल|手机|手機|电话|電話|携帯|전화|휴대폰)[^\d\n$€£§]{0,24}$",
    re.IGNORECASE,
)
_LOOK_BACK = 60
# In a list of phone numbers, each announces the next.
_LONGEST_JOINT = 6
_YEAR = r"(?:19|20)\d\d"
_DATE_OR_AMOUNT = re.compile(
    rf"""\d\d?[-/.]\d\d?[-/.]{_YEAR}\b.* | {_YEAR}[-/.]\d\d?[-/.]\d\d?\b.* | \d\d/{_YEAR}\b.*
    | {_YEAR}(?:\W+{_YEAR})+            # years
    | \d\d?\.\d\d\W+\d\d?\.\d\d         # hours
    | [1-9]\d*00\W+\d+00                # a range of round numbers
    | \+?[1-9](?:\d*00000|\d{{0,2}}(?:\W\d{{3}})*\W000)
    | (?:\+\d+|0|[1-9]\d*)\.\d+         # a decimal
    | \+?\d(?:\W+\d){{3,}}              # a list of scores
    | 0\W.* | [01\W]+                   # a list from zero, or binary digits
    | (?![+(])(?:(?:.*\s)?\d+\.\d+\s.*|.*\s\d+\.\d+)  # a list with decimals
    | \+\d{{1,3}}(?:\W\d{{3}}){{2}}     # a rise
    | \d{{5}}\W\d{{4}}                  # a ZIP code""",
    re.VERBOSE,
)
_IN_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:\W\d{3})+")
_NORTH_AMERICAN = re.compile(r"(?:1\W)?\d{3}\W\d{3}\W\d{4}")
_CURRENCY = re.compile(r"\s?(?:[$€£¥₹%]|USD|EUR|GBP|CHF|JPY|CNY|INR|BRL|(?i:euro|d[oó]l+ar|peso))")
_FEWEST_DIGITS, _FEWEST_NATIONAL_DIGITS, _MOST_DIGITS = 7, 9, 17


class PhoneFinder:
    def __init__(self, study: Study) -> None:
        languages = _languages_of(study)
        self._main = tuple(sorted(filter(None, map(_main_region, languages))))
        spoken = {region for language in languages for region in _regions_speaking(language)}
        self._own = (*self._main, *sorted(spoken - {*self._main}))
        self._all = tuple(dict.fromkeys((*self._own, *_COMMON_REGIONS)))
        # Sessions and wire bodies repeat the same numbers.
        self._is_number = lru_cache(maxsize=4096)(self._look_up)

    def spans(self, text: str) -> Iterator[Span]:
        next_in_list = -1
        for candidate in _CANDIDATE.finditer(text):
            start, written = candidate.start(), candidate[0]
            if _CURRENCY.match(text, candidate.end()):
                continue
            announced = start <= next_in_list or bool(
                _ANNOUNCED.search(text, max(0, start - _LOOK_BACK), start)
            )
            for low, high in self._numbers_in(written, announced):
                next_in_list = start + high + _LONGEST_JOINT
                yield start + low, start + high

    def _numbers_in(self, written: str, announced: bool) -> Iterator[Span]:
        """Finds phone numbers in a candidate: all of it, its start, or its words one by one."""
        words = [word.span() for word in re.finditer(r"\S+", written)]
        ends = [end for _, end in words[:_MOST_DIGITS]]
        is_marked = (announced or written[0] in "+(") and not _DATE_OR_AMOUNT.fullmatch(written)
        tried = reversed(ends) if is_marked else [len(written)]
        if end := next((end for end in tried if self._is_number(written[:end], announced)), 0):
            yield 0, end
        yield from (
            (low, high)
            for low, high in words
            if low >= end and self._is_number(written[low:high], False)
        )

    def _look_up(self, found: str, announced: bool) -> bool:
        digits = sum(map(str.isdecimal, found))
        if not _FEWEST_DIGITS <= digits <= _MOST_DIGITS or _DATE_OR_AMOUNT.fullmatch(found):
            return False
        is_long, in_thousands = digits >= _FEWEST_NATIONAL_DIGITS, _IN_THOUSANDS.fullmatch(found)
        if (
            found[0] == "+"
            or _NORTH_AMERICAN.fullmatch(found)
            or (is_long and ("(" in found or int(found[0]) == 0))
            or (announced and (is_long or not in_thousands))
        ):
            return any(map(phonenumbers.is_possible_number, _readings(found, self._all)))
        if found.isdecimal():
            # Fixed lines would match too many amounts.
            types = map(phonenumbers.number_type, _readings(found, self._main))
            return phonenumbers.PhoneNumberType.MOBILE in types
        if in_thousands and "." in found:
            return False
        regions = self._main if not is_long else self._own if in_thousands else self._all
        return any(
            match.raw_string == found
            for region in regions
            for match in PhoneNumberMatcher(found, region, Leniency.EXACT_GROUPING, max_tries=1)
        )


def _readings(written: str, regions: tuple[str, ...]) -> Iterator[PhoneNumber]:
    for region in regions:
        with suppress(NumberParseException):
            yield phonenumbers.parse(written, region)


def _languages_of(study: Study) -> set[str]:
    """Finds the report's language, and each factor level that is a language's code or name."""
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
