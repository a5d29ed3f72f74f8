"""Reads the cells of an XLSX sheet, as the text that Excel shows."""

import re
import warnings
import zipfile
from collections.abc import Collection, Iterator
from datetime import date, datetime, time
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from ...schemas import limits
from ...schemas.errors import InputError
from ...schemas.phrases import listed, suggestion
from .header import ROWS_SEARCHED, NumberedCells, find_header

_PADDED = re.compile(r"0{2,}")


def sheet_rows(path: Path, expected: Collection[str], name: str | None) -> Iterator[NumberedCells]:
    """Yields rows from the header on, in the named sheet or the one whose header fits best."""
    try:
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(entry.file_size for entry in archive.infolist())
        if unpacked > limits.UNPACKED_WORKBOOK_BYTES:
            most = limits.UNPACKED_WORKBOOK_BYTES // limits.MEGABYTE
            raise InputError.at(path, "", f"unpacks to over the limit of {most:,} MB")
        with path.open("rb") as file:
            with warnings.catch_warnings(action="ignore"):
                book = openpyxl.load_workbook(file, read_only=True, data_only=True)
                sheet, header_at = _chosen_sheet(path, book, expected, name)
                if _mentions_formulas(path):
                    _refuse_uncomputed(path, sheet)
            yield from islice(enumerate(_rows(path, sheet), 1), header_at, None)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise
        cause = f"is not a readable XLSX workbook ({error}). Save it again as .xlsx or CSV"
        raise InputError.at(path, "", cause) from None


def _chosen_sheet(
    path: Path, book: Any, expected: Collection[str], name: str | None
) -> tuple[Any, int]:
    if name and name not in book.sheetnames:
        raise InputError.at(path, "", f"has no sheet {name}. {suggestion(name, book.sheetnames)}")
    sheets = [book[name]] if name else [s for s in book.worksheets if s.sheet_state == "visible"]
    headers = {
        sheet.title: find_header(list(islice(_rows(None, sheet), ROWS_SEARCHED)), expected)
        for sheet in sheets
    }
    most = max(header.matches for header in headers.values())
    best = [title for title, header in headers.items() if header.matches == most]
    if most and len(best) > 1:
        cause = (
            f"has several sheets that could be meant: {listed(best)}. "
            "Keep one or, for items, name it with `sheet`"
        )
        raise InputError.at(path, "", cause)
    return book[best[0]], headers[best[0]].at


def _mentions_formulas(path: Path) -> bool:
    """Scans the XML for formulas, which spares most workbooks a second, slow reading."""
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            if "worksheets/" in name:
                with archive.open(name) as part:
                    while block := part.read(limits.MEGABYTE):
                        if b"<f>" in block or b"</f>" in block:
                            return True
    return False


def _refuse_uncomputed(path: Path, sheet: Any) -> None:
    """Rejects formulas with no value, which scripts save for text that starts with =."""
    with path.open("rb") as file:
        written: Any = openpyxl.load_workbook(file, read_only=True)[sheet.title]
        written.reset_dimensions()
        for typed_row, shown_row in zip(written.iter_rows(), sheet.iter_rows(), strict=False):
            for typed, shown in zip(typed_row, shown_row, strict=False):
                if typed.data_type == "f" and shown.value is None and shown.data_type == "n":
                    cause = "is a formula with no value. Store it as text, or save it from Excel"
                    raise InputError.at(path, f"cell {typed.coordinate}", cause)


def _rows(path: Path | None, sheet: Any) -> Iterator[list[str]]:
    """Yields each row's cells. With a path, it rejects a cell that shows an error."""
    sheet.reset_dimensions()  # some writers state a size of one cell
    for cells in sheet.iter_rows():
        for cell in cells:
            if path and cell.data_type == "e":
                cause = f"shows the error {cell.value}. Format the cell as text and type it again"
                raise InputError.at(path, f"cell {cell.coordinate}", cause)
        yield [_shown(cell) for cell in cells]


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None or isinstance(value, str):
        return unescape(value or "")
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, int | float) and value == int(value):
        digits = len(cell.number_format) if _PADDED.fullmatch(cell.number_format or "") else 0
        return str(int(value)).zfill(digits)
    return f"{value:.15g}" if isinstance(value, float) else str(value)
