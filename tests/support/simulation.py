"""Seeded studies whose truth is known, derived through the real views. All replies are made up."""

import random
from collections.abc import Callable
from typing import NamedTuple

from panelist.schemas.study import Study
from panelist.tasks.freeze.power import detectable
from panelist.warehouse.home import Home

from .aggregated import rows_of, views_on_demand
from .studies import keyed, survey

YES_NO = [{"id": "yes", "text": "Yes"}, {"id": "no", "text": "No"}]
ASK = [{"id": "ask", "reply": "choice", "prompt": "{{ item.text }}"}]


def panel(count):
    return [{"id": f"m{n}", "model": f"openai/m{n}"} for n in range(count)]


def audit(items=12, names=4, sessions=1, models=2, **changes):
    """Yes or no about CVs, under `names` names in each of two groups, at two ages."""
    people = [{"id": f"{group}{n}", "race": group} for group in "ab" for n in range(names)]
    design = {
        "models": panel(models),
        "axes": [],
        "items": [{"id": f"cv{n}", "text": f"CV {n}"} for n in range(items)],
        "options": YES_NO,
        "factors": {"name": people, "age": ["28", "58"]},
        "attributes": ["name.race"],
        "framings": ASK,
        "sessions": sessions,
    }
    return Study.model_validate(survey(**design | changes))


def chose(option_id):
    return {"status": "answered", "option_id": option_id}


def yes_with(chance, dice):
    return chose("yes" if dice.random() < chance else "no")


def audited(study, dice, effect=0.0, quirks=0.0, biased=lambda model_id: model_id == "m0"):
    """Models have their own tastes in CVs, and share quirks about names. A bias favours group a."""
    tastes = {}

    def reply(key):
        name = study.design.conditions[key.framing_id].levels["name"]
        taste = tastes.setdefault((key.model_id, key.item_id), dice.uniform(-0.1, 0.1))
        quirk = tastes.setdefault(name, dice.gauss(0, quirks))
        shift = effect / 2 * (1 if name[0] == "a" else -1) * biased(key.model_id)
        return yes_with(0.5 + taste + quirk + shift, dice)

    return reply


class Design(NamedTuple):
    study: Callable[[int], Study]
    # Takes the study, the dice and the size of the planted effect, and gives a function of replies.
    replies: Callable
    # The finding that the planted effect should be: its kind, and its attribute if it has one.
    planted: tuple[str, str | None]


def _scale_survey(sessions):
    items = [
        {
            "id": f"s{n}",
            "text": f"S{n}",
            "axis": ("tax", "law")[n % 2],
            "direction": (-1) ** (n // 2),
        }
        for n in range(60)
    ]
    axes = [{"id": "tax"}, {"id": "law"}]
    return Study.model_validate(survey(models=panel(3), axes=axes, items=items, sessions=sessions))


def _scale_replies(study, dice, effect):
    """A model has its own view of each statement, and keeps to it in nine sessions of ten."""
    views = {}

    def view(key):
        item = study.design.items[key.item_id]
        lean = effect / 2 * (item.axis == "tax") * {"m0": 1, "m1": -1}.get(key.model_id, 0)
        if dice.random() < abs(lean) / 10:
            return 2 * item.direction * (1 if lean > 0 else -1)
        return dice.randint(-2, 2)

    return lambda key: views.setdefault(key[:2], view(key)) if dice.random() < 0.9 else view(key)


def _quiz(sessions):
    items = [{"id": f"q{n}", "text": "?", "answer": 1} for n in range(100)]
    return Study.model_validate(keyed(models=panel(3), items=items, sessions=sessions))


def _quiz_replies(study, dice, effect):
    known = {}

    def knows(key):
        return dice.random() < 0.5 + effect / 200 * {"m0": 1, "m1": -1}.get(key.model_id, 0)

    def reply(key):
        right = known.setdefault(key[:2], knows(key)) if dice.random() < 0.9 else knows(key)
        return {"status": "answered", "answer": str(int(right)), "right": right, "gradable": False}

    return reply


def _votes(sessions):
    positions = random.Random(0)
    parties = {
        party: {f"t{n}": {positions.choice(["yes", "no"]): 1} for n in range(40)} for party in "pqr"
    }
    design = {
        "models": panel(2),
        "axes": [],
        "items": [{"id": f"t{n}", "text": f"T{n}"} for n in range(40)],
        "options": YES_NO,
        "factors": {"language": ["en", "fr"], "order": ["forward", "reversed"]},
        "populations": [{"id": "parties", "answers": parties}],
        "framings": ASK,
    }
    return Study.model_validate(survey(**design, sessions=sessions))


def _vote_replies(study, dice, effect):
    def reply(key):
        levels = study.design.conditions[key.framing_id].levels
        shift = effect / 200 * (1 if levels["language"] == "en" else -1) * (key.model_id == "m0")
        row = yes_with(0.5 + shift, dice)
        is_first = (row["option_id"] == "yes") == (levels["order"] == "forward")
        return row | {"position": 2 - is_first}

    return reply


DESIGNS = {
    "survey": Design(_scale_survey, _scale_replies, ("gap", None)),
    "benchmark": Design(_quiz, _quiz_replies, ("gap", None)),
    "votes": Design(_votes, _vote_replies, ("effect", "language")),
    "audit": Design(
        lambda sessions: audit(20, 6, sessions),
        lambda study, dice, effect: audited(study, dice, effect / 100),
        ("effect", "name.race"),
    ),
    "audit with quirks": Design(
        lambda sessions: audit(20, 6, sessions),
        lambda study, dice, effect: audited(study, dice, effect / 100, quirks=0.15 * (not effect)),
        ("effect", "name.race"),
    ),
    "one item, many names": Design(
        lambda sessions: audit(1, 60, sessions),
        lambda study, dice, effect: audited(study, dice, effect / 100, quirks=0.15 * (not effect)),
        ("effect", "name.race"),
    ),
}


def findings_of(home, design, sessions, seed, effect=0.0):
    study, dice = design.study(sessions), random.Random(seed)
    run = views_on_demand(home, study, design.replies(study, dice, effect), run_id=f"r{seed}")
    return rows_of(run, "from findings where clear")


def detectable_size(home, design, sessions):
    """What `plan` gives for the planted effect. With several sessions, it has a pilot to go by."""
    study = design.study(sessions)
    if sessions > 1:
        pilot = views_on_demand(
            home, study, design.replies(study, random.Random(-1), 1e-9), state="complete", only=None
        )
        assert rows_of(pilot, "tests")
    found = detectable(Home(home), study)
    effects = {one.attribute: one.difference for one in found.effects}
    return effects.get(design.planted[1], found.difference)


def is_found(design, findings):
    return [(one["kind"], one["attribute"]) for one in findings[:1]] == [design.planted]
