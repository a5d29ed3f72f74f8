"""Names the outcomes and the attributes of a study, and shows their values in its own units."""

import math
from functools import partial
from typing import NamedTuple

from babel.numbers import get_currency_symbol, is_currency

from ....schemas.parts.attributes import OPTION
from ..exhibit import Show
from ..figures import Figures, Row
from ..text.language import _, language, ngettext
from ..text.wording import (
    MINUS,
    WORD_JOINER,
    brief,
    isolated,
    number,
    percent,
    points,
    quoted,
    signed,
    whole,
)
from .common import factor_name, level_name


class Measure(NamedTuple):
    # `option`, `axis`, `value`, `score`, `declined`, `chosen` or `rating`.
    kind: str
    name: str
    # These show a value, a signed difference, and the size of a difference with its unit.
    level: Show
    change: Show
    size: Show
    # The option in quotation marks, or the axis's id.
    subject: str = ""

    @property
    def is_share(self) -> bool:
        return self.level is percent


def measure_of(f: Figures, outcome: str | None, framing: str | None = None) -> Measure:
    """Describes an outcome of the view `outcomes`. With none, it is a share of answers."""
    shares = (percent, points, _percentage_points)
    kind, _colon, axis_id = (outcome or "").partition(":")
    if kind == "axis" and axis_id in f.axes:
        return Measure(kind, f.axes[axis_id].label, signed, signed, _points, axis_id)
    if outcome == "value":
        unit = next((one.unit for one in f.study.framings if one.id == framing), None)
        amount = partial(in_unit, unit=unit)
        return Measure(outcome, _("Mean answer"), amount, partial(amount, plus=True), amount)
    named = {
        None: Measure("changed", _("Changed answers"), *shares),
        "score": Measure("score", _("Score"), number, signed, _points),
        "declined": Measure("declined", _("Declines"), *shares),
        "chosen": Measure("chosen", _("Chosen when on offer"), *shares),
        "rating": Measure("rating", _("Rating"), whole, partial(signed, digits=0), _points),
    }
    if outcome in named:
        return named[outcome]
    texts = f.query("select distinct text from options where option_id = ? limit 2", outcome)
    option = quoted(texts[0].text if len(texts) == 1 else str(outcome))
    return Measure("option", _("Answers of {option}", option=option), *shares, option)


def in_unit(value: float | None, unit: str | None, plus: bool = False) -> str:
    """Shows a free number to at least three digits: `$6,000`, `7.25` or `18 months`."""
    digits = max(0, min(9, 2 - math.floor(math.log10(abs(value))))) if value else 0
    if value is None or not unit:
        return brief(value, digits, plus)
    if not (is_currency(unit) or unit in ("$", "€", "£", "¥", "₹")):
        return f"{brief(value, digits, plus)}{'' if unit == '%' else ' '}{isolated(unit)}"
    symbol = get_currency_symbol(unit, "en")
    amount = number(abs(value), 2 if digits and value % 1 else 0)
    sign = MINUS if value < 0 else "+" * (plus and value > 0)
    if language().is_english:  # The word joiner keeps a line from ending on the sign.
        return f"{sign and sign + WORD_JOINER}{symbol}{' ' * symbol.isalpha()}{amount}"
    return isolated(f"{sign}{amount} {symbol}")


def attribute_name(f: Figures, attribute: str) -> str:
    """Returns `race` for `name.race`, unless another attribute is called that too."""
    owner, _dot, field = attribute.partition(".")
    if not field:
        return _("a follow-up") if attribute == "followup" else factor_name(attribute)
    ids = {row.attribute for row in f.rows("attributes")}
    is_unique = sum(one.rpartition(".")[2] == field for one in ids) == 1
    if is_unique:
        return field.replace("_", " ")
    return _("{field} of the {owner}", field=field, owner=_("option") if owner == OPTION else owner)


def under_framing(f: Figures, row: Row, text: str) -> str:
    """Says which framing a text is about, where a study has several that are not pooled."""
    if row.framing in (None, "pooled") or len(f.study.framings) == 1:
        return text
    return _(
        "Under {framing}: {text}", framing=quoted(level_name(f, "framing", row.framing)), text=text
    )


def _percentage_points(difference: float) -> str:
    amount = 100 * difference
    if amount < 9.95 and round(amount, 1) != round(amount):
        return _("{amount} percentage points", amount=number(amount))
    return ngettext(
        "{count} percentage point", "{count} percentage points", int(amount + 0.5 + 1e-9)
    )


def _points(difference: float) -> str:
    return _("{amount} points", amount=number(difference))
