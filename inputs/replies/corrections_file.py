"""Reads a file of corrections, which are a person's own readings of replies."""

from collections.abc import Iterator
from typing import NamedTuple

from ...schemas.phrases import quoted, suggestion
from ...schemas.samples import STATUSES, WITHOUT_REPLY, SampleKey
from ...schemas.study import Study
from ..tables.cells import tidy, whole_number
from ..tables.sample_keys import KeyReader, require_columns
from ..tables.table_file import Row, TableFile

_READING = ("status", "option_id", "score", "answer", "reason")
COLUMNS = (*SampleKey._fields, *_READING)


class CorrectionRow(NamedTuple):
    number: int
    key: SampleKey
    status: str
    option_id: str
    score: int | None
    answer: str
    reason: str


def read_corrections(table: TableFile, study: Study) -> Iterator[CorrectionRow]:
    """Yields the rows that are well formed. The table gathers what is wrong with the others."""
    keys, is_empty = KeyReader(table, study), True
    for number, row in table.rows():
        if is_empty:
            require_columns(table, [*keys.needed, *(() if table.is_json else ("status", "reason"))])
            is_empty = False
        faults = len(table.problems)
        key = keys.key(number, row)
        status, option_id, score, answer, reason = _cells(table, number, row)
        if key and len(table.problems) == faults:
            yield CorrectionRow(number, key, status, option_id, whole_number(score), answer, reason)
    if is_empty:
        raise table.stopped("", "has no corrections. It needs a header, and a row for each")


def _cells(table: TableFile, number: int, row: Row) -> tuple[str, str, str, str, str]:
    status, option_id, score, answer, reason = (tidy(row.get(name)) for name in _READING)
    if not status:
        table.refuse(number, "status", "is missing. Write answered, declined or malformed")
    elif status.lower() not in STATUSES:
        advice = suggestion(status, (one for one in STATUSES if one not in WITHOUT_REPLY))
        table.refuse(number, "status", f"{quoted(status)} is not a status. {advice}")
    if score and whole_number(score) is None:
        table.refuse(number, "score", f"takes a whole number, not {quoted(score)}")
    if not reason:
        table.refuse(number, "reason", "is missing. Say why the reply should be read this way")
    return status.lower(), option_id, score, answer, reason
