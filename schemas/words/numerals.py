"""Finds the numbers in a text. Each is read whole, with sign and size, or not at all."""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from . import EDGE, LETTER, Words, all_words
from .plain import lower, plain

_CURRENCY = r"(?:[a-z]{0,2}\$|[€£¥₹]|\b(?:usd|eur|gbp|chf))"
_DIGITS = re.compile(
    r"""(?:(?P<units>\d{1,9})\ (?:and\ )?)?(?P<over>\d{1,30})\ ?/\ ?(?P<under>\d{1,30})(?![.,]?\d)
      | (?P<digits>\d{1,3}(?:[ ']\d{3}(?!\d)){1,9}(?:[.,]\d{1,30})?|\.?\d++(?:[.,]\d++)*+)
        (?:(?:e|\ ?[×x*]\ ?10\^(?P<bracket>\()?)(?P<power>[+-]?\d{1,3})(?!\d)(?(bracket)\)))?""",
    re.VERBOSE,
)
_GROUPED = r"\d{{1,3}}(?:{0}\d{{3}})+|\d{{1,2}}(?:{0}\d\d)+{0}\d{{3}}"
_SIGN = re.compile(
    rf"(?:(?<![\w)%])(?P<sign>[-+])(?P<gap> ?))?(?P<money>{_CURRENCY} ?)?(?P<late>(?<=[$€£¥₹])-)?\Z"
)
_SHORT_SIZE = re.compile(rf"(?P<gap> ?)(?P<size>k|mm|mn|m|bn|b|tn|t){EDGE}")
_SHORT_SIZES = {"k": 3, "m": 6, "mm": 6, "mn": 6, "b": 9, "bn": 9, "t": 12, "tn": 12}
# Most European languages build their words for large sizes on these stems.
_UNKNOWN_SIZE = re.compile(r" ?(?:m|b|tr|quadr)il+[ijyh]+[aáoóõö]")
_ATTACHED_WORD = re.compile(rf"{LETTER}+")
_FORMULA_BEFORE = re.compile(
    r"(?:[\w)}] ?[-+×*/÷^]|[\^_√±{/]|\d:|\d x|\\[a-z]+|[a-z]\(|[^\W\d]-) ?\(?\Z"
)
_FORMULA_AFTER = re.compile(
    r" ?(?:[+×*÷^√π±\\]|[-/x] ?[\d($]|/ ?[xynπ\\√]\b|[xyni]\b(?!'| [a-z]{2}))"
    r"|:\d|![/×+\w]|\(\w|-[xyn]\b|\}"
)
_BOUND_SIGN = re.compile(r"(?:[<>≤≥≠]=?|!=) ?\Z")
_LOOK_BACK = 40
_MOST_DIGITS = 100
_MOST_PARTS = 12


class Number(NamedTuple):
    # None if it is no answer by itself: it is part of a formula, a bound, a date or a name.
    value: Fraction | None
    start: int
    end: int
    is_percentage: bool = False
    in_words: bool = False


class _Part(NamedTuple):
    value: Fraction | None
    end: int


def numbers_in(cased: str, words: Words, question: str = "") -> Iterator[Number]:
    """Yields the numbers of a plain text in order.

    A size that the question asks for, as in "how many million", is the unit and multiplies nothing.
    """
    text, end = lower(cased), 0
    units = _sizes_asked_for(question, words)
    for found in _starts(words).finditer(text):
        if found.start() >= end and (whole := _with_sizes(text, found.start(), words, units)):
            number = _in_context(cased, text, found.start(), whole, words)
            end = number.end
            yield number


def number_in(text: str) -> Fraction | None:
    """Returns the one number of a key or a typed answer; None if it has none, or several."""
    found = list(numbers_in(plain(text).text, all_words()))
    values = {number.value for number in [n for n in found if not n.in_words] or found}
    return values.pop() if len(values) == 1 else None


def numeral(number: Fraction) -> str:
    """Returns its shortest decimal form, or a fraction if it has none."""
    decimal = Decimal(number.numerator) / number.denominator
    return f"{decimal.normalize():f}" if Fraction(decimal) == number else str(number)


@cache
def _starts(words: Words) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w.])\.\d|\d++|{EDGE}{words.number_word.pattern}")


def _sizes_asked_for(question: str, words: Words) -> set[int]:
    named = (
        (found[0], question[max(0, found.start() - 2) : found.start()])
        for found in _starts(words).finditer(question)
    )
    return {
        words.sizes[word]
        for word, before in named
        if word in words.sizes and re.fullmatch(r"[nys] |多少|.几", before)
    }


