"""Where the grading of a run stands, according to its journal."""

from typing import Self

from ...providers.wire import completion_of
from ...schemas.grading_sample import draw
from ...schemas.journal import Attempt, HumanGrade, key_of
from ...schemas.marking import markings_of
from ...schemas.samples import SampleKey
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
        self.markings = markings_of(study)
        self.drawn = draw(study, run.record.protocol_hash)
        self._method = run.record.method_version
        self._people = {judge.id for judge in study.judges if judge.human}
        self._models = {judge.id for judge in study.judges if not judge.human}
        self.attempts: dict[tuple[str, SampleKey], int] = {}
        self.sheets: dict[SampleKey, Sheet] = {}
        if study.graded_framings and table_path(run, REPLIES).exists():
            answers = {
                SampleKey.of(row): row["text"]
                for row in read_rows(run, REPLIES, [*SampleKey._fields, "text", "gradable"])
                if row["gradable"]
            }
            answers = as_conversations(run, answers)
            self.sheets = {
                key: self._blank_sheet(key, answers[key] or "")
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
        criteria = [c for c in sheet.criteria if not grade_revision or c in grade_revision]
        item = self.items[attempt["item_id"]]
        asked = Asked(self._method, item, self.markings[item.id], sheet.answer, criteria)
        return read_verdict(completion_of(attempt, self._method), asked)

    def note_save(self, save: HumanGrade) -> None:
        sheet = self.sheets.get(key_of(save))
        if sheet and save["grader_id"] in self._people:
            levels = self.markings[save["item_id"]].levels
            grades = {c: g for c, g in save["grades"].items() if g["level"] in levels}
            sheet.add(
                save["grader_id"], grades, save["claims"], save["saved_at"], save.get("basis")
            )

    def _blank_sheet(self, key: SampleKey, answer: str) -> Sheet:
        criteria = [criterion.id for criterion in self.markings[key.item_id].criteria]
        graders = [one.id for one in self.study.graders if not one.sample or key in self.drawn]
        adjudicator = self.study.adjudicator
        return Sheet(answer, criteria, graders, adjudicator.id if adjudicator else None)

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
