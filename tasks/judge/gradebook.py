"""Where the grading of a run stands, according to its journal."""

from typing import Self

from ...providers.wire import completion_of
from ...schemas.journal import Attempt, HumanGrade, key_of
from ...schemas.study import SampleKey
from ...warehouse.parquet import read_rows, table_path
from ...warehouse.record_tables import REPLIES
from ...warehouse.run_folder import RunFolder
from ..classify.turns import as_conversations
from .sheet import FIRST_GRADE_REVISION, Sheet
from .verdicts import Asked, Verdict, read_verdict


class Gradebook:
    """A sheet for each gradable response, in the order of the study."""

    def __init__(self, run: RunFolder) -> None:
        """Makes a blank sheet for each response. `read` fills them in."""
        study = self.study = run.study
        self.items = {item.id: item for item in study.items}
        self._levels = study.levels
        self._criteria = [criterion.id for criterion in study.criteria]
        self._people = {judge.id for judge in study.judges if judge.human}
        self._models = {judge.id for judge in study.judges if not judge.human}
        self.attempts: dict[tuple[str, SampleKey], int] = {}
        self.sheets: dict[SampleKey, Sheet] = {}
        if study.graded_framings and study.adjudicator and table_path(run, REPLIES).exists():
            graders = [grader.id for grader in study.graders]
            answers = {
                SampleKey(*(row[name] for name in SampleKey._fields)): row["text"]
                for row in read_rows(run, REPLIES, [*SampleKey._fields, "text", "gradable"])
                if row["gradable"]
            }
            answers = as_conversations(run, answers)
            self.sheets = {
                key: Sheet(answers[key] or "", self._criteria, graders, study.adjudicator.id)
                for key in study.sample_keys()
                if key in answers
            }

    @classmethod
    def read(cls, run: RunFolder) -> Self:
        book = cls.of_models(run)
        for record in run.journal("people*"):
            if record["kind"] == "grade":
                book.note_save(record)
        return book

    @classmethod
    def of_models(cls, run: RunFolder) -> Self:
        """Reads the verdicts of models, but not the grades that people have saved."""
        book = cls(run)
        book._note_calls(run)
        return book

    def verdict_in(self, attempt: Attempt) -> Verdict | None:
        sheet = self.sheets.get(key_of(attempt))
        if sheet is None or attempt["outcome"] != "reply":
            return None
        grade_revision = attempt.get("basis")
        criteria = [c for c in self._criteria if not grade_revision or c in grade_revision]
        asked = Asked(self.items[attempt["item_id"]], sheet.answer, criteria, self._levels)
        return read_verdict(completion_of(attempt), asked)

    def note_save(self, save: HumanGrade) -> None:
        sheet = self.sheets.get(key_of(save))
        if sheet and save["grader_id"] in self._people:
            grades = {c: g for c, g in save["grades"].items() if g["level"] in self._levels}
            sheet.add(
                save["grader_id"], grades, save["claims"], save["saved_at"], save.get("basis")
            )

    def _note_calls(self, run: RunFolder) -> None:
        """Enters each model's first readable verdict, whichever file it is in."""
        readable = []
        for record in run.journal("grading*"):
            if record["kind"] == "attempt" and record.get("grader_id") in self._models:
                call = (record["grader_id"], key_of(record))
                self.attempts[call] = max(self.attempts.get(call, 0), record["attempt"])
                if verdict := self.verdict_in(record):
                    order = (record["attempt"], record["finished_at"])
                    readable.append((order, call, verdict, record.get("basis") or {}))
        readable.sort(key=lambda found: found[0])
        for (_, given_at), (grader_id, key), verdict, grade_revision in readable:
            sheet = self.sheets[key]
            grades = {
                criterion: grade
                for criterion, grade in verdict.grades.items()
                if not any(
                    earlier.grade_revision
                    in (None, grade_revision.get(criterion, FIRST_GRADE_REVISION))
                    for earlier in sheet.entries.get((grader_id, criterion), ())
                )
            }
            if grades:
                sheet.add(grader_id, grades, verdict.claims, given_at, grade_revision)
