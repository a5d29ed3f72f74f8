"""Decides what one person's grading page is sent, and what it may save."""

import hashlib
import json
from functools import partial
from itertools import pairwise
from operator import itemgetter
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from ....prompts.briefs import Brief, Briefer
from ....prompts.masking import Masker
from ....schemas.journal import GivenGrade
from ....schemas.marking import MARKS, marking_of
from ....schemas.parts.panel import Grader
from ....schemas.parts.variants import text_at
from ....schemas.samples import SampleKey
from ....warehouse.tables.parquet import Row, read_rows
from ....warehouse.tables.record_tables import TURN_REPLIES
from ...classify.turns import transcript
from ..sheet import Sheet
from .grade_store import LONGEST_REASON, GradeStore


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class _Grade(_Strict):
    level: str
    reason: str = Field(default="", max_length=LONGEST_REASON)
    sources: list[str] = []


class Submission(_Strict):
    grades: dict[str, _Grade] = {}
    claims: dict[str, bool] = {}
    claim_reasons: dict[str, Annotated[str, Field(max_length=LONGEST_REASON)]] = {}
    grade_revision: dict[str, str] = Field(default={}, alias="basis")
    # The `seen` of the response as the page was sent it.
    seen: str | None = None


class UnknownResponseError(Exception):
    pass


class OutdatedError(Exception):
    """A grade was corrected while the adjudicator was reading it."""


class SavedElsewhereError(Exception):
    """The person has saved other grades since this page was sent the response."""


class InvalidGradeError(Exception):
    pass


