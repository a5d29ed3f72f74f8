"""Tracks the current grades and rulings of one response, and those that they replaced."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ...schemas.journal import GivenGrade

# A grade revision counts how often each grader has changed a level. It has no text in it, so it
# is the same in a redacted journal, where its key is `basis`.
FIRST_GRADE_REVISION = "1:1"


class Entry(NamedTuple):
    grade: GivenGrade
    given_at: float
    grade_revision: str | None = None


class Superseded(NamedTuple):
    grader_id: str
    criterion_id: str
    entry: Entry
    fate: str


@dataclass(slots=True)
class Sheet:
    # Answers can be long, so they are fetched when needed.
    fetch_answer: Callable[[], str]
    criteria: Sequence[str]
    # Who grades this response: a second grader with a sample is here only if it was drawn.
    graders: Sequence[str]
    adjudicator: str | None
    # By grader and criterion, oldest first.
    entries: dict[tuple[str, str], list[Entry]] = field(default_factory=dict)
    claims: dict[str, dict[str, bool]] = field(default_factory=dict)
    # A person's reasons for those marks, by grader and claim.
    claim_reasons: dict[str, dict[str, str]] = field(default_factory=dict)
    # How often each model has been asked.
    attempts: dict[str, int] = field(default_factory=dict)

    @property
    def answer(self) -> str:
        return self.fetch_answer()

    def add(
        self,
        grader_id: str,
        grades: Mapping[str, GivenGrade],
        claims: Mapping[str, bool],
        given_at: float,
        grade_revision: Mapping[str, str] | None = None,
        claim_reasons: Mapping[str, str] | None = None,
    ) -> None:
        rules = grader_id == self.adjudicator
        for criterion, grade in grades.items():
            on = (grade_revision or {}).get(criterion, FIRST_GRADE_REVISION) if rules else None
            self.entries.setdefault((grader_id, criterion), []).append(Entry(grade, given_at, on))
        if claims and not rules:
            self.claims.setdefault(grader_id, {}).update(claims)
            # A reason belongs to the mark that it came with.
            standing = self.claim_reasons.get(grader_id, {})
            kept = {claim: reason for claim, reason in standing.items() if claim not in claims}
            if standing or claim_reasons:
                self.claim_reasons[grader_id] = {**kept, **(claim_reasons or {})}

    def grades(self, grader_id: str) -> dict[str, GivenGrade]:
        """Returns the grades that count: a grader's latest or the rulings on present disputes."""
        disputes = self.disputes if grader_id == self.adjudicator else {}
        return {
            criterion: entry.grade
            for criterion in self.criteria
            for entry in self.entries.get((grader_id, criterion), ())
            if entry.grade_revision == disputes.get(criterion)
        }

    @property
    def open_passes(self) -> list[str]:
        """The graders whose grades may be shown. Each pass is whole.

        None may until the response has the passes that its score needs: both where there is an
        adjudicator, and otherwise the first.
        """
        whole = [who for who in self.graders if not self.ungraded_by(who)]
        needed = self.graders if self.adjudicator else self.graders[:1]
        return whole if set(needed) <= set(whole) else []

    @property
    def disputes(self) -> dict[str, str]:
        """The grade revision of each criterion on which the graders differ, ruled on or not."""
        if not (self.adjudicator and self.open_passes):
            return {}
        disputes = {}
        for criterion in self.criteria:
            first, second = (self._levels(grader, criterion) for grader in self.graders)
            if first[-1] != second[-1]:
                disputes[criterion] = f"{len(first)}:{len(second)}"
        return disputes

    def views(self, criterion: str) -> list[GivenGrade]:
        """Returns the first grader's grade and the second's."""
        return [self.entries[grader, criterion][-1].grade for grader in self.graders]

    def ungraded_by(self, grader_id: str) -> list[str]:
        """Returns the criteria that this grader or adjudicator has yet to give a level."""
        if grader_id == self.adjudicator:
            ruled = self.grades(grader_id)
            return [criterion for criterion in self.disputes if criterion not in ruled]
        due = self.criteria if grader_id in self.graders else ()
        return [criterion for criterion in due if (grader_id, criterion) not in self.entries]

    def is_for(self, grader_id: str) -> bool:
        """Returns whether this grader or adjudicator has the response to do, done or not."""
        return bool(self.disputes) if grader_id == self.adjudicator else grader_id in self.graders

    def superseded(self) -> Iterator[Superseded]:
        disputes = self.disputes
        for grader in filter(None, (*self.open_passes, self.adjudicator)):
            for criterion in self.criteria:
                entries = self.entries.get((grader, criterion), [])
                for at, entry in enumerate(entries, 1):
                    if any(later.grade_revision == entry.grade_revision for later in entries[at:]):
                        yield Superseded(grader, criterion, entry, "corrected")
                    elif entry.grade_revision and entry.grade_revision != disputes.get(criterion):
                        yield Superseded(grader, criterion, entry, "voided")

    def _levels(self, grader_id: str, criterion: str) -> list[str]:
        """Returns the levels that the grade has passed through. A reworded reason adds none."""
        levels: list[str] = []
        for entry in self.entries[grader_id, criterion]:
            if levels[-1:] != [entry.grade["level"]]:
                levels.append(entry.grade["level"])
        return levels
