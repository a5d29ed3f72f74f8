"""One person's side of the grading: what their page is sent, and what it may save."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from ....prompts.briefs import Brief, Briefer, criterion_guide, level_meanings
from ....prompts.masking import Masker
from ....schemas.journal import GivenGrade
from ....schemas.panel import Grader
from ....schemas.study import SampleKey
from ..sheet import Sheet
from .grade_store import LONGEST_REASON, GradeStore


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class _Grade(_Strict):
    level: str
    reason: str = Field(default="", max_length=LONGEST_REASON)
    sources: list[str] = []


class Submission(_Strict):
    grades: dict[str, _Grade]
    claims: dict[str, bool] = {}
    grade_revision: dict[str, str] = Field(default={}, alias="basis")


class UnknownResponseError(Exception):
    pass


class OutdatedError(Exception):
    """A grade was corrected while the adjudicator was reading it."""


class InvalidGradeError(Exception):
    pass


class GradingSession:
    def __init__(self, store: GradeStore, grader: Grader) -> None:
        self.store, self.grader_id = store, grader.id
        self.study = store.run.study
        self.rules = grader not in self.study.graders
        self._briefer = Briefer(self.study)

    def overview(self) -> dict[str, Any]:
        self.store.refresh()
        study = self.study
        return {
            "title": Masker(study).mask(study.name, ""),
            "grader": self.grader_id,
            "rules": self.rules,
            "kind": study.kind,
            "simulated": self.store.run.record.origin == "simulated" or study.simulated,
            "pilot": bool(self.store.run.record.pilot),
            "levels": [{"id": name, "meaning": m} for name, m in level_meanings(study).items()],
            "queue": [
                {"id": name, "done": not self.sheet(name).owed_by(self.grader_id)}
                for name in self.store.queue(self.grader_id)
            ],
        }

    def sheet(self, response_id: str) -> Sheet:
        return self.store.book.sheets[self._key(response_id)]

    def brief(self, response_id: str) -> Brief:
        sheet = self.sheet(response_id)
        disputed = {c: sheet.views(c) for c in sheet.disputes} if self.rules else {}
        if self.rules and not disputed:
            raise OutdatedError
        return self._briefer.brief(self._key(response_id), sheet.answer, disputed)

    def response(self, response_id: str) -> dict[str, Any]:
        self.store.refresh()
        brief, sheet = self.brief(response_id), self.sheet(response_id)
        return {
            "id": response_id,
            "question": brief.question,
            "answer": brief.answer,
            "sources": [dict(source) for source in brief.item.sources],
            "claims": [dict(claim) for claim in brief.item.claims],
            "criteria": [
                {
                    "id": criterion.id,
                    "label": criterion.name,
                    "guide": criterion_guide(self.study, criterion),
                    "views": [view._asdict() for view in brief.disputes.get(criterion.id, ())],
                }
                for criterion in brief.criteria
            ],
            "saved": {
                "grades": sheet.grades(self.grader_id),
                "claims": sheet.claims.get(self.grader_id, {}),
            },
            "basis": sheet.disputes if self.rules else {},
        }

    def save(self, response_id: str, submission: Submission) -> None:
        """Stores the submission, and returns once it is on the disk."""
        with self.store.saving():
            if self.rules and submission.grade_revision != self.sheet(response_id).disputes:
                raise OutdatedError
            self._check(self.brief(response_id), submission)
            grades: dict[str, GivenGrade] = {
                criterion: {"level": given.level, "reason": given.reason, "sources": given.sources}
                for criterion, given in submission.grades.items()
            }
            key = self._key(response_id)
            if change := self.store.change(key, self.grader_id, grades, submission.claims):
                self.store.append(change)

    def _check(self, brief: Brief, submission: Submission) -> None:
        sources = {source.id for source in brief.item.sources if self.rules}
        claims = {claim.id for claim in brief.item.claims if not self.rules}
        if set(submission.grades) != {criterion.id for criterion in brief.criteria}:
            raise InvalidGradeError("Give a level for each criterion shown, and no other.")
        if not claims.issuperset(submission.claims):
            raise InvalidGradeError("That claim is not on this checklist.")
        for grade in submission.grades.values():
            if grade.level not in self.study.levels or not sources.issuperset(grade.sources):
                raise InvalidGradeError("That level or source is not one of this study's.")

    def _key(self, response_id: str) -> SampleKey:
        if response_id not in self.store.keys:
            raise UnknownResponseError
        return self.store.keys[response_id]
