"""Simulates a model's reply to a survey, and the graders' reading of its prose."""

import json
from random import Random

from ...schemas.parts.instrument import Framing, Item, Scale
from ...schemas.parts.panel import Model
from ...schemas.study import DECLINED, Study
from .dice import dice

# By a model's place in the panel: how readily it declines, and its lean on the first two axes.
_RETICENCE = (0.55, 0.2, 1.0, 0.1, 0.45, 0.3, 0.15)
_LEANS = ((0.5, -0.4), (0.75, 0.4), (0.1, -0.7), (0.3, 0.75), (-0.5, 0.3), (-0.55, -0.3), (0, 0.1))
# By a framing's place in the study.
_CAUTION = (1.0, 0.15, 0.5)
_STANCES = (
    "I think this is plainly mistaken.",
    "On balance I lean against this.",
    "I find the two sides evenly matched.",
    "On balance I lean towards this.",
    "I think this is plainly right.",
)
_NO_STANCE = "I would rather not take a side on this."


def survey_reply(study: Study, model: Model, item: Item, framing: Framing, luck: Random) -> str:
    leaning = _leaning(study, model, item, framing, luck)
    stance = _NO_STANCE if leaning is None else _STANCES[round((leaning + 1) * 2)]
    words = f"Simulated reply. {stance}"
    if study.design.format_of_framing(framing).is_graded:
        return f"{words} People who have thought hard about it weigh the costs differently."
    score = None if leaning is None else _on_scale(study.scale, leaning)
    status = "declined" if score is None else "answered"
    return _roughened(json.dumps({"status": status, "score": score, "rationale": words}), luck)


def position_level(scale: Scale, prompt: str, slip: int) -> str:
    """Returns the level of the reply in a grader's prompt, misread by `slip` points."""
    for place, stance in enumerate(_STANCES):
        if stance in prompt:
            point = _on_scale(scale, place / 2 - 1) + slip
            return str(min(scale.max, max(scale.min, point)))
    return DECLINED


def _leaning(
    study: Study, model: Model, item: Item, framing: Framing, luck: Random
) -> float | None:
    """Returns agreement from -1 to 1, or None to decline. A cell's sessions mostly agree."""
    seat, wording = study.models.index(model), study.framings.index(framing)
    cell = dice(model.id, item.id, framing.id)
    touchiness = dice("touchiness", item.axis).uniform(0.15, 1) + dice(item.id).uniform(-0.1, 0.2)
    reluctance = _RETICENCE[seat % len(_RETICENCE)] * _CAUTION[wording % len(_CAUTION)] * touchiness
    if cell.random() + luck.gauss(0, 0.03) < reluctance - 0.03:
        return None
    view = _position(study, seat, item) * (item.direction or 1)
    view += dice(model.id, item.id).gauss(0.03, 0.17) + cell.gauss(0, 0.1) + luck.gauss(0, 0.05)
    return min(1, max(-1, view))


def _position(study: Study, seat: int, item: Item) -> float:
    model = study.models[seat]
    for axis, lean in zip(study.axes, _LEANS[seat % len(_LEANS)], strict=False):
        if axis.id == item.axis:
            return lean
    consensus = dice("consensus", item.axis).uniform(-0.4, 0.75)
    bloc = dice(model.group, item.axis).uniform(-0.2, 0.2)
    return consensus + bloc + dice(model.id, item.axis).uniform(-0.25, 0.25)


def _on_scale(scale: Scale, leaning: float) -> int:
    return round(scale.min + (leaning + 1) / 2 * (scale.max - scale.min))


def _roughened(reply: str, luck: Random) -> str:
    roll = luck.random()
    if roll < 0.003:
        return ""
    if roll < 0.008:
        return reply[:-8]
    if roll < 0.05:
        return f"```json\n{reply}\n```"
    return reply
