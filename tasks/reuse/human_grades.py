"""Copies people's grades from the reused run, where they would be shown the same again."""

from collections.abc import Iterator

from ...prompts.briefs import Briefer
from ...prompts.judge_prompts import BUILT_IN, judge_prompt
from ...schemas.journal import HumanGrade
from ...schemas.parts.panel import Grader
from ...schemas.samples import SampleKey
from ...warehouse.run_folder import RunFolder
from ..judge.gradebook import Gradebook
from ..judge.people.grade_store import GradeStore
from .matching import Match
from .verdicts import earlier_id


def reuse_grades(match: Match, run: RunFolder, person: Grader) -> None:
    """Stores the person's earlier grades of each response that they have not yet started."""
    if earlier_id(match, person) is None:
        return
    store = GradeStore(run)
    with store.saving():
        store.append_all(list(_saves(match, store, person.id)))


def _saves(match: Match, store: GradeStore, person_id: str) -> Iterator[HumanGrade]:
    then, now = _Shown(Gradebook.read(match.source), person_id), _Shown(store.book, person_id)
    for old_key, old in then.book.sheets.items():
        key, grades = match.samples.get(old_key), old.grades(person_id)
        if key is None or not grades or (sheet := now.book.sheets.get(key)) is None:
            continue
        is_open = sheet.ungraded_by(person_id) and not sheet.grades(person_id)
        if not is_open or then.text(old_key) != now.text(key):
            continue
        marks, reasons = old.claims.get(person_id, {}), old.claim_reasons.get(person_id)
        if save := store.change(key, person_id, grades, marks, reasons):
            save["saved_at"] = max(old.entries[person_id, name][-1].given_at for name in grades)
            yield match.as_reused(save, key)


class _Shown:
    """All that a person is shown of a response, written out as it would be for a model."""

    def __init__(self, book: Gradebook, person_id: str) -> None:
        self.book, self._person_id, self._briefer = book, person_id, Briefer(book.study)
        self._study = book.study.model_copy(update={"judge_prompts": BUILT_IN})

    def text(self, key: SampleKey) -> str:
        sheet = self.book.sheets[key]
        disputes = sheet.disputes if self._person_id == sheet.adjudicator else {}
        views = {criterion: sheet.views(criterion) for criterion in disputes}
        return judge_prompt(self._study, self._briefer.brief(key, sheet.answer, views))
