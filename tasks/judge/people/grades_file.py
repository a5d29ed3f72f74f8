"""Reads the rows of a grade file, and validates each against the study."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ....inputs.tables.cells import tidy, truth
from ....inputs.tables.sample_keys import KeyReader, require_columns
from ....inputs.tables.table_file import Row, TableFile
from ....schemas.journal import GivenGrade
from ....schemas.marking import CLAIM_PREFIX, MARKS
from ....schemas.phrases import listed, quoted, suggestion
from ....schemas.samples import SampleKey
from ....schemas.text import spreadsheet_safe
from ..verdicts import level_named
from .grade_store import LONGEST_REASON, GradeStore, why_not_a_person

_NEEDED = ["grader_id", "criterion_id", "level"]
COLUMNS = (*SampleKey._fields, "response_id", *_NEEDED, "reason", "sources", "basis")


class GradeRow(NamedTuple):
    number: int
    key: SampleKey
    grader_id: str
    # A criterion's id with a grade, or the id of a claim on the checklist with its mark.
    about: str
    given: GivenGrade | bool
    reason: str
    grade_revision: str


class GradeRows:
    def __init__(self, table: TableFile, store: GradeStore) -> None:
        self._table, self._store, self._study = table, store, store.run.study
        self._keys = KeyReader(table, self._study)
        self._criteria = [criterion.id for criterion in self._study.criteria]
        self._levels = self._study.levels
        self.blank = 0

    def __iter__(self) -> Iterator[GradeRow]:
        """Yields the rows that are filled in. Bad ones go to the table's list of problems."""
        for at, (number, row) in enumerate(self._table.rows()):
            if at == 0:
                is_blind = "response_id" in self._table.columns
                require_columns(self._table, _NEEDED if is_blind else self._keys.needed + _NEEDED)
            if not _cell(row, "level"):
                self.blank += 1
                if _cell(row, "reason"):
                    self._table.refuse(number, "level", "is empty, but the row has a reason")
                continue
            grader_id, key = _cell(row, "grader_id"), self._key(number, row)
            if cause := why_not_a_person(self._study, grader_id):
                self._table.refuse(number, "grader_id", cause)
            elif key and self._is_outside_sample(key, grader_id):
                cause = f"this response is not in the sample of {grader_id}, which an export holds"
                self._table.refuse(number, "", cause)
            if len(reason := _cell(row, "reason")) > LONGEST_REASON:
                self._table.refuse(number, "reason", f"is over {LONGEST_REASON:,} characters")
            about = _cell(row, "criterion_id")
            by_claims = key and self._store.book.markings[key.item_id].claims
            given: GivenGrade | bool | None
            if by_claims and not about.startswith(CLAIM_PREFIX):
                cause = f"takes claim:ID for a question with points, not {quoted(about)}"
                self._table.refuse(number, "criterion_id", cause)
                continue
            if by_claims or (about.startswith(CLAIM_PREFIX) and about not in self._criteria):
                about = about.removeprefix(CLAIM_PREFIX)
                given = self._mark(number, row, key, about)
                if key and by_claims and given is not None:
                    about, given = CLAIM_PREFIX + about, self._given(number, row, key, MARKS[given])
            else:
                given = self._grade(number, row, key, about)
            if key and not cause and given is not None:
                yield GradeRow(number, key, grader_id, about, given, reason, _cell(row, "basis"))

    def _is_outside_sample(self, key: SampleKey, grader_id: str) -> bool:
        sampled = self._study.sampled_grader
        return bool(sampled and sampled.id == grader_id and key not in self._store.book.drawn)

    def _key(self, number: int, row: Row) -> SampleKey | None:
        response_id = _cell(row, "response_id")
        if response_id or "model_id" not in self._table.columns:
            if response_id not in self._store.keys:
                cause = f"{quoted(response_id)} is not from an export of run {self._store.run.id}"
                self._table.refuse(number, "response_id", cause)
            return self._store.keys.get(response_id)
        key = self._keys.key(number, row)
        if key and key not in self._store.book.sheets:
            sample = ", ".join(map(str, key))
            self._table.refuse(number, "", f"the sample ({sample}) has no whole answer to grade")
            return None
        return key

    def _mark(self, number: int, row: Row, key: SampleKey | None, claim: str) -> bool | None:
        claims = [c.id for c in self._store.book.items[key.item_id].claims] if key else [claim]
        if claim not in claims:
            cause = f"the question has no claim {quoted(claim)}. {suggestion(claim, claims)}"
            self._table.refuse(number, "criterion_id", cause)
            return None
        if key and _cell(row, "sources") and not self._store.book.markings[key.item_id].claims:
            cause = "are not kept for a claim without points. Name them in the reason"
            self._table.refuse(number, "sources", cause)
        made = truth(_cell(row, "level"))
        # A cross is a tick to some people and a no to others.
        if made is None or _cell(row, "level").lower() == "x":
            cause = f"takes yes or no for a claim, not {quoted(_cell(row, 'level'))}"
            self._table.refuse(number, "level", cause)
        return made

    def _grade(
        self, number: int, row: Row, key: SampleKey | None, criterion: str
    ) -> GivenGrade | None:
        level = level_named(_cell(row, "level"), self._levels)
        if criterion not in self._criteria:
            hint = suggestion(criterion, self._criteria)
            self._table.refuse(number, "criterion_id", f"{quoted(criterion)} is unknown. {hint}")
        if level is None:
            cause = f"takes one of {listed(self._levels)}, not {quoted(_cell(row, 'level'))}"
            self._table.refuse(number, "level", cause)
        if level is None or key is None or criterion not in self._criteria:
            return None
        return self._given(number, row, key, level)

    def _given(self, number: int, row: Row, key: SampleKey, level: str) -> GivenGrade:
        sources = self._sources(number, row, key)
        return {"level": level, "reason": _cell(row, "reason"), "sources": sources}

    def _sources(self, number: int, row: Row, key: SampleKey) -> list[str]:
        known = [source.id for source in self._store.book.items[key.item_id].sources]
        given = row.get("sources")
        if not isinstance(given, list):
            text = _cell(row, "sources")
            given = [text] if text in known else re.split(r"[;,\n]", text)
        cited = list(filter(None, map(tidy, given)))
        for source in cited:
            if source not in known:
                cause = f"the question has no source {quoted(source)}. {suggestion(source, known)}"
                self._table.refuse(number, "sources", cause)
        return cited


def grade_revision_label(grade_revision: str) -> str:
    """Writes 1:1 as v1v1, which a spreadsheet will not turn into a time of day."""
    return "v" + grade_revision.replace(":", "v")


def _cell(row: Row, column: str) -> str:
    """Returns a cell's text, without the apostrophe that kept it from being a formula."""
    text = tidy(row.get(column))
    return tidy(text[1:]) if text[:1] == "'" and spreadsheet_safe(text[1:]) == text else text
