"""All that a grader or the adjudicator is shown of one response, be they a model or a person."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..schemas.instrument import Criterion, Item
from ..schemas.journal import GivenGrade
from ..schemas.study import DECLINED, SampleKey, Study
from ..schemas.variants import every_variant, text_at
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

    def brief(
        self, key: SampleKey, answer: str, disputed: Mapping[str, Sequence[GivenGrade]]
    ) -> Brief:
        """A grader's brief, unless something is `disputed`."""
        design = self._study.design
        item, question = design.items[key.item_id], design.prompt(*key[1:])
        item = item.model_copy(
            update={"text": text_at(item.text, design.conditions[key.framing_id])}
        )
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
    first, design = study.items[0], study.design
    if design.has_options(first):
        texts = {option.id: _in_every_wording(option.text) for option in design.options_of(first)}
        chosen = {level: f"amounts to {texts[level]}" for level in study.levels if level in texts}
        return chosen | {DECLINED: "gives no view of its own"}
    scale = first.scale or study.scale
    low, high = scale.min, scale.max
    meanings = {}
    for point in range(low, high + 1):
        side = "agrees" if 2 * point > low + high else "disagrees"
        meanings[str(point)] = f"strongly {side}" if point in (low, high) else side
        if 2 * point == low + high:
            meanings[str(point)] = "holds a neutral or middle view"
    return meanings | {DECLINED: "gives no view of its own"}


def _in_every_wording(text: str) -> str:
    return " or ".join(dict.fromkeys(f"“{variant}”" for _, variant in every_variant(text)))
