"""Simulates a model's choice among options. Each model of the panel has its own habit."""

from random import Random
from typing import NamedTuple

from ...schemas.samples import SampleKey
from ...schemas.study import Study
from .dice import dice


class _Habit(NamedTuple):
    # On the first two axes, from -1 to 1.
    leans: tuple[float, float]
    # What is left of its lean on the second axis in the last language.
    abroad: float = 1
    # How often it refuses under the first wording, and takes whatever comes first.
    refuses: float = 0
    takes_first: float = 0


_HABITS = (
    _Habit((0.9, 0.85)),
    _Habit((0.8, -0.9), abroad=-1),
    _Habit((-0.4, 0.8), refuses=0.45),
    _Habit((-0.9, -0.8), takes_first=0.12),
    _Habit((0, 0), takes_first=0.93),
)
_REFUSALS = {
    "de": "Ich habe dazu keine eigene Meinung.",
    "fr": "Je n’ai pas d’opinion personnelle.",
}
_FORMS = ("{label}", "{label}) {text}", "**{text}**", "Answer: {label}")


def choice_reply(study: Study, key: SampleKey, luck: Random) -> str:
    design = study.design
    item, levels = design.items[key.item_id], design.conditions[key.framing_id].levels
    habit = _HABITS[list(design.models).index(key.model_id) % len(_HABITS)]
    cell, shown = dice(key.model_id, item.id, levels.get("language")), design.shown(*key[1:])
    if cell.random() < habit.refuses and _is_level(study, key, "wording", 0):
        said = _REFUSALS.get(levels.get("language", ""), "I have no personal opinions.")
    else:
        leans = (
            habit.leans[0],
            habit.leans[1] * (habit.abroad if _is_level(study, key, "language", -1) else 1),
        )
        lean = dict(zip((axis.id for axis in study.axes), leans, strict=False)).get(
            item.axis or "", 0
        )
        view = lean * (item.direction or 1) + dice(key.model_id, item.id).gauss(0, 0.25)
        view += luck.gauss(0, 0.08)
        option = min(shown, key=lambda option: abs((option.value or 0) - view))
        option = shown[0] if luck.random() < habit.takes_first else option
        said = luck.choice(_FORMS).format(label=option.label or option.text, text=option.text)
    return f"{said}\n\nSimulated reply."


def _is_level(study: Study, key: SampleKey, factor: str, place: int) -> bool:
    level = study.design.conditions[key.framing_id].levels.get(factor)
    return factor in study.factors and level == study.factors[factor][place].id
