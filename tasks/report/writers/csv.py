"""Writes a table as CSV, with plain numbers and one quantity to a column."""

import csv
import io
from collections.abc import Iterator, Sequence

from ....schemas.text import spreadsheet_safe
from ..exhibit import Cell, Column, Table
from ..source import Credit
from ..text.language import _
from ..text.wording import without_direction_marks

Value = float | str | None


def as_csv(table: Table, source: Credit) -> str:
    """The last columns give the title, source and date once, and any mark on every row."""
    rows = [*table.rows, *table.totals]
    columns = [
        quantity
        for at, column in enumerate(table.columns)
        for quantity in _quantities(column, [row[at] for row in rows])
    ]
    if source.marks:
        columns.append([_("Warning"), *[", ".join(mark.word for mark in source.marks)] * len(rows)])
    about = {
        _("Title"): table.title,
        _("Source"): f"{source.study}. {source.origin}",
        _("Date of the run"): source.date,
    }
    columns += ([heading, text, *[None] * (len(rows) - 1)] for heading, text in about.items())
    file = io.StringIO()
    csv.writer(file).writerows(map(_written, row) for row in zip(*columns, strict=False))
    # Without the byte-order mark, Excel reads UTF-8 as the local code page.
    return "\ufeff" + file.getvalue()


def _quantities(column: Column, cells: Sequence[Cell]) -> Iterator[list[Value]]:
    """Yields a heading and its values for the column, and for each detail that any cell has."""
    values = [cell.value for cell in cells]
    if any(value is not None for value in values) or not any(cell.share for cell in cells):
        yield [column.full_heading, *values]
    details: dict[str, list[Value]] = {
        _("95% interval, low"): [cell.interval[0] for cell in cells],
        _("95% interval, high"): [cell.interval[1] for cell in cells],
        _("Lower bound"): [cell.bounds[0] for cell in cells],
        _("Upper bound"): [cell.bounds[1] for cell in cells],
        column.reference: [cell.reference for cell in cells],
        _("Count"): [cell.share[0] if cell.share else None for cell in cells],
        _("Out of"): [cell.share[1] if cell.share else None for cell in cells],
        _("Based on"): [cell.base for cell in cells],
        _("Passed its test"): [cell.clear for cell in cells],
        _("Label"): [cell.tag or None for cell in cells],
        _("Note"): [cell.note or None for cell in cells],
    }
    for name, found in details.items():
        if any(value is not None for value in found):
            yield [f"{column.full_heading}: {name}", *found]


def _written(value: Value) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        return spreadsheet_safe(without_direction_marks(value))
    return f"{round(value, 4) + 0:.4f}".rstrip("0").rstrip(".")
