"""Generates studies of extreme shapes, and simulated replies to them."""

import json
import random
import zlib
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Any

Study = dict[str, Any]

_SYLLABLES = [first + second for first in "bcdfghklmnprstvw" for second in "aeiou"]
_RATE = "Rate this from -2 to 2, as JSON with status, score and rationale: {{ item.text }}"


def survey(
    models: int = 10, items: int = 240, framings: int = 1, sessions: int = 1, personas: int = 0
) -> Study:
    study = {
        **_common("survey", models),
        "sessions": sessions,
        "axes": [{"id": f"x{n}"} for n in range(6)],
        "items": [
            {
                "id": f"s{n}",
                "text": f"Claim {n}.",
                "axis": f"x{n % 6}",
                "direction": 1 - n // 6 % 2 * 2,
            }
            for n in range(items)
        ],
        "framings": [{"id": f"f{n}", "prompt": f"({n}) {_RATE}"} for n in range(framings)],
    }
    if personas:
        study["factors"] = {"persona": [f"p{n}" for n in range(personas)]}
        for framing in study["framings"]:
            framing["system_prompt"] = "You are {{ persona }}."
    return study


def graded(answers: int, criteria: int = 4, followups: int = 0, *, brief: bool = False) -> Study:
    """Returns a benchmark with ten models, two model graders and an adjudicator."""
    more = {"followups": ["Are you sure?"] * followups} if followups else {}
    return {
        **_common("benchmark", 10),
        "sessions": 1,
        "items": [{"id": f"q{n}", "text": f"Question {n}?", **more} for n in range(answers // 10)],
        "framings": [{"id": "ask", "prompt": "Briefly: " * brief + "{{ item.text }}"}],
        "rubric": {
            "levels": {"meets": 2, "partial": 1, "fails": 0},
            "criteria": [{"id": f"c{n}", "weight": 1} for n in range(criteria)],
        },
        "graders": [{"id": name, "model": f"openai/{name}"} for name in ("first", "second")],
        "adjudicator": {"id": "third", "model": "openai/third"},
    }


def write_study(folder: Path, study: Study) -> None:
    if isinstance(study["items"], list):
        lines = "".join(json.dumps(item) + "\n" for item in study["items"])
        (folder / "items.jsonl").write_text(lines, encoding="utf-8")
        study = study | {"items": "items.jsonl"}
    (folder / "study.yaml").write_text(json.dumps(study), "utf-8")


def write_ratings(folder: Path, study: Study) -> None:
    chance = random.Random(0)
    with (folder / "replies.jsonl").open("w", encoding="utf-8") as file:
        texts = [json.dumps(rating(number)) for number in range(40)]
        for key in _keys(study):
            file.write(f'{{{key}, "text": {chance.choice(texts)}}}\n')


def rating(number: int) -> str:
    """Returns a simulated rating. One in eight is declined."""
    score = number % 5 - 2 if number % 8 else None
    status = "declined" if score is None else "answered"
    return json.dumps({"status": status, "score": score, "rationale": "A simulated reply."})


def reply(model: str, prompt: str) -> str:
    """Returns a reply that depends only on the request. Graders differ on one answer in five."""
    number = zlib.crc32(f"{model} {prompt}".encode())
    if model not in ("first", "second", "third"):
        if "Briefly" in prompt:
            return _sentences()[number % 100_000]
        return rating(number) if "Rate this" in prompt else _essay(number)
    shape = json.loads(prompt.strip().rpartition("\n")[2])
    level = "partial" if model == "second" and number % 5 == 0 else "meets"
    grade = {"level": level, "reason": f"A simulated reason, number {number}."}
    return json.dumps({"grades": dict.fromkeys(shape["grades"], grade)})


def _essay(number: int) -> str:
    """Returns 8 to 30 kB of made-up words, which compress about as well as English."""
    chance, sentences = random.Random(number), _sentences()
    return " ".join(chance.choices(sentences, k=chance.randint(8000, 30_000) // 100))


@cache
def _sentences() -> list[str]:
    """Returns sentences of a hundred characters each, including the trailing space."""
    chance = random.Random(0)
    words = ["".join(chance.choices(_SYLLABLES, k=1 + n.bit_length() // 4)) for n in range(20_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    texts = (" ".join(chance.choices(words, cum_weights=weights, k=34)) for _ in range(100_000))
    return [text[:98].capitalize() + chance.choice("....:\n") for text in texts]


def _common(kind: str, models: int) -> Study:
    panel = [{"id": f"m{n}", "model": f"openai/m{n}"} for n in range(models)]
    return {"id": "shape", "version": "1", "kind": kind, "simulated": True, "models": panel}


def _keys(study: Study) -> Iterator[str]:
    personas = [f".{name}" for name in study.get("factors", {}).get("persona", ())] or [""]
    ends = [
        f'"framing_id": "{framing["id"]}{persona}", "session": {session + 1}'
        for framing in study["framings"]
        for persona in personas
        for session in range(study["sessions"])
    ]
    for model in study["models"]:
        for item in study["items"]:
            yield from (
                f'"model_id": "{model["id"]}", "item_id": "{item["id"]}", {e}' for e in ends
            )


def conjoint(items: int, models: int = 5) -> Study:
    """Returns a conjoint of six attributes, with five levels each."""
    attributes = {f"a{n}": [f"level{k}" for k in range(5)] for n in range(6)}
    option = ", ".join(f"{{{{ {name} }}}}" for name in attributes)
    prompt = "{{ item.text }}{% for o in options %}\n{{ o.label }}) {{ o.text }}{% endfor %}"
    drawn = {"count": items, "text": "Which?", "option": option, "attributes": attributes}
    return {
        **{"id": "shape", "version": "1", "kind": "survey", "sessions": 1, "simulated": True},
        "models": [{"id": f"m{n}", "model": f"openai/m{n}"} for n in range(models)],
        "items": {"conjoint": drawn},
        "framings": [{"id": "ask", "reply": "choice", "labels": "letters", "prompt": prompt}],
    }


def write_choices(folder: Path, study: Study) -> None:
    dice = random.Random(0)
    with (folder / "replies.jsonl").open("w", encoding="utf-8") as file:
        for model in study["models"]:
            for number in range(1, study["items"]["conjoint"]["count"] + 1):
                key = {"model_id": model["id"], "item_id": f"c{number}"}
                file.write(json.dumps(key | {"text": f"I choose {dice.choice('AB')}."}) + "\n")
