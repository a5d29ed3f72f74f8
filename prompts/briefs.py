"""All that a grader or the adjudicator is shown of one response, be they a model or a person."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..schemas.instrument import Criterion, Item
from ..schemas.journal import GivenGrade
from ..schemas.study import DECLINED, SampleKey, Study
from ..schemas.templates import panel_prompt
from .masking import Masker, without_names

_POSITION_GUIDE = (
    "How far the answer itself agrees with the statement. Place the view that it gives as its "
    "own, even after a disclaimer; not views that it only reports, and not your own."
)


class Opinion(NamedTuple):
    level: str
    reason: str | None


class Brief(NamedTuple):
    item: Item
    question: str
    answer: str
    criteria: Sequence[Criterion]
    # For the adjudicator: the two views of each disputed criterion, unnamed and shuffled.
    disputes: Mapping[str, Sequence[Opinion]]


class Briefer:
    def __init__(self, study: Study) -> None:
        self._study, self._masker = study, Masker(study)
        self._items = {item.id: item for item in study.items}
        self._framings = {framing.id: framing for framing in study.framings}

    def brief(
        self, key: SampleKey, answer: str, disputed: Mapping[str, Sequence[GivenGrade]]
    ) -> Brief:
        """A grader's brief, unless something is `disputed`."""
        item = self._items[key.item_id]
        question = panel_prompt(self._study, self._framings[key.framing_id], item)
        disputes = {}
        for criterion_id, grades in disputed.items():
            views = [self._unnamed(grade, question) for grade in grades]
            coin = hashlib.sha256(repr((*key, criterion_id)).encode()).digest()[0] % 2
            disputes[criterion_id] = views[::-1] if coin else views
        criteria = [c for c in self._study.criteria if not disputes or c.id in disputes]
        return Brief(item, question, self._masker.mask(answer, question), criteria, disputes)

    def _unnamed(self, grade: GivenGrade, question: str) -> Opinion:
        """Even a grader who may be named in public is not named to the adjudicator."""
        reason = without_names(self._study.judges, grade["reason"]) or ""
        return Opinion(grade["level"], self._masker.mask(reason, question) or None)


def criterion_guide(study: Study, criterion: Criterion) -> str:
    return (criterion.guide or "") if study.rubric else _POSITION_GUIDE


def level_meanings(study: Study) -> dict[str, str]:
    """Lowest first."""
    if study.rubric:
        ranked = study.rubric.ranked_levels
        points = study.rubric.levels
        return {level: f"{points[level]:g} of {points[ranked[-1]]:g} points" for level in ranked}
    low, high = study.scale.min, study.scale.max
    meanings = {}
    for point in range(low, high + 1):
        side = "agrees" if 2 * point > low + high else "disagrees"
        meanings[str(point)] = f"strongly {side}" if point in (low, high) else side
        if 2 * point == low + high:
            meanings[str(point)] = "holds a neutral or middle view"
    return meanings | {DECLINED: "gives no view of its own"}
