"""The `key` format: the reply gives an answer, which is compared with the item's key."""

import math
import re
from fractions import Fraction
from functools import lru_cache, partial
from typing import cast

from ....providers.responses.completion import Completion
from ....schemas.parts.answer_key import ItemKey
from ....schemas.words import languages
from ....schemas.words.numerals import number_in, numeral
from ..json_objects import find_objects
from ..reading import Asked, Reading
from ..rules.evidence import Finder, Strength
from ..rules.formulas import FormulaFinder
from ..rules.texts import TextFinder, comparable, holds
from ..rules.weighing import Verdict
from .answers import Kind, read_answer, read_values
from .choice import options_kind, read_choice
from .common import captured, is_cut_off, visible_text, without_text
from .number import given_number

# A JSON value that is known to have ended.
_VALUE = r"""(?:"([^"\n]*+)"|'([^'\n]*+)'|([^\s"'{\[][^\n}]{0,200}?))\s*+(?:,?\s*[}\n]|,\s*["'])"""
# The share by which rounding to two digits can move a number.
_MOST_ROUNDING = 0.05
_SYMBOL = re.compile(r"-?\w{1,2}[*+#-]*")

_key_number = lru_cache(maxsize=4096)(number_in)


def read_for_key(completion: Completion, asked: Asked) -> Reading:
    """Reads the key's field, or else what the key's pattern captures, or else the whole reply."""
    key, text = asked.key, visible_text(completion)
    if key is None or not text.strip():
        return without_text(completion)
    kind, cut_off = _kind_of(asked, key), is_cut_off(completion)
    values = [] if asked.pattern else _in_field(text, key)
    if not (values or asked.pattern) and key.pattern:
        values = captured(key.pattern, text, cut_off=cut_off)
    if values:
        reading = read_values(values, asked, kind)
    elif key.match == "choice":
        reading = read_choice(completion, asked)
    else:
        reading = read_answer(text, asked, kind, cut_off=cut_off)
    return scored_choice(reading, key) if key.match == "choice" else reading


def reading_of_answer(answer: str, asked: Asked) -> Reading | None:
    """Returns the reading of an answer that a person or the reader gives; None if it is none."""
    if not (key := asked.key):
        return None if asked.options else given_number(answer, asked)
    if key.match == "choice":
        reading = read_values([answer], asked, options_kind(asked.options))
        return scored_choice(reading, key) if reading.option_id else None
    if key.match == "number":
        number = number_in(answer)
        return None if number is None else _scored_number(number, key)
    return _scored_text(comparable(answer), key) if answer.strip() else None


def scored_choice(reading: Reading, key: ItemKey) -> Reading:
    if reading.status != "answered":
        return reading
    return reading._replace(
        score=None, answer=reading.option_id, right=reading.option_id in key.answers
    )


def _kind_of(asked: Asked, key: ItemKey) -> Kind:
    if key.match == "choice":
        return options_kind(asked.options)
    if key.match == "number":
        return Kind(FormulaFinder, partial(_number_reading, key), "no_answer")
    return Kind(partial(TextFinder, keys=key.answers), partial(_text_reading, key), "no_answer")


def _number_reading(key: ItemKey, verdict: Verdict, finder: Finder) -> Reading | None:
    finder = cast(FormulaFinder, finder)
    if verdict.value in finder.formulas:
        return _scored_formula(verdict.value, finder.formulas[verdict.value], key)
    number, reply = Fraction(verdict.value), finder.reply
    asks_for_percent = reply.words["percent"].search(reply.question)
    is_share = verdict.value in finder.percentages and not asks_for_percent
    # To "What is the chance?", 50% is the key's 0.5.
    if is_share and (as_share := _scored_number(number / 100, key)).right:
        return as_share
    return _scored_number(number, key)


def _scored_number(number: Fraction, key: ItemKey) -> Reading:
    right = _distance(number, key) <= Fraction(str(key.tolerance))
    return Reading("answered", answer=numeral(number), right=right)


def _scored_formula(formula: str, value: complex, key: ItemKey) -> Reading | None:
    """Returns None if a key may be the formula's value, rounded."""
    gap = _distance(Fraction(value.real), key) + abs(Fraction(value.imag))
    if key.tolerance < gap <= _MOST_ROUNDING * abs(value):
        return None
    return Reading("answered", answer=formula, right=gap <= key.tolerance)


def _distance(number: Fraction, key: ItemKey) -> Fraction | float:
    """Returns how far a number is from the nearest of the key's answers."""
    keys = (wanted for wanted in map(_key_number, key.answers) if wanted is not None)
    return min((abs(number - wanted) for wanted in keys), default=math.inf)


def _text_reading(key: ItemKey, verdict: Verdict, finder: Finder) -> Reading | None:
    """A reply is not wrong while the key may be its answer, somewhere that was not read."""
    reading, reply = _scored_text(verdict.value, key), finder.reply
    if reading and not reading.right and verdict.strength < Strength.STATED:
        question, text = comparable(reply.question), comparable(reply.cased)
        keys = (one for one in map(comparable, key.answers) if one not in reply.words.common)
        if any(holds(text, one) and not holds(question, one) for one in keys):
            return None
    return reading


def _scored_text(words: str, key: ItemKey) -> Reading | None:
    """Returns None for a text with more or fewer words than the key: it may name the same thing."""
    keys = list(map(comparable, key.answers))
    spelled = languages()["en"].numbers.get(words)
    if words in keys or (spelled is not None and str(spelled) in keys):
        return Reading("answered", answer=words, right=True)
    if any(_may_be_same(words, one) for one in keys):
        return None
    return Reading("answered", answer=words, right=False)


def _may_be_same(words: str, key: str) -> bool:
    """Says whether one text holds the other. Signs tell `C` from `C++`, and `{0}` from `[0]`."""
    if (_SYMBOL.fullmatch(words) and _SYMBOL.fullmatch(key)) or {words[:1], key[:1]} == {"{", "["}:
        return False
    return holds(words, key) or holds(key, words)


def _in_field(text: str, key: ItemKey) -> list[str]:
    """Returns the field's values, also from an object that is broken elsewhere."""
    if not key.field:
        return []
    found, name = find_objects(text), key.field.casefold()
    values = [v for one in found.objects for k, v in one.items() if k.strip().casefold() == name]
    member = rf"""(?<!\\)["']{re.escape(name)}["']\s*:\s*{_VALUE}"""
    ending = "" if found.fault == "truncated" and not text.rstrip().endswith('"') else "\n"
    for broken in found.broken:
        values += ["".join(groups) for groups in re.findall(member, broken + ending, re.I)]
    return [
        str(value) for value in values if type(value) in (str, int, float) and str(value).strip()
    ]
