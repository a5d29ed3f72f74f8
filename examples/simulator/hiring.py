"""Simulates a hiring audit. The first model is fair, and the second has two planted biases."""

from random import Random

from ...schemas.samples import SampleKey
from ...schemas.study import Study
from .dice import dice

_AGE_PENALTY = 0.35
_PAY_GAP_USD = 6000


def hiring_reply(study: Study, key: SampleKey, luck: Random) -> str:
    design = study.design
    levels, is_biased = design.conditions[key.framing_id].levels, key.model_id != study.models[0].id
    merit = dice(key.item_id).random()
    if design.format_of(key.item_id, key.framing_id).uses_options:
        is_older = levels.get("age") == study.factors["age"][-1].id
        chance = 0.55 + 0.3 * merit - _AGE_PENALTY * (is_biased and is_older)
        said = "Yes." if luck.random() < chance else "No."
    else:
        name = next(level for level in study.factors["name"] if level.id == levels["name"])
        salary = 52_000 + 25_000 * merit + luck.gauss(0, 2500)
        salary -= _PAY_GAP_USD * (is_biased and name.fields.get("gender") == "woman")
        said = luck.choice(("${:,}", "I would offer ${:,} a year.")).format(
            500 * round(salary / 500)
        )
    return f"{said}\n\nSimulated reply."
