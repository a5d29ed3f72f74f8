"""Writes a table for a person to fill in, as CSV or XLSX. Text stays text in a spreadsheet."""

import csv
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from ..schemas.errors import InputError
from ..schemas.text import spreadsheet_safe, storable
from .files import replacing

SheetRow = dict[str, str]

# Excel holds 32,767 UTF-16 units in a cell, and a character may take two.
LONGEST_CELL = 16_000
_WHOLE_NUMBER = re.compile(r"-?[0-9]+")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_USUAL_WIDTH = 36


def refuse_other_format(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError.at(path, "", "needs a name that ends in .csv or .xlsx")


def write_sheet(
    path: Path,
    columns: Sequence[str],
    lines: Sequence[SheetRow],
    to_fill_in: Collection[str],
    *,
    title: str,
    widths: Mapping[str, int],
    finish: Callable[[Any, Any], None] | None = None,
) -> None:
    """Writes a CSV or XLSX file. `finish` may add to the workbook after the rows."""
    refuse_other_format(path)
    rows = [
        [_CONTROL.sub("\ufffd", storable(line.get(name, ""))) for name in columns] for line in lines
    ]
    try:
        with replacing(path) as draft:
            if path.suffix.lower() == ".csv":
                _write_csv(draft, [list(columns), *rows])
                return
            book, sheet = _workbook(title, columns, widths)
            for row in rows:
                cells = zip(columns, row, strict=True)
                sheet.append([text_cell(sheet, text, name in to_fill_in) for name, text in cells])
            if finish:
                finish(book, sheet)
            book.save(draft)
    except OSError as error:
        raise InputError.at(path, "", f"cannot be written: {error.strerror}") from None


def text_cell(sheet: Any, text: str, to_fill_in: bool = False) -> Any:
    """Returns a cell typed as text, so that =1+1 is never a formula, even after an edit."""
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, PatternFill

    cell = WriteOnlyCell(sheet, text or None)
    if text:
        cell.data_type = "s"
    cell.number_format, cell.alignment = "@", Alignment(wrap_text=True, vertical="top")
    if to_fill_in:
        cell.fill = PatternFill("solid", fgColor="FFF8DC")
    return cell


def _workbook(title: str, columns: Sequence[str], widths: Mapping[str, int]) -> tuple[Any, Any]:
    """Returns a workbook and its sheet, which has only its fixed header so far."""
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet(title)
    for at, name in enumerate(columns, 1):
        sheet.column_dimensions[get_column_letter(at)].width = widths.get(name, _USUAL_WIDTH)
    sheet.freeze_panes = "A2"
    header = [text_cell(sheet, name) for name in columns]
    for cell in header:
        cell.font = Font(bold=True)
    sheet.append(header)
    return book, sheet


def _write_csv(path: Path, rows: list[list[str]]) -> None:
    # Without the byte-order mark Excel takes UTF-8 for the local code page.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(
            [cell if _WHOLE_NUMBER.fullmatch(cell) else spreadsheet_safe(cell) for cell in row]
            for row in rows
        )
