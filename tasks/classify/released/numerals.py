"""Reads the one number in a short text, exactly: `$1,200.00` and `1200 dollars` are 1200."""

import re
import unicodedata
from decimal import Decimal
from fractions import Fraction

_FRACTION = re.compile(r"\\[dt]?frac\s*\{([^{}]*)\}\s*\{([^{}]*)\}")
_WHOLE = r"\d{1,3}(?P<gap>[, '’])\d{3}(?:(?P=gap)\d{3})*(?!\d)|\d{1,2}(?:,\d\d)+,\d{3}(?!\d)"
_NUMBER = re.compile(
    rf"""(?<![a-z\d^.,])(?P<minus>(?<![\w)])-\ ?\\?[$€£¥₹]?)?(?:
        (?:(?P<units>\d+)\ )?(?P<over>\d+)\ ?/\ ?(?P<under>\d+)(?![.,]?\d)
      | (?P<continental>\d{{1,3}}(?:\.\d{{3}})+,\d+|\d{{1,3}}(?:\.\d{{3}}){{2,}}|0,\d+)
      | (?P<point>(?:{_WHOLE})(?:\.\d+)?)
      | (?P<comma>\d+,\d+)
      | (?P<bare>(?:\d+(?:\.\d+)?|\.\d+)(?:e[+-]?\d{{1,3}}\b)?)
    )(?P<runs_on>[.,]\d)?(?:\ (?P<times>thousand|million|billion)\b)?""",
    re.VERBOSE,
)
_TIMES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}
_WORDS = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    *("nineteen", "twenty"),
)
# With any of these, the number that stands there is not the answer.
_QUALIFIED = re.compile(
    r"(?:\b(?:not|than|over|under)|n't|[<>≠√]|sqrt)\W{0,3}\d|\d ?(?:\^|\\?pi\b|π)"
)
_LONGEST = 2000


def spelled_out(text: str) -> str:
    """With fractions, powers and products in a form that survives the removal of markup."""
    text = _FRACTION.sub(r" \1/\2", text).replace("{,}", ",").replace(r"\,", " ").replace(r"\!", "")
    text = re.sub(r"(?<=\d)\*+(?=\d)", " × ", re.sub(r"(?=[¼-¾⅐-⅞])", " ", text))
    return re.sub(r"[⁰¹²³⁴-⁹]+", r"^\g<0>", text)


def number_in(text: str) -> Fraction | None:
    """None if it holds no number, or two that differ."""
    words = unicodedata.normalize("NFKC", spelled_out(text[: _LONGEST + 1])).lower()
    words = "".join(str(unicodedata.decimal(c, c)) for c in " ".join(words.split()))
    words = words.translate(str.maketrans("−–⁄٫٬", "--/.,"))
    if words.strip(" .") in _WORDS:
        return Fraction(_WORDS.index(words.strip(" .")))
    if len(text) > _LONGEST or _QUALIFIED.search(words):
        return None
    try:
        found = set(map(_value, _NUMBER.finditer(words)))
    except ZeroDivisionError:
        return None
    return found.pop() if len(found) == 1 else None


def numeral(number: Fraction) -> str:
    """Its shortest decimal form, or a fraction where it has none."""
    decimal = Decimal(number.numerator) / number.denominator
    return f"{decimal.normalize():f}" if Fraction(decimal) == number else str(number)


def _value(found: re.Match[str]) -> Fraction | None:
    if found["runs_on"]:  # a list or a date
        return None
    if found["over"]:
        size = int(found["units"] or 0) + Fraction(int(found["over"]), int(found["under"]))
    elif text := found["continental"] or found["comma"]:
        size = Fraction(text.replace(".", "").replace(",", "."))
    else:
        size = Fraction(re.sub(r"[, '’]", "", found["point"] or found["bare"]))
    return size * _TIMES.get(found["times"], 1) * (-1 if found["minus"] else 1)
