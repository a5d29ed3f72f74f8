"""Numbers, dates and lists as the reader's locale writes them. A missing figure is a dash."""

import json
import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from typing import Any, Literal

from babel.dates import format_date
from babel.lists import format_list
from babel.numbers import format_decimal, format_percent

from .language import PageLanguage, _, language, ngettext, whole_number

NONE = "—"
MINUS = "−"
WORD_JOINER = "\u2060"
_SMALL = ("One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten")
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u2060\u2066-\u2069]")
_WORDS = {str(amount): word for amount, word in enumerate(_SMALL, 1)}


def number(value: float | None, digits: int = 1) -> str:
    """Halves round away from zero, whatever the last bits of a sum of floats were."""
    return _number(value, digits, False, False, language())


def whole(value: float | None) -> str:
    return number(value, 0)


def signed(value: float | None, digits: int = 1) -> str:
    return _number(value, digits, True, False, language())


def brief(value: float | None, digits: int = 2, plus: bool = False) -> str:
    """Without trailing zeros."""
    return _number(value, digits, plus, True, language())


def point(value: float | None, lowest: int = -1) -> str:
    """A place on a scale that starts at `lowest`. Only a scale with negative points has signs."""
    return brief(value, 1, lowest < 0)


def count(value: int | None) -> str:
    return NONE if value is None else whole_number(value, language())


def percent(rate: float | None) -> str:
    """0% and 100% are kept for none and all."""
    if rate is None:
        return NONE
    hundredths = int(_rounded(rate * 100, 0))
    if hundredths == 0 and rate > 0:
        return _left_to_right(f"<{_percent(1, language())}")
    if hundredths == 100 and rate < 1:
        return _left_to_right(f">{_percent(99, language())}")
    return _percent(hundredths, language())


def points(difference: float | None) -> str:
    """A difference of two rates, in percentage points."""
    return signed(None if difference is None else 100 * difference, 0)


def fraction(part: int, total: int) -> str:
    return _left_to_right(f"{count(part)}/{count(total)}")


def arrow() -> str:
    """Points the way that the language is read."""
    return "←" if language().direction == "rtl" else "→"


def from_to(before: str, after: str) -> str:
    # Two isolated names give the phrase no direction, and the arrow would then point backwards.
    mark = "\u200f" * (language().direction == "rtl")
    return f"{mark}{isolated(before)} {arrow()} {isolated(after)}"


def span(low: Any, high: Any, show: Callable[[Any], str] = signed) -> str:
    if low is None or high is None:
        return NONE
    return _("{low} to {high}", low=show(low), high=show(high))


def dollars(usd: float | None) -> str:
    if usd is None:
        return NONE
    amount = _("${amount}", amount=number(0.01 if 0 < usd < 0.005 else usd, 2))
    return _("under {amount}", amount=amount) if 0 < usd < 0.005 else amount


def spelled(phrase: str) -> str:
    """For the start of an English sentence: `3 models` becomes `Three models`."""
    amount, space, rest = phrase.partition(" ")
    return _WORDS.get(amount, amount) + space + rest if language().is_english else phrase


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def quoted(name: str) -> str:
    return _("“{text}”", text=isolated(name))


def listing(
    names: Iterable[str], most: int = 6, style: Literal["standard", "or"] = "standard"
) -> str:
    """Returns `a, b and c`, or past `most` names `a, b and 9 others`. `or` gives `a or b`.

    If a name could be taken for two, as "Law and Justice" could, all are put in quotation marks.
    """
    given = list(names)
    conjunction = format_list(["", ""], style, language().locale)
    joints = (conjunction, " and ", " & ", ", ", _(", "))
    is_unclear = len(given) > 1 and any(joint in name for name in given for joint in joints)
    shown = list(map(quoted if is_unclear else isolated, given))
    if len(shown) > most:
        shown[most - 1 :] = [ngettext("{count} other", "{count} others", len(shown) - most + 1)]
    return format_list(shown, style, language().locale)


def commas(parts: Iterable[str | None]) -> str:
    return _(", ").join(filter(None, parts))


def sentences(*parts: str | None) -> str:
    return " ".join(filter(None, parts))


def day(moment: datetime) -> str:
    return format_date(moment.astimezone(UTC).date(), "long", language().locale)


def minute(moment: datetime) -> str:
    time = f"{moment.astimezone(UTC):%H:%M}"
    return _("{day}, {time} UTC", day=day(moment), time=time)


def period(first: datetime, last: datetime, show: Callable[[datetime], str] = day) -> str:
    return show(first) if show(first) == show(last) else span(first, last, show)


def settings(as_json: str) -> str:
    stated = json.loads(as_json).items()
    return ", ".join(
        f"{name} {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
        for name, value in stated
    )


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def isolated(name: str) -> str:
    """Keeps a name's own direction of writing inside a sentence that runs from right to left."""
    return f"\u2068{name}\u2069" if language().direction == "rtl" else name


def without_direction_marks(text: str) -> str:
    return _DIRECTION_MARKS.sub("", text)


def _left_to_right(figure: str) -> str:
    return f"\u2066{figure}\u2069" if language().direction == "rtl" else figure


def _rounded(value: float, digits: int) -> Decimal:
    return Decimal(f"{value:.9f}").quantize(Decimal(1).scaleb(-digits), ROUND_HALF_UP)


@lru_cache(maxsize=8192)
def _number(value: float | None, digits: int, plus: bool, trimmed: bool, into: PageLanguage) -> str:
    if value is None:
        return NONE
    rounded = _rounded(value, digits)
    grouped = into.locale.decimal_formats[None].pattern.partition(".")[0]
    pattern = f"{grouped}.{('#' if trimmed else '0') * digits}" if digits else grouped
    text = format_decimal(abs(rounded), pattern, into.locale)
    sign = MINUS if rounded < 0 else "+" * (plus and rounded > 0)
    return _left_to_right(sign + text) if sign else text


@lru_cache(maxsize=1024)
def _percent(hundredths: int, into: PageLanguage) -> str:
    text = format_percent(Decimal(hundredths) / 100, locale=into.locale)
    return _left_to_right(text.replace("\u200e", "").replace("-", MINUS))
