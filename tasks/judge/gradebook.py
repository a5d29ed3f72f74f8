"""Where the grading of a run stands, according to its journal."""

from functools import partial
from operator import attrgetter
from typing import Self

from ...schemas.grading_sample import draw
from ...schemas.journal import HumanGrade, key_of
from ...schemas.samples import SampleKey
from ...warehouse.run_folder import RunFolder
from .readings import Readings
from .sheet import FIRST_GRADE_REVISION, Sheet


class Gradebook:
    """A sheet for each gradable response, in the order of the study."""

    def __init__(self, run: RunFolder) -> None:
        """Makes a blank sheet for each response. `read` fills them in."""
        study = self.study = run.study
        self._readings = Readings.of(run)
        self.items, self.markings = study.design.items, self._readings.markings
        self.drawn = draw(study, run.record.protocol_hash)
        self._people = {judge.id for judge in study.judges if judge.human}
        self.attempts: dict[tuple[str, SampleKey], int] = {}
        self.sheets = {key: self._blank_sheet(key) for key in self._readings.numbers}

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

    def note_save(self, save: HumanGrade) -> None:
        sheet = self.sheets.get(key_of(save))
        if sheet and save["grader_id"] in self._people:
            levels = self.markings[save["item_id"]].levels
            grades = {c: g for c, g in save["grades"].items() if g["level"] in levels}
            sheet.add(
                save["grader_id"], grades, save["claims"], save["saved_at"], save.get("basis")
            )

    def _blank_sheet(self, key: SampleKey) -> Sheet:
        criteria = [criterion.id for criterion in self.markings[key.item_id].criteria]
        graders = [one.id for one in self.study.graders if not one.sample or key in self.drawn]
        adjudicator = self.study.adjudicator
        answer = partial(self._readings.answer, key)
        return Sheet(answer, criteria, graders, adjudicator.id if adjudicator else None)

    def _note_calls(self, run: RunFolder) -> None:
        """Enters each model's first readable verdict, whichever file it is in."""
        exchanges = sorted(self._readings.exchanges(run), key=attrgetter("attempt", "finished_at"))
        for attempt, given_at, grader_id, key, verdict, grade_revision in exchanges:
            self.attempts[grader_id, key] = attempt
            if verdict is None:
                continue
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