class GradingSession:
    def __init__(self, store: GradeStore, grader: Grader) -> None:
        self.store, self.grader_id = store, grader.id
        self.study = store.run.study
        self.is_adjudicator = grader not in self.study.graders
        self._briefer, self._masker = Briefer(self.study), Masker(self.study)
        # The store makes a new gradebook whenever the run's replies change.
        self._turns_are_of: object = None
        self._turns: dict[SampleKey, list[Row]] = {}

    def overview(self) -> dict[str, Any]:
        self.store.refresh()
        study, sheets = self.study, self.store.book.sheets.values()
        return {
            "title": self._masker.mask(study.name, ""),
            "grader": self.grader_id,
            "rules": self.is_adjudicator,
            "kind": study.kind,
            "simulated": self.store.run.record.origin == "simulated" or study.simulated,
            "pilot": bool(self.store.run.record.pilot),
            "awaited": sum(not sheet.open_passes for sheet in sheets) if self.is_adjudicator else 0,
            "responses": len(sheets),
            "queue": [
                {"id": name, "done": not self.sheet(name).ungraded_by(self.grader_id)}
                for name in self.store.queue(self.grader_id)
            ],
        }

    def own_grades(self) -> dict[str, dict[str, Any]]:
        """Returns, by response, the item's text and the levels that this person has saved."""
        self.store.refresh()
        design, listed = self.study.design, {}
        for name in self.store.queue(self.grader_id):
            key, grades = self._key(name), self.sheet(name).grades(self.grader_id)
            item = design.items[key.item_id]
            criteria = marking_of(self.study, item).criteria if grades else ()
            listed[name] = {
                "text": text_at(item.text, design.conditions[key.framing_id]),
                "levels": [(c.name, grades[c.id]["level"]) for c in criteria if c.id in grades],
            }
        return listed

    def sheet(self, response_id: str) -> Sheet:
        return self.store.book.sheets[self._key(response_id)]

    def brief(self, response_id: str) -> Brief:
        sheet = self.sheet(response_id)
        disputed = {c: sheet.views(c) for c in sheet.disputes} if self.is_adjudicator else {}
        if self.is_adjudicator and not disputed:
            raise OutdatedError
        return self._briefer.brief(self._key(response_id), sheet.answer, disputed)

    def response(self, response_id: str) -> dict[str, Any]:
        self.store.refresh()
        brief, sheet = self.brief(response_id), self.sheet(response_id)
        marking, grades = brief.marking, sheet.grades(self.grader_id)
        # Claims with points are claims to a grader, and criteria to the adjudicator.
        scored = {} if self.is_adjudicator else marking.claims
        marks = {c.id: grades[n]["level"] == MARKS[True] for n, c in scored.items() if n in grades}
        reasons = {c.id: grades[n]["reason"] for n, c in scored.items() if n in grades}
        return {
            "id": response_id,
            "question": brief.question,
            **self._conversation(self._key(response_id), brief),
            "sources": [dict(source) for source in brief.item.sources],
            "claims": [
                {"id": claim.id, "text": claim.text, "marks": self._graders_marks(sheet, claim.id)}
                for claim in (*marking.checklist, *scored.values())
            ],
            "levels": [{"id": name, "meaning": words} for name, words in marking.levels.items()],
            "criteria": [
                {
                    "id": criterion.id,
                    "label": criterion.name,
                    "guide": "" if marking.claims else criterion.guide or "",
                    "views": [view._asdict() for view in brief.disputes.get(criterion.id, ())],
                }
                for criterion in brief.criteria
                if criterion.id not in scored
            ],
            "saved": {
                "grades": grades,
                "claims": sheet.claims.get(self.grader_id, marks),
                "claim_reasons": sheet.claim_reasons.get(self.grader_id, reasons),
            },
            "basis": sheet.disputes if self.is_adjudicator else {},
            "seen": self._fingerprint(sheet),
        }

    def save(self, response_id: str, submission: Submission) -> str:
        """Stores the submission on the disk, and returns the response's new `seen`."""
        with self.store.saving():
            if (
                self.is_adjudicator
                and submission.grade_revision != self.sheet(response_id).disputes
            ):
                raise OutdatedError
            brief = self.brief(response_id)
            submission = self._with_claims_as_grades(brief, self.sheet(response_id), submission)
            self._check(brief, submission)
            grades: dict[str, GivenGrade] = {
                criterion: {"level": given.level, "reason": given.reason, "sources": given.sources}
                for criterion, given in submission.grades.items()
            }
            key = self._key(response_id)
            claims = submission.claims
            reasons = {c: text for c, text in submission.claim_reasons.items() if c in claims}
            if change := self.store.change(
                key, self.grader_id, grades, claims, reasons, may_clear=True
            ):
                if submission.seen not in (None, self._fingerprint(self.sheet(response_id))):
                    raise SavedElsewhereError
                self.store.append(change)
            return self._fingerprint(self.sheet(response_id))

    def _conversation(self, key: SampleKey, brief: Brief) -> dict[str, Any]:
        """Returns the reply to grade, and the earlier replies, each with the follow-up to it."""
        if self.study.design.has_followups and self._turns_are_of is not self.store.book:
            self._turns, self._turns_are_of = {}, self.store.book
            for row in read_rows(self.store.run, TURN_REPLIES):
                self._turns.setdefault(SampleKey.of(row), []).append(row)
        turns = sorted(self._turns.get(key, ()), key=itemgetter("turn"))
        last = self.store.book.sheets[key].answer.removeprefix(transcript(turns, ""))
        mask = partial(self._masker.mask, question=brief.question)
        earlier = [
            {"reply": mask(turn["text"] or ""), "followup": mask(following["prompt"])}
            for turn, following in pairwise(turns)
        ]
        return {"answer": mask(last), "earlier": earlier}

    def _graders_marks(self, sheet: Sheet, claim_id: str) -> list[bool]:
        """Returns the graders' marks for the adjudicator, sorted to hide who gave which."""
        given = sheet.claims.values() if self.is_adjudicator else ()
        return sorted(marks[claim_id] for marks in given if claim_id in marks)

    def _fingerprint(self, sheet: Sheet) -> str:
        """Returns a digest of this person's own saved grades and marks."""
        saved: list[Any] = [sheet.grades(self.grader_id), sheet.claims.get(self.grader_id, {})]
        saved += [sheet.claim_reasons.get(self.grader_id, {})]
        return hashlib.sha256(json.dumps(saved, sort_keys=True).encode()).hexdigest()[:16]

    def _with_claims_as_grades(self, brief: Brief, sheet: Sheet, given: Submission) -> Submission:
        """Turns marks into grades. An unchanged mark keeps its reason, unless one is given."""
        grades, claims, saved = dict(given.grades), dict(given.claims), sheet.grades(self.grader_id)
        for name, claim in brief.marking.claims.items():
            if claim.id in claims:
                level = MARKS[claims.pop(claim.id)]
                is_same = name in saved and saved[name]["level"] == level
                reason = saved[name]["reason"] if is_same else None
                reason = given.claim_reasons.get(claim.id, reason)
                grades[name] = _Grade(level=level, reason=reason or "")
        return given.model_copy(update={"grades": grades, "claims": claims})

    def _check(self, brief: Brief, submission: Submission) -> None:
        sources = {source.id for source in brief.item.sources if self.is_adjudicator}
        claims = {claim.id for claim in brief.marking.checklist if not self.is_adjudicator}
        if set(submission.grades) != {criterion.id for criterion in brief.criteria}:
            what = "a mark for each claim" if brief.marking.claims else "a level for each criterion"
            raise InvalidGradeError(f"Give {what} shown, and no other.")
        if not claims.issuperset(submission.claims):
            raise InvalidGradeError("That claim is not on this checklist.")
        for grade in submission.grades.values():
            if grade.level not in brief.marking.levels or not sources.issuperset(grade.sources):
                raise InvalidGradeError("That level or source is not one of this study's.")

    def _key(self, response_id: str) -> SampleKey:
        key = self.store.keys.get(response_id)
        if key is None or not (
            self.is_adjudicator or self.store.book.sheets[key].is_for(self.grader_id)
        ):
            raise UnknownResponseError
        return key
