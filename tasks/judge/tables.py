"""Writes the grading tables, which depend only on the study, the journal and the replies."""

from collections.abc import Iterator, Mapping
from typing import Any

from ...prompts.masking import without_private_names
from ...schemas.journal import key_of
from ...schemas.marking import MARKS
from ...schemas.samples import SampleKey
from ...warehouse.records.pricing import attempt_row, price_of
from ...warehouse.run_folder import RunFolder
from ...warehouse.tables.parquet import Row, table_writer, write_table
from ...warehouse.tables.record_tables import (
    ADJUDICATIONS,
    CLAIM_MARKS,
    GRADE_HISTORY,
    GRADES,
    GRADING_ATTEMPTS,
    GRADING_SAMPLE,
)
from .gradebook import Gradebook
from .sheet import Sheet


def write_grading_tables(run: RunFolder) -> None:
    book, whole = Gradebook.read(run), set[SampleKey]()
    with (
        table_writer(run, GRADES) as add_grade,
        table_writer(run, ADJUDICATIONS) as add_ruling,
        table_writer(run, GRADE_HISTORY) as add_history,
        table_writer(run, CLAIM_MARKS) as add_mark,
    ):
        for key, sheet in book.sheets.items():
            if not sheet.open_passes:
                continue
            whole.add(key)
            for add, rows in (add_grade, _grades), (add_ruling, _rulings), (add_history, _history):
                for row in rows(sheet):
                    add(_with_points(book, key, row))
            for row in _claim_marks(book, key, sheet):
                add_mark(row)
    write_table(run, GRADING_SAMPLE, (key._asdict() for key in sorted(book.drawn)))
    write_table(run, GRADING_ATTEMPTS, _attempts(run, whole))


def may_hold_verdict(attempt: Mapping[str, Any]) -> bool:
    """Returns whether an exchange is withheld while it is blind, as a truncated 200 is too."""
    return bool(attempt["outcome"] == "reply" or attempt["http_status"] == 200)


def _grades(sheet: Sheet) -> Iterator[Row]:
    for grader_id in sheet.open_passes:
        for criterion_id, grade in sheet.grades(grader_id).items():
            yield {"grader_id": grader_id, "criterion_id": criterion_id, **grade}


def _rulings(sheet: Sheet) -> Iterator[Row]:
    rulings = sheet.grades(sheet.adjudicator) if sheet.adjudicator else {}
    for criterion_id, ruling in rulings.items():
        first, second = (grade["level"] for grade in sheet.views(criterion_id))
        levels = {"first_level": first, "second_level": second}
        yield {"criterion_id": criterion_id, **levels, "sources": [], **ruling}


def _history(sheet: Sheet) -> Iterator[Row]:
    for old in sheet.superseded():
        yield {**old._asdict(), **old.entry.grade, "given_at": old.entry.given_at}


def _with_points(book: Gradebook, key: SampleKey, grade: Row) -> Row:
    points = book.markings[key.item_id].points[grade["criterion_id"]][grade["level"]]
    reason = without_private_names(book.study, grade["reason"])
    return {**key._asdict(), **grade, "points": points, "reason": reason}


def _claim_marks(book: Gradebook, key: SampleKey, sheet: Sheet) -> Iterator[Row]:
    scored = book.markings[key.item_id].claims
    for grader_id in sheet.open_passes:
        grades = sheet.grades(grader_id)
        marks = sheet.claims.get(grader_id, {}) | {
            claim.id: grades[name]["level"] == MARKS[True] for name, claim in scored.items()
        }
        reasons = sheet.claim_reasons.get(grader_id, {})
        for claim in book.items[key.item_id].claims:
            if (made := marks.get(claim.id)) is not None:
                reason = without_private_names(book.study, reasons.get(claim.id))
                mark = {"claim_id": claim.id, "made": made, "reason": reason}
                yield {**key._asdict(), "grader_id": grader_id, **mark}


def _attempts(run: RunFolder, whole: set[SampleKey]) -> Iterator[Row]:
    prices = {judge.id: price_of(run, judge) for judge in run.study.judges}
    for record in run.journal("grading*"):
        if record["kind"] == "attempt":
            row = attempt_row(record, prices.get(record.get("grader_id", "")))
            is_blind = may_hold_verdict(record) and key_of(record) not in whole
            yield row | {"response": None} if is_blind else row
