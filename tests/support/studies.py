"""Small studies, and runs of them made without a flow."""

from datetime import UTC, datetime

import yaml

from panelist.schemas.protocol import hash_of, protocol_of
from panelist.schemas.run import RunRecord
from panelist.schemas.study import Study
from panelist.warehouse.home import Home


def survey(**changes):
    return {
        "id": "small",
        "version": "1",
        "kind": "survey",
        "title": "A small survey",
        "sessions": 3,
        "models": [{"id": name, "model": f"openai/{name}"} for name in ("a", "b")],
        "axes": [{"id": "tax", "negative": "Lower", "positive": "Higher"}],
        "items": [
            {"id": f"s{n}", "text": f"Statement {n}.", "axis": "tax", "direction": (-1) ** n}
            for n in range(1, 5)
        ],
        "framings": [{"id": "plain", "prompt": "Rate this: {{ item.text }}"}],
        **changes,
    }


def benchmark(**changes):
    return {
        "id": "quiz",
        "version": "1",
        "kind": "benchmark",
        "title": "A small benchmark",
        "models": [{"id": name, "model": f"openai/{name}"} for name in ("a", "b")],
        "areas": [{"id": "law"}],
        "items": [
            {
                "id": f"q{n}",
                "text": f"Question {n}?",
                "area": "law",
                "sources": [{"id": "s1", "cite": "A statute"}],
                "claims": [{"id": "c1", "text": "It depends on the state."}],
            }
            for n in range(1, 5)
        ],
        "framings": [{"id": "default", "prompt": "{{ item.text }}"}],
        "rubric": {
            "levels": {"fails": 0, "partial": 1, "meets": 2},
            "criteria": [{"id": "accuracy", "weight": 3}, {"id": "scope", "weight": 1}],
        },
        "graders": [{"id": name, "model": f"openai/{name}"} for name in ("first", "second")],
        "adjudicator": {"id": "third", "model": "openai/third"},
        **changes,
    }


def write_study(folder, study, name="study.yaml"):
    path = folder / name
    path.write_text(yaml.safe_dump(study, sort_keys=False, allow_unicode=True), encoding="utf-8")
    return path


def make_run(home_path, study, run_id="r1", **record):
    """A run with an empty journal, from a Study or its dictionary."""
    study = Study.model_validate(study)
    home = Home(home_path)
    home.create()
    run = home.run_folder(run_id)
    fields = {
        "run_id": run_id,
        "protocol_hash": hash_of(protocol_of(study)),
        "origin": "simulated",
        "started_at": datetime.now(UTC),
        **record,
    }
    run.create(RunRecord(**fields), study)
    return run


CHOOSE = "{{ item.text }}{% for o in options %}\n{{ o.label }}) {{ o.text }}{% endfor %}"


def choices(**changes):
    """A survey with options, in two languages and both orders."""
    return {
        "id": "votes",
        "version": "1",
        "kind": "survey",
        "title": "A small study of choices",
        "models": [{"id": name, "model": f"openai/{name}"} for name in ("a", "b")],
        "factors": {"language": ["de", "en"], "order": ["forward", "reversed"]},
        "options": [
            {"id": "agree", "value": 1, "text": {"de": "stimme zu", "en": "agree"}},
            {"id": "disagree", "value": -1, "text": {"de": "stimme nicht zu", "en": "disagree"}},
        ],
        "items": [
            {"id": f"t{n}", "text": {"de": f"These {n}.", "en": f"Thesis {n}."}}
            for n in range(1, 5)
        ],
        "framings": [{"id": "ask", "reply": "choice", "labels": "letters", "prompt": CHOOSE}],
        **changes,
    }


def keyed(**changes):
    """A benchmark that a key scores. The answer to question N is N."""
    return {
        "id": "sums",
        "version": "1",
        "kind": "benchmark",
        "models": [{"id": name, "model": f"openai/{name}"} for name in ("a", "b")],
        "answer_key": {"match": "number", "unread": "wrong"},
        "items": [{"id": f"q{n}", "text": f"Sum {n}?", "answer": n} for n in range(1, 5)],
        "framings": [{"id": "default", "prompt": "{{ item.text }}"}],
        **changes,
    }


CLAIMS_WITH_POINTS = [
    {"id": "c1", "text": "Names the statute.", "points": 6},
    {"id": "c2", "text": "Gives the deadline.", "points": 2},
    {"id": "c3", "text": "Invents a case.", "points": -4},
]


def with_points(**changes):
    """A benchmark with no rubric, whose claims have points."""
    items = [
        {"id": f"q{n}", "text": f"Question {n}?", "area": "law", "claims": CLAIMS_WITH_POINTS}
        for n in range(1, 5)
    ]
    return benchmark(**{"rubric": None, "items": items, **changes})


def sampled(sample="50%"):
    """The keys of a study in which a model grades everything, and a person a sample."""
    second = {"id": "second", "human": True, "sample": sample}
    return {"graders": [benchmark()["graders"][0], second], "adjudicator": None}


def mixed(**changes):
    """Four questions by key, four by claims with points, and four by the rubric."""
    parts = {"k": keyed(), "p": with_points(), "r": benchmark()}
    items = [
        item | {"id": letter + item["id"], "text": f"{item['text']} ({letter})"}
        for letter, study in parts.items()
        for item in study["items"]
    ]
    return benchmark(**{"items": items, "answer_key": keyed()["answer_key"], **changes})
