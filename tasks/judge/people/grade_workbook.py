"""Adds to a grading workbook the lists from which each level is picked."""

from typing import Any

from ....schemas.marking import CLAIM_PREFIX, MARKS
from ....warehouse.sheets import Line, text_cell


def add_pick_lists(
    columns: list[str], lines: list[Line], levels: list[str], book: Any, sheet: Any
) -> None:
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    choices = book.create_sheet("choices")
    choices.sheet_state = "hidden"
    for choice in (*MARKS.values(), *levels):
        choices.append([text_cell(choices, choice)])
    letter = get_column_letter(columns.index("level") + 1)
    for for_claims, rows in ((True, "$A$1:$A$2"), (False, f"$A$3:$A${len(levels) + 2}")):
        cells = [
            f"{letter}{number}"
            for number, line in enumerate(lines, 2)
            if line["criterion_id"].startswith(CLAIM_PREFIX) == for_claims
        ]
        if cells:
            validation = DataValidation(type="list", formula1=f"choices!{rows}", allow_blank=True)
            validation.sqref = " ".join(cells)
            sheet.data_validations.append(validation)
