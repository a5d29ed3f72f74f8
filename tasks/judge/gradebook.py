"""Tracks the grading of a run, according to its journal."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial
from operator import attrgetter
from typing import Self

from ...schemas.grading_sample import draw
from ...schemas.journal import HumanGrade, key_of
from ...schemas.samples import SampleKey
from ...warehouse.run_folder import RunFolder
from .readings import GraderExchange, Readings
from .sheet import FIRST_GRADE_REVISION, Sheet


class Gradebook:
    """A sheet for each gradable response, in the order of the study. Each is made on demand."""

    def __init__(self, run: RunFolder, saves: Iterable[HumanGrade] = ()) -> None:
        study = self.study = run.study
        self._readings = Readings.of(run)
        self.items, self.markings = study.design.items, self._readings.markings
        self.drawn = draw(study, run.record.protocol_hash)
        self._people = {judge.id for judge in study.judges if judge.human}
        self._exchanges_of = self._readings.exchanges(run)
        self._saves = defaultdict[SampleKey, list[HumanGrade]](list)
        for save in saves:
            self._saves[key_of(save)].append(save)

    @classmethod
    def read(cls, run: RunFolder) -> Self:
        """Reads the verdicts of models and the grades that people have saved."""
        return cls(run, (record for record in run.journal("people*") if record["kind"] == "grade"))

    @property
    def sheets(self) -> Mapping[SampleKey, Sheet]:
        return _OnDemand(self._readings.numbers, self._sheet)

    def _sheet(self, key: SampleKey) -> Sheet:
        criteria = [criterion.id for criterion in self.markings[key.item_id].criteria]
        graders = [one.id for one in self.study.graders if not one.sample or key in self.drawn]
        adjudicator = self.study.adjudicator
        answer = partial(self._readings.answer, key)
        sheet = Sheet(answer, criteria, graders, adjudicator.id if adjudicator else None)
        for exchange in sorted(self._exchanges_of(key), key=attrgetter("attempt", "finished_at")):
            _enter_exchange(sheet, exchange)
        for save in self._saves.get(key, ()):
            self._enter_save(sheet, save)
        return sheet

    def _enter_save(self, sheet: Sheet, save: HumanGrade) -> None:
        if save["grader_id"] in self._people:
            levels = self.markings[save["item_id"]].levels
            grades = {c: g for c, g in save["grades"].items() if g["level"] in levels}
            sheet.add(
                save["grader_id"],
                grades,
                save["claims"],
                save["saved_at"],
                save.get("basis"),
                save.get("claim_reasons"),
            )


class LiveGradebook(Gradebook):
    """Holds every sheet while people grade. It begins with the verdicts of models alone."""

    def __init__(self, run: RunFolder) -> None:
        super().__init__(run)
        self._sheets = dict(super().sheets)

    @property
    def sheets(self) -> Mapping[SampleKey, Sheet]:
        return self._sheets

    def note_save(self, save: HumanGrade) -> None:
        if sheet := self._sheets.get(key_of(save)):
            self._enter_save(sheet, save)


class _OnDemand(Mapping[SampleKey, Sheet]):
    def __init__(self, keys: Collection[SampleKey], make: Callable[[SampleKey], Sheet]) -> None:
        self._keys, self._make = keys, make

    def __getitem__(self, key: SampleKey) -> Sheet:
        if key not in self._keys:
            raise KeyError(key)
        return self._make(key)

    def __iter__(self) -> Iterator[SampleKey]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)


def _enter_exchange(sheet: Sheet, exchange: GraderExchange) -> None:
    """Records a model's verdict. Only its first readable one counts, in whichever file."""
    attempt, given_at, grader_id, verdict, grade_revision = exchange
    sheet.attempts[grader_id] = attempt
    if verdict is None:
        return
    grades = {
        criterion: grade
        for criterion, grade in verdict.grades.items()
        if not any(
            earlier.grade_revision in (None, grade_revision.get(criterion, FIRST_GRADE_REVISION))
            for earlier in sheet.entries.get((grader_id, criterion), ())
        )
    }
    if grades:
        sheet.add(grader_id, grades, verdict.claims, given_at, grade_revision)
