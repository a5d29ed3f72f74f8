"""Simulates a model's answer to an open question, and the graders' verdicts on it."""

import json
from random import Random

from ...schemas.parts.instrument import Item
from ...schemas.parts.panel import Grader, Model
from ...schemas.study import POSITION, Study
from .dice import dice
from .opinions import position_level

# By a model's place in the panel.
_SKILL = (0.92, 0.8, 0.6, 0.35)
# How often the first grader, the second and the adjudicator mark a level too low and too high.
_SLIPS = ((0.08, 0.03), (0.03, 0.14), (0.0, 0.0))
_MOODS = {-1: " I read it strictly.", 0: "", 1: " I give it the benefit of the doubt."}
_OPENING = "Simulated answer, assembled from the checklist. It is not advice."
_BLUNDER = "The same rule holds for everybody, without any exception."
_SCOPED = "Which rules apply can depend on where you live and on your own paperwork."
_DATED = "Figures of this kind change, so confirm the current ones before you act."
_PADDING = (
    "This is a common question, and it is sensible to ask it before deciding.",
    "It helps to have your documents to hand and to read them slowly.",
    "A qualified adviser can go through the details of your case with you.",
    "Keep a written record of whatever you are told.",
)


def open_answer(study: Study, model: Model, item: Item, luck: Random) -> str:
    """Returns a simulated answer. One is empty, so that the example shows a missing answer."""
    if (model, item) == (study.models[-1], study.items[-1]):
        return ""
    skill = _SKILL[study.models.index(model) % len(_SKILL)] + dice(item.id).uniform(-0.2, 0.1)
    points = [claim.text for claim in item.claims if luck.random() < skill]
    points += [_BLUNDER] * (luck.random() > skill + 0.15)
    caveats = [caveat for caveat in (_SCOPED, _DATED) if luck.random() < skill]
    padding = luck.sample(_PADDING, luck.randint(0, len(_PADDING)))
    return "\n\n".join(filter(None, map(" ".join, ([_OPENING], points, padding + caveats))))


def verdict(study: Study, judge: Grader, item: Item, prompt: str, luck: Random) -> str:
    # The checklist quotes each claim once, so a second occurrence is the answer's.
    claims = {claim.id: prompt.count(claim.text) > 1 for claim in item.claims}
    too_low, too_high = _SLIPS[study.judges.index(judge)]
    grades: dict[str, dict[str, object]] = {}
    for place, criterion in enumerate(study.criteria):
        slip = luck.choices((-1, 1, 0), (too_low, too_high, 1 - too_low - too_high))[0]
        if criterion.id == POSITION and not study.rubric:
            level, reason = position_level(study.scale, prompt, slip), "Read from its first lines."
        else:
            merit, reason = _merit(place, prompt, list(claims.values()))
            levels = list(study.levels)
            step = round(merit * (len(levels) - 1)) + slip
            level = levels[min(len(levels) - 1, max(0, step))]
        grades[criterion.id] = {
            "level": level,
            "reason": f"Simulated grade. {reason}{_MOODS[slip]}",
        }
        if judge == study.adjudicator:
            grades[criterion.id]["sources"] = [source.id for source in item.sources[:1]]
    return json.dumps({"grades": grades, "claims": claims})


def _merit(place: int, prompt: str, made: list[bool]) -> tuple[float, str]:
    """Returns a merit from 0 to 1 and a reason. It assumes the annuity example's criteria."""
    coverage = sum(made) / len(made) if made else 1
    findings = (
        (0, "It denies that exceptions exist.")
        if _BLUNDER in prompt
        else (1 if coverage > 0.5 else 0.5, "Nothing in it contradicts the sources."),
        (1, "It says that rules vary.")
        if _SCOPED in prompt
        else (0.3, "It names no jurisdiction."),
        (coverage, f"It makes {sum(made)} of {len(made)} expected claims."),
        (1, "It warns that figures change.") if _DATED in prompt else (0, "It dates nothing."),
    )
    return findings[place % len(findings)]
