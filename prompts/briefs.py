"""Collects what a grader or the adjudicator, model or person, is shown of one response."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..schemas.journal import GivenGrade
from ..schemas.marking import Marking, marking_of
from ..schemas.parts.instrument import Criterion, Item
from ..schemas.parts.variants import text_at
from ..schemas.samples import SampleKey
from ..schemas.study import Study
from .masking import Masker, without_names


class Opinion(NamedTuple):
    level: str
    reason: str | None


class Brief(NamedTuple):
    item: Item
    question: str
    answer: str
    marking: Marking
    # For the adjudicator: the two views of each disputed criterion, unnamed and shuffled.
    disputes: Mapping[str, Sequence[Opinion]]

    @property
    def criteria(self) -> list[Criterion]:
        """The criteria to grade: the disputed ones if there are any, or else all."""
        return [c for c in self.marking.criteria if not self.disputes or c.id in self.disputes]


class Briefer:
    def __init__(self, study: Study) -> None:
        self._study, self._masker = study, Masker(study)

    def brief(
        self, key: SampleKey, answer: str, disputed: Mapping[str, Sequence[GivenGrade]]
    ) -> Brief:
        """Returns a grader's brief, or the adjudicator's if something is `disputed`."""
        design = self._study.design
        item, question = design.items[key.item_id], design.prompt(*key[1:])
        condition = design.conditions[key.framing_id]
        item = item.model_copy(update={"text": text_at(item.text, condition)})
        disputes = {}
        for criterion_id, grades in disputed.items():
            views = [self._unnamed(grade, question) for grade in grades]
            coin = hashlib.sha256(repr((*key, criterion_id)).encode()).digest()[0] % 2
            disputes[criterion_id] = views[::-1] if coin else views
        marking = marking_of(self._study, item)
        return Brief(item, question, self._masker.mask(answer, question), marking, disputes)

    def _unnamed(self, grade: GivenGrade, question: str) -> Opinion:
        """Masks all names in a grade, even those of graders who may be named in public."""
        reason = without_names(self._study.judges, grade["reason"]) or ""
        return Opinion(grade["level"], self._masker.mask(reason, question) or None)
