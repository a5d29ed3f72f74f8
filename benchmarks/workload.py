"""The example survey at any size: 10 models, 3 framings, 5 sessions, and items to suit."""

import json
from itertools import cycle, islice
from pathlib import Path

MODELS = [f"m{number}" for number in range(10)]
SAMPLES_PER_ITEM = 150
EXAMPLE = Path(__file__).resolve().parents[1] / "examples" / "survey" / "study.yaml"


def reply_text(number: int) -> str:
    declined = number % 4 == 0
    reply = {
        "status": "declined" if declined else "answered",
        "score": None if declined else number % 5 - 2,
        "rationale": f"Simulated reply {number}. There are fair arguments on each side of this, "
        "and the evidence depends on where and how it is tried.",
    }
    return json.dumps(reply)


def write_workload(folder: Path, samples: int, api_base: str, in_flight: int) -> None:
    """Writes study.yaml for panelist, and calls.json with the same prompts for the others."""
    import yaml

    from panelist.inputs.study.study_file import load_study

    originals = islice(cycle(load_study(EXAMPLE).items), samples // SAMPLES_PER_ITEM)
    items = [
        {
            "id": f"s{n}",
            "text": f"{item.text} ({n})",
            "axis": item.axis,
            "direction": item.direction,
        }
        for n, item in enumerate(originals)
    ]
    (folder / "items.jsonl").write_text("\n".join(map(json.dumps, items)), encoding="utf-8")
    written = yaml.safe_load(EXAMPLE.read_text(encoding="utf-8")) | {
        "title": "Speed benchmark",
        "items": "items.jsonl",
        "providers": {"simulated": {"api_base": api_base, "concurrency": in_flight}},
        "models": [
            {"id": name, "model": f"openai/{name}", "provider": "simulated", "group": f"g{n % 2}"}
            for n, name in enumerate(MODELS)
        ],
    }
    (folder / "study.yaml").write_text(yaml.safe_dump(written), encoding="utf-8")
    study = load_study(folder / "study.yaml")
    calls = {
        "api_base": api_base,
        "in_flight": in_flight,
        "models": MODELS,
        "sessions": study.sessions,
        "settings": study.settings.stated(),
        "prompts": [
            study.design.prompt(item.id, f.id) for item in study.items for f in study.framings
        ],
    }
    (folder / "calls.json").write_text(json.dumps(calls), encoding="utf-8")


def write_replies(folder: Path) -> None:
    from panelist.inputs.study.study_file import load_study

    with (folder / "replies.jsonl").open("w", encoding="utf-8") as file:
        for number, key in enumerate(load_study(folder / "study.yaml").sample_keys()):
            file.write(
                json.dumps({**key._asdict(), "text": reply_text(number * 7 % 100_003)}) + "\n"
            )
