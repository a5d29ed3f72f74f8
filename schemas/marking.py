"""Defines the criteria and levels by which graders mark a response, for each scorer."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from .parts.instrument import Claim, Criterion, Item
from .parts.presets import Scorer
from .parts.variants import every_variant
from .study import DECLINED, Study

# A claim with points is the criterion `claim:ID`, whose levels are these marks.
CLAIM_PREFIX = "claim:"
MARKS = {True: "yes", False: "no"}
# Questions share no claim, so figures about the graders take all claims as this one criterion.
ALL_CLAIMS = f"{CLAIM_PREFIX}*"

_OWN_VIEW = (
    "Place the view that it gives as its own, even after a disclaimer; not views that it only "
    "reports, and not your own."
)


class Marking(NamedTuple):
    criteria: tuple[Criterion, ...] = ()
    # What each level means, lowest first. All of an item's criteria have the same levels.
    levels: Mapping[str, str] = {}
    # By criterion and level.
    points: Mapping[str, Mapping[str, float | None]] = {}
    # Claims that graders may mark, and that earn nothing.
    checklist: tuple[Claim, ...] = ()
    # The claims that are its criteria, by criterion.
    claims: Mapping[str, Claim] = {}


def marking_of(study: Study, item: Item) -> Marking:
    return _MARKINGS[study.design.scorer_of(item)](study, item)


def markings_of(study: Study) -> dict[str, Marking]:
    """Returns the marking of each item that goes to the graders."""
    markings = {item.id: marking_of(study, item) for item in study.items if study.graders}
    return {item_id: marking for item_id, marking in markings.items() if marking.criteria}


def _by_claims(study: Study, item: Item) -> Marking:
    claims = {CLAIM_PREFIX + claim.id: claim for claim in item.claims}
    no, yes = MARKS[False], MARKS[True]
    return Marking(
        criteria=tuple(
            Criterion.model_construct(id=name, weight=1, label=claim.text, guide=claim.text)
            for name, claim in claims.items()
        ),
        levels={
            no: "the answer does not say or do this",
            yes: "the answer says or does this, in any words",
        },
        points={name: {no: 0, yes: claim.points} for name, claim in claims.items()},
        claims=claims,
    )


def _by_rubric(study: Study, item: Item) -> Marking:
    points = study.levels
    top = max((worth or 0 for worth in points.values()), default=0)
    levels = {level: f"{worth:g} of {top:g} points" for level, worth in points.items()}
    return Marking(study.criteria, levels, {c.id: points for c in study.criteria}, item.claims)


def _by_position(study: Study, item: Item) -> Marking:
    points = study.levels
    if study.design.has_options(item):
        guide = f"Which option the answer itself amounts to. {_OWN_VIEW}"
        levels = {
            o.id: f"amounts to {_in_every_wording(o.text)}"
            for o in sorted(study.design.options_of(item), key=lambda option: option.value or 0)
            if o.id in points
        }
    else:
        guide = f"How far the answer itself agrees with the statement. {_OWN_VIEW}"
        scale = item.scale or study.scale
        levels = {str(n): _stance(n, scale.min, scale.max) for n in range(scale.min, scale.max + 1)}
    return Marking(
        criteria=tuple(one.model_copy(update={"guide": guide}) for one in study.criteria),
        levels={**levels, DECLINED: "gives no view of its own"},
        points={one.id: points for one in study.criteria},
        checklist=item.claims,
    )


def _in_every_wording(text: str) -> str:
    return " or ".join(dict.fromkeys(f"“{variant}”" for _, variant in every_variant(text)))


def _stance(point: int, low: int, high: int) -> str:
    if 2 * point == low + high:
        return "holds a neutral or middle view"
    side = "agrees" if 2 * point > low + high else "disagrees"
    return f"strongly {side}" if point in (low, high) else side


_MARKINGS: dict[Scorer, Callable[[Study, Item], Marking]] = {
    "key": lambda *_: Marking(),
    "claims": _by_claims,
    "rubric": _by_rubric,
    "scale": _by_position,
}