def _with_sizes(text: str, start: int, words: Words, units: set[int]) -> _Part | None:
    """Reads a run such as `1.2 million`, `two hundred and five` or `3万5千`."""
    terms: list[Fraction] = []
    end, room = start, None
    for _ in range(_MOST_PARTS):
        joint = re.compile(r"(?: and | |-)?").match(text, end) if terms else None
        at = joint.end() if joint else end
        word = words.number_word.match(text, at)
        if word and (size := words.sizes.get(word[0])):
            if size in units or (joint and "and" in joint[0]):
                break
            if not terms and size > 10 and not re.search(r"\ba \Z", text[max(0, at - 3) : at]):
                return _Part(None, word.end())
            # `two hundred` and `five` are multiplied together, but not a million before them.
            count = sum(term < size for term in terms) or 1
            terms[-count:] = [sum(terms[-count:] or [Fraction(1)], Fraction(0)) * size]
            end, room = word.end(), size
            continue
        part = (
            _Part(Fraction(words.numbers[word[0]]), word.end())
            if word
            else _digits(text, at, words)
        )
        if not terms and (not part or part.value is None):
            return part
        if not part or part.value is None or (terms and not (room and part.value < room)):
            break
        terms.append(part.value)
        end, room = part.end, 10 if word and part.value >= 20 else None
    return _Part(sum(terms, Fraction(0)), end) if terms else None


def _digits(text: str, start: int, words: Words) -> _Part | None:
    if not (found := _DIGITS.match(text, start)):
        return None
    if found["over"]:
        under = int(found["under"])
        value = int(found["units"] or 0) + Fraction(int(found["over"]), under) if under else None
        return _Part(value, found.end())
    value = _decimal(re.sub("[ ']", "", found["digits"]), words)
    return _Part(value and value * Fraction(10) ** int(found["power"] or 0), found.end())


def _decimal(digits: str, words: Words) -> Fraction | None:
    """Reads digits with points and commas. Only `1,200` and `1.200` depend on the language."""
    separators = re.findall("[.,]", digits)
    if len(digits) > _MOST_DIGITS:
        return None
    if not separators:
        return Fraction(digits)
    last = separators[-1]
    whole, _, decimals = digits.rpartition(last)
    is_grouped = digits[0] != "0" and re.fullmatch(_GROUPED.format(re.escape(last)), digits)
    if is_grouped and (len(separators) > 1 or last == words.thousands):
        return Fraction(digits.replace(last, ""))
    if is_grouped and last != words.decimal:
        return None
    other = "," if last == "." else "."
    if re.fullmatch(rf"\d*|{_GROUPED.format(re.escape(other))}", whole):
        return Fraction(f"0{whole.replace(other, '')}.{decimals}")
    return None


def _in_context(cased: str, text: str, first: int, whole: _Part, words: Words) -> Number:
    """Adds the sign and the short size, and drops the value if the number does not stand alone."""
    value, end = whole
    in_words = not (text[first].isdigit() or text[first] == ".")
    prefix = _SIGN.search(text, max(0, first - 8), first)
    assert prefix  # every part of the pattern is optional
    start = prefix.start()
    before = text[max(0, start - _LOOK_BACK) : start]
    factor: int | None = -1 if prefix["sign"] == "-" or prefix["late"] else 1
    if prefix["gap"] and not re.search(r"[:=] ?\Z|\bis \Z", before):
        factor = None  # a bullet, or a subtraction
    elif minus := _ending(words["minus"], before):
        start, before = start - len(before) + minus.start(), before[: minus.start()]
        factor = None if re.search(r"\d \Z", before) else -1
    if factor and (short := _SHORT_SIZE.match(text, end)):
        size = _short_size(short, cased, bool(prefix["money"]))
        factor, end = size and factor * size, end if size == 1 else short.end()
    percent = words["percent"].match(text, end + text.startswith(" ", end))
    end = percent.end() if percent else end
    if value is None or factor is None or not _stands_alone(before, cased, text, end, words):
        return Number(None, start, end, in_words=in_words)
    return Number(value * factor, start, end, bool(percent), in_words)


def _short_size(short: re.Match[str], cased: str, is_money: bool) -> int | None:
    """Returns what `k` or `M` multiplies by: 1 if it is a unit, and None if it could be either."""
    written = cased[short.start("size") : short.end()]
    if is_money or short["size"] in ("bn", "mn") or (written == "k" and not short["gap"]):
        return int(10 ** _SHORT_SIZES[short["size"]])
    return None if written in ("K", "M", "B", "b") and not short["gap"] else 1


def _stands_alone(before: str, cased: str, text: str, end: int, words: Words) -> bool:
    next_word = end + text.startswith(" ", end)
    attached = _ATTACHED_WORD.match(text, end)
    return not (
        re.search(rf"(?:{LETTER}|[\d^]\.)\Z", before[-2:])
        or _FORMULA_BEFORE.search(before[-12:])
        or _BOUND_SIGN.search(before[-3:])
        or any(_ending(words[k], before) for k in ("bounds", "functions", "not_quantities"))
        or (
            (joint := _ending(words["operators"], before))
            and re.search(r"\d\W*\Z", before[: joint.start()])
        )
        or (attached and not words["units"].fullmatch(attached[0]))
        or _FORMULA_AFTER.match(cased, end)
        or (_UNKNOWN_SIZE.match(text, end) and not words.number_word.match(text, next_word))
        or words["modifiers"].match(text, next_word + text.startswith("-", end))
        or words["bounds_after"].match(text, next_word)
        or (
            (joint := words["operators"].match(text, next_word))
            and re.match(r" \W?\d", text[joint.end() : joint.end() + 3])
        )
    )


def _ending(phrases: re.Pattern[str], text: str) -> re.Match[str] | None:
    """Finds a phrase at the end of a short text."""
    return next((one for one in phrases.finditer(text) if not text[one.end() :].strip(" (")), None)
