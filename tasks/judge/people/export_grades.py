"""Exports one person's work as a spreadsheet, with a row for each level or claim to give."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ....prompts.briefs import Opinion
from ....schemas.errors import InputError
from ....schemas.marking import CLAIM_PREFIX, MARKS
from ....schemas.parts.instrument import Source
from ....warehouse.run_folder import RunFolder
from ....warehouse.sheets import LONGEST_CELL, SheetRow, refuse_other_format, text_cell, write_sheet
from .grade_store import GradeStore, person
from .grades_file import grade_revision_label
from .import_grades import is_fully_imported
from .session import GradingSession

_CLAIM_QUESTION = "Does the answer make this claim?"
_WIDTHS = {"response_id": 17, "criterion_id": 16, "choices": 26, "level": 16, "grader_id": 11}
_TO_FILL_IN = ("level", "reason", "sources")


class ExportedGrades(NamedTuple):
    responses: int
    rows: int


def export_grades(run: RunFolder, path: Path, grader_id: str) -> ExportedGrades:
    """Writes a person's grading sheet, with their grades so far, which they may correct."""
    refuse_other_format(path)
    if path.exists() and not is_fully_imported(run, path):
        cause = "exists, and may hold grades that are not imported yet. Choose another name"
        raise InputError.at(path, "", cause)
    grader = person(run, grader_id)
    session = GradingSession(GradeStore(run), grader)
    queue = session.store.queue(grader_id)
    lines = [line for response_id in queue for line in _lines(session, response_id)]
    columns = _columns(session, lines)
    widths = _WIDTHS | {name: 80 for name in columns if name.startswith("answer")}
    finish = partial(add_pick_lists, columns, lines, list(run.study.levels))
    write_sheet(path, columns, lines, _TO_FILL_IN, title="grades", widths=widths, finish=finish)
    return ExportedGrades(len(queue), len(lines))


def _lines(session: GradingSession, response_id: str) -> Iterator[SheetRow]:
    brief, sheet = session.brief(response_id), session.sheet(response_id)
    marking = brief.marking
    shared = {
        "response_id": response_id,
        "grader_id": session.grader_id,
        "question": brief.question,
        "source_list": "\n".join(map(_cited, brief.item.sources)),
        "checklist": "\n".join(claim.text for claim in marking.checklist if session.is_adjudicator),
    }
    for start in range(0, len(brief.answer), LONGEST_CELL):
        column = f"answer_{start // LONGEST_CELL + 1}" if start else "answer"
        shared[column] = brief.answer[start : start + LONGEST_CELL]
    choices = "\n".join(f"{level} ({words})" for level, words in marking.levels.items())
    saved = sheet.grades(session.grader_id)
    for criterion in brief.criteria:
        lead = _CLAIM_QUESTION if marking.claims else f"{criterion.name}."
        line = {"criterion_id": criterion.id, "guide": f"{lead} {criterion.guide or ''}".strip()}
        line |= {"choices": choices, "basis": ""}
        if views := brief.disputes.get(criterion.id):
            line |= {"view_a": _view(views[0]), "view_b": _view(views[1])}
            line["basis"] = grade_revision_label(sheet.disputes[criterion.id])
        if grade := saved.get(criterion.id):
            line |= {"level": grade["level"], "reason": grade["reason"] or ""}
            line["sources"] = "; ".join(grade.get("sources", ()))
        yield shared | line
    marked = sheet.claims.get(session.grader_id, {})
    for claim in () if session.is_adjudicator else marking.checklist:
        line = {
            "criterion_id": CLAIM_PREFIX + claim.id,
            "guide": f"{_CLAIM_QUESTION} {claim.text}",
            "choices": "\n".join(MARKS.values()),
            "level": MARKS[marked[claim.id]] if claim.id in marked else "",
            "reason": sheet.claim_reasons.get(session.grader_id, {}).get(claim.id, ""),
        }
        yield shared | line


def _columns(session: GradingSession, lines: list[SheetRow]) -> list[str]:
    answers = {name: None for line in lines for name in line if name.startswith("answer")}
    material = [name for name in ("source_list", "checklist") if any(x[name] for x in lines)]
    read = ["response_id", "question", *material, *(answers or ["answer"]), "criterion_id", "guide"]
    if session.is_adjudicator:
        given = ["view_a", "view_b", "choices", "level", "reason", "sources", "grader_id", "basis"]
        return read + given
    return [*read, "choices", "level", "reason", "grader_id"]


def _cited(source: Source) -> str:
    dated = source.as_of and f"(as of {source.as_of})"
    return " ".join(filter(None, (f"{source.id}:", source.cite, dated, source.url, source.excerpt)))


def _view(view: Opinion) -> str:
    return f"{view.level}: {view.reason or 'no reason given'}"


def add_pick_lists(
    columns: list[str], lines: list[SheetRow], levels: list[str], book: Any, sheet: Any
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
