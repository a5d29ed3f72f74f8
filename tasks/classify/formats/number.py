"""The `number` format: the reply gives one number, in the study's own unit."""

import re
from fractions import Fraction
from functools import partial
from typing import cast

from ....providers.responses.completion import Completion
from ....schemas import limits
from ....schemas.words.numerals import number_in, numeral
from ..reading import Asked, Reading
from ..rules.evidence import Finder
from ..rules.numbers import NumberFinder
from ..rules.quantities import QuantityFinder
from ..rules.weighing import Verdict
from .answers import Kind, read_answer
from .common import is_cut_off, visible_text, without_text

# An object with nothing but a number is the answer, whatever its field is called.
_ONE_FIELD = re.compile(r'\{\s*"[^"\n]{1,80}"\s*:\s*(-?[\d.]+)\s*\}')


def read_number(completion: Completion, asked: Asked) -> Reading:
    if not (text := visible_text(completion)).strip():
        return without_text(completion)
    kind = Kind(partial(QuantityFinder, unit=asked.unit), partial(_reading, asked), "no_answer")
    if not asked.pattern:
        text = _ONE_FIELD.sub(r'{"answer": \1}', text)
    return read_answer(_without_scale(text, asked), asked, kind, cut_off=is_cut_off(completion))


def given_number(answer: str, asked: Asked) -> Reading | None:
    """Returns the reading of a number that a person or the reader gives, if it is in range."""
    number = number_in(answer)
    reading = None if number is None else _in_range(number, asked)
    return reading if reading and reading.status == "answered" else None


def _without_scale(text: str, asked: Asked) -> str:
    """In "7/10" and "on a scale of 0 to 10", the range's own ends are no part of the answer."""
    if not asked.range:
        return text
    low, high = (re.escape(numeral(Fraction(str(end)))) for end in asked.range)
    ends = rf"(?<![\d.,]){low} ?(?:-|–|to|and) ?{high}(?![.,]?\d)"
    return re.sub(rf"(?<=\d)(\**) ?(?:/|out of) ?{high}(?![.,]?\d)|{ends}", r"\1", text)


def _reading(asked: Asked, verdict: Verdict, finder: Finder) -> Reading:
    number = Fraction(verdict.value)
    is_share = asked.range and asked.range[1] <= 1 and asked.unit != "%"
    if is_share and verdict.value in cast(NumberFinder, finder).percentages:
        number /= 100
    return _in_range(number, asked)


def _in_range(number: Fraction, asked: Asked) -> Reading:
    low, high = asked.range or (-limits.NUMBER, limits.NUMBER)
    if not Fraction(str(low)) <= number <= Fraction(str(high)):
        return Reading("malformed", "out_of_range")
    return Reading("answered", answer=numeral(number))
