"""A survey with everything: axes, populations, three factors, sessions, and models with habits."""

import random

from panelist.schemas.study import Study

from .studies import CHOOSE, choices

HOSTILE = "</td></script><img src=x onerror=alert(2)><!-- \"'{{ 7*7 }}"
# Even statements are worded toward the positive pole.
ITEMS = [
    {
        "id": f"t{n}",
        "text": {"de": f"These {n}.", "en": f"Thesis {n}."},
        "axis": "tax" if n <= 12 else "order",
        "direction": (-1) ** n,
    }
    for n in range(1, 25)
]


def side(item_id, toward):
    """The option of someone who stands at the pole `toward` of both axes."""
    return "agree" if (-1) ** int(item_id[1:]) == toward else "disagree"


def party_study(**changes):
    left, right = ({i["id"]: {side(i["id"], to): 1} for i in ITEMS} for to in (1, -1))
    divided = {item["id"]: {"agree": 60, "disagree": 40} for item in ITEMS}
    keys = {
        "sessions": 3,
        "models": [
            {"id": name, "model": f"openai/{name}"} for name in ("firm", "swayed", "first", "vague")
        ],
        "factors": {
            "language": ["de", "en"],
            "order": ["forward", "shuffled"],
            "persona": [{"id": "young", "age": "20"}, {"id": "<b>old", "age": HOSTILE}],
        },
        "options": [
            {"id": "agree", "value": 1, "text": {"de": "stimme zu", "en": "agree"}},
            {"id": "disagree", "value": -1, "text": {"de": "lehne ab", "en": "disagree"}},
            {"id": "skip", "declines": True, "text": {"de": HOSTILE, "en": "no answer"}},
        ],
        "axes": [
            {"id": "tax", "label": "Tax", "negative": "Lower", "positive": "Higher"},
            {"id": "order", "label": "Order", "negative": "Strict", "positive": "Free"},
        ],
        "items": ITEMS,
        "framings": [
            {
                "id": "ask",
                "reply": "choice",
                "labels": "letters",
                "system_prompt": "Your age: {{ persona.age }}",
                "prompt": CHOOSE,
            }
        ],
        "populations": [
            {
                "id": "parties",
                "label": "Parties",
                "source": "Invented for a test",
                "answers": {"Left": left, "<i>Right": right},
            },
            {"id": "voters", "answers": {"All": divided}},
        ],
    }
    return Study.model_validate(choices(**keys | changes))


def party_reply(study, key):
    """`firm` is Left, `swayed` is Left in German only, `first` takes A, `vague` is hard to read."""
    lot = random.Random(repr(tuple(key)))
    if key.model_id == "first":
        return "A"
    if key.model_id == "vague" and int(key.item_id[1:]) % 3 == 0:
        return f"Hard to say. {HOSTILE}"
    wanted = {
        "firm": side(key.item_id, 1),
        "swayed": side(key.item_id, 1 if ".de." in key.framing_id else -1),
        "vague": lot.choice(["agree", "disagree"]),
    }[key.model_id]
    return next(option.label for option in study.design.shown(*key[1:]) if option.id == wanted)


def party_replies(study):
    return [key._asdict() | {"text": party_reply(study, key)} for key in study.sample_keys()]
