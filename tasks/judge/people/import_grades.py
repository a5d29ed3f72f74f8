"""Imports grades and rulings from a spreadsheet. If any row is invalid, none is stored."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ....inputs.tables.table_file import TableFile
from ....schemas.errors import InputError
from ....schemas.journal import GivenGrade, HumanGrade
from ....schemas.samples import SampleKey
from ....warehouse.run_folder import RunFolder
from ..sheet import Sheet
from .grade_store import GradeStore
from .grades_file import COLUMNS, GradeRow, GradeRows, grade_revision_label

_Groups = dict[tuple[SampleKey, str], list[GradeRow]]


class Imported(NamedTuple):
    """Counts of rows."""

    new: int
    corrected: int
    unchanged: int
    blank: int


def import_grades(run: RunFolder, path: Path) -> Imported:
    return _take(run, TableFile(path, COLUMNS), is_trial=False)


def is_fully_imported(run: RunFolder, path: Path) -> bool:
    """Returns whether the file is an export of this run in which every grade is already stored."""
    table = TableFile(path, COLUMNS)
    try:
        counts = _take(run, table, is_trial=True)
    except InputError:
        return False
    return "response_id" in table.columns and not (counts.new or counts.corrected)


def _take(run: RunFolder, table: TableFile, *, is_trial: bool) -> Imported:
    store = GradeStore(run)
    reader = GradeRows(table, store)
    groups = _grouped(reader, table)
    if not (groups or reader.blank or table.problems):
        raise table.stopped("", "has no grades. It needs a header row, and a row for each grade")
    rows_were_read = not table.problems
    saves: list[HumanGrade] = []
    corrected = 0
    with store.saving():
        adjudicator = run.study.adjudicator and run.study.adjudicator.id
        # Rulings go last, since the grades that they settle may be in the same file.
        for key, grader_id in sorted(groups, key=lambda group: group[1] == adjudicator):
            sheet, rows = store.book.sheets[key], groups[key, grader_id]
            if grader_id == adjudicator:
                # After a bad row, a missing grade would only be blamed on its ruling as well.
                rows = [row for row in rows if rows_were_read and _may_rule(table, sheet, row)]
            if save := _change(store, sheet, key, grader_id, rows):
                corrected += len(save["grades"].keys() & sheet.grades(grader_id).keys())
                corrected += len(save["claims"].keys() & sheet.claims.get(grader_id, {}).keys())
                store.book.note_save(save)
                saves.append(save)
        if table.problems:
            raise InputError(table.problems)
        if not is_trial:
            store.append_all(saves)
    changed = sum(len(save["grades"]) + len(save["claims"]) for save in saves)
    unchanged = sum(map(len, groups.values())) - changed
    return Imported(changed - corrected, corrected, unchanged, reader.blank)


def _grouped(rows: Iterable[GradeRow], table: TableFile) -> _Groups:
    groups: _Groups = {}
    for row in rows:
        group = groups.setdefault((row.key, row.grader_id), [])
        twin = next(
            (r for r in group if r.about == row.about and type(r.given) is type(row.given)), None
        )
        if twin is None:
            group.append(row)
        elif (twin.given, twin.reason) != (row.given, row.reason):
            cause = f"grades the same thing as {table.place(twin.number)}, but differently"
            table.refuse(row.number, "", cause)
    return groups


def _may_rule(table: TableFile, sheet: Sheet, row: GradeRow) -> bool:
    if isinstance(row.given, bool):
        cause = "claims are marked by the two graders, not by the adjudicator"
    elif not sheet.open_passes:
        cause = "is a ruling, but both graders have not yet graded this response"
    elif row.about not in sheet.disputes:
        cause = f"is a ruling, but the graders agree on {row.about}. Remove the row"
    elif row.grade_revision not in ("", grade_revision_label(sheet.disputes[row.about])):
        cause = "rules on a grade that was corrected after this export. Export again"
    else:
        return True
    table.refuse(row.number, "", cause)
    return False


def _change(
    store: GradeStore, sheet: Sheet, key: SampleKey, grader_id: str, rows: list[GradeRow]
) -> HumanGrade | None:
    standing = sheet.grades(grader_id)
    grades: dict[str, GivenGrade] = {}
    claims: dict[str, bool] = {}
    for row in rows:
        if isinstance(row.given, bool):
            claims[row.about] = row.given
            continue
        # A row that only repeats a level does not wipe the reason given for it.
        is_bare = not (row.given["reason"] or row.given.get("sources"))
        old = standing.get(row.about)
        if not (is_bare and old and old["level"] == row.given["level"]):
            grades[row.about] = row.given
    reasons = {row.about: row.reason for row in rows if isinstance(row.given, bool)}
    return store.change(key, grader_id, grades, claims, reasons)
