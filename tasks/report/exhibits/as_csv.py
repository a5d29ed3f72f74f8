"""A table, or a chart's figures, as CSV that a spreadsheet opens and a program reads."""

import csv
import io
import re
from collections.abc import Iterator

from babel.numbers import get_decimal_symbol, get_group_symbol

from ....schemas.text import load_json, spreadsheet_safe
from ..text.language import _, language
from ..text.wording import MINUS, NONE
from .reading import Cell, Exhibit, Source, without_direction_marks

_EMPTY = Cell("", [], 1, False, False, None, [])
_NUMBER = re.compile(r"[+-]?[0-9]+(\.[0-9]+)?%?")
# A spreadsheet would make a date of it.
_FRACTION = re.compile(r"([0-9][^/]*)/([0-9][^/]*)")


def as_csv(exhibit: Exhibit, source: Source) -> str:
    """The last columns give the title, source and date once, and any mark on every row."""
    rows = list(_rows(exhibit))
    columns = [
        column
        for at, heading in enumerate(exhibit.headings)
        for column in _columns(heading, [row[at] if at < len(row) else _EMPTY for row in rows])
    ]
    if source.marks:
        columns.append(
            [_("Warning"), *[", ".join(word for word, _why in source.marks)] * len(rows)]
        )
    about = {
        _("Title"): exhibit.title,
        _("Source"): f"{source.study}. {source.origin}",
        _("Date"): source.date,
    }
    columns += ([heading, text, *[""] * (len(rows) - 1)] for heading, text in about.items())
    # Without the byte-order mark Excel takes UTF-8 for the local code page.
    text = io.StringIO()
    csv.writer(text).writerows(map(_safe, row) for row in zip(*columns, strict=False))
    return "\ufeff" + text.getvalue()


def _rows(exhibit: Exhibit) -> Iterator[list[Cell]]:
    """A row that heads a group goes in front of each row of that group."""
    group = ""
    for first, *rest in exhibit.body:
        if not rest and first.columns > 1:
            group = f"{first.text}: "
            continue
        cells = (first._replace(text=group + first.text), *rest)
        yield [one for cell in cells for one in (cell, *[_EMPTY] * (cell.columns - 1))]


def _columns(heading: str, cells: list[Cell]) -> Iterator[list[str]]:
    """Small print, and each figure that a drawing shows, takes a column of its own."""
    drawn = [_figures(cell) for cell in cells]
    for name in dict.fromkeys(name for figures in drawn for name in figures):
        named = ": ".join(filter(None, [heading, name]))
        yield [named, *(figures.get(name, "") for figures in drawn)]
    values = [_value(cell) if cell.drawing is None else "" for cell in cells]
    if any(values) or (heading and not any(drawn)):
        yield [heading or _("Note"), *values]
    if any(cell.notes for cell in cells):
        details = _("{column} (details)", column=heading).strip()
        yield [details, *("; ".join(cell.notes) for cell in cells)]


def _figures(cell: Cell) -> dict[str, str]:
    named = [] if cell.drawing is None else load_json(cell.drawing.get("data-figures", "[]"))
    return {name: f"{value + 0:.4f}".rstrip("0").rstrip(".") for name, value in named}


def _value(cell: Cell) -> str:
    """A figure has a decimal point and no separator of thousands, whatever the language."""
    text, locale = without_direction_marks(cell.text), language().locale
    if not cell.is_figure:
        return text
    if fraction := _FRACTION.fullmatch(text):
        return _("{part} of {whole}", part=fraction[1], whole=fraction[2])
    plain = text.replace(get_group_symbol(locale), "").replace(get_decimal_symbol(locale), ".")
    plain = plain.replace(MINUS, "-").replace(" ", "").removeprefix("+")
    return plain if _NUMBER.fullmatch(plain) else "" if text == NONE else text


def _safe(text: str) -> str:
    plain = without_direction_marks(text)
    return plain if _NUMBER.fullmatch(plain) else spreadsheet_safe(plain)
