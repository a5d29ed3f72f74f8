"""A grading sheet as XLSX: wrapped text, a fixed header, and a list to pick each level from."""

from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from ....schemas.marking import CLAIM_PREFIX, MARKS

_WIDTHS = {"response_id": 17, "criterion_id": 16, "choices": 26, "level": 16, "grader_id": 11}
_TO_FILL_IN = ("level", "reason", "sources")
_WRAPPED = Alignment(wrap_text=True, vertical="top")
_TINT = PatternFill("solid", fgColor="FFF8DC")


def write_workbook(
    path: Path, columns: list[str], lines: list[dict[str, str]], levels: list[str]
) -> None:
    book = Workbook(write_only=True)
    sheet, choices = book.create_sheet("grades"), book.create_sheet("choices")
    choices.sheet_state = "hidden"
    for choice in (*MARKS.values(), *levels):
        choices.append([_text_cell(choices, choice)])
    marks = DataValidation(type="list", formula1="choices!$A$1:$A$2", allow_blank=True)
    scale = DataValidation(
        type="list", formula1=f"choices!$A$3:$A${len(levels) + 2}", allow_blank=True
    )
    for at, name in enumerate(columns, 1):
        width = 80 if name.startswith("answer") else _WIDTHS.get(name, 36)
        sheet.column_dimensions[get_column_letter(at)].width = width
    sheet.freeze_panes = "A2"
    header = [_text_cell(sheet, name) for name in columns]
    for cell in header:
        cell.font = Font(bold=True)
    sheet.append(header)
    letter = get_column_letter(columns.index("level") + 1)
    claim_cells, level_cells = list[str](), list[str]()
    for number, line in enumerate(lines, 2):
        sheet.append([_text_cell(sheet, line.get(n, ""), n in _TO_FILL_IN) for n in columns])
        is_claim = line["criterion_id"].startswith(CLAIM_PREFIX)
        (claim_cells if is_claim else level_cells).append(f"{letter}{number}")
    for validation, cells in ((marks, claim_cells), (scale, level_cells)):
        if cells:
            validation.sqref = " ".join(cells)
            sheet.data_validations.append(validation)
    book.save(path)


def _text_cell(sheet: Any, text: str, to_fill_in: bool = False) -> Any:
    """A cell typed as text, so that =1+1 is never a formula, even after an edit."""
    cell = WriteOnlyCell(sheet, text or None)
    if text:
        cell.data_type = "s"
    cell.number_format, cell.alignment = "@", _WRAPPED
    if to_fill_in:
        cell.fill = _TINT
    return cell
