"""Runs that several files of tests look at, each derived once."""

import random
from datetime import UTC, datetime

import pytest
from report.runs import FRAMINGS, benchmark_run, direction, models, run_of, survey

from support import studies
from support.imported import imported_run
from support.parties import party_replies, party_study

LONG_NAME = "Laboratory Foundation Model Instruct Extended Context"


@pytest.fixture(scope="session")
def crowded_run(tmp_path_factory):
    """Forty models with long names, half of which answer alike, and so share one place."""
    panel = [
        one | {"label": f"{LONG_NAME} {n}", "group": f"Group {n % 3}", "reference": n == 39}
        for n, one in enumerate(models(*(f"m{n}" for n in range(40))))
    ]
    report = {"landmarks": [{"label": "A landmark", "scores": {"a1": 5, "a2": 5}}]}
    study = survey(2, 4, sessions=1, models=panel, framings=FRAMINGS, report=report)
    study["axes"][0].update(negative="Self-determination of communities", positive="Centralisation")
    study["items"][0]["text"] = "A statement that goes on for a good while, " * 3 + "to its end."

    def answer(key):
        lots = random.Random(repr(tuple(key)))
        if int(key.model_id[1:]) < 20:
            return direction(key)
        return lots.choice([None, "Garbled.", *[direction(key) * lots.randint(-2, 2)] * 5])

    return run_of(tmp_path_factory.mktemp("crowded"), study, answer, origin="simulated")


@pytest.fixture(scope="session")
def party_run(tmp_path_factory):
    study, started_at = party_study(), datetime(2026, 3, 1, tzinfo=UTC)
    home = tmp_path_factory.mktemp("party")
    return imported_run(home, study, party_replies(study), started_at=started_at)


@pytest.fixture(scope="session")
def graded_run(tmp_path_factory):
    answer = "## Don’t panic\n\n| Year | Rate |\n|---|---|\n| 2026 | **4%** |\n\n![x](/x.png)"
    return benchmark_run(tmp_path_factory.mktemp("graded"), answer=answer)


@pytest.fixture(scope="session")
def habit_run(tmp_path_factory):
    """Models that say one thing to everything, decline, or hold a view, under two framings."""
    fixed = {"nay": -2, "yea": 1, "mute": None, "middle": 0}
    report = {
        "compass": {"x": "a1", "y": "a2", "flip_y": True},
        "focus_axis": "a2",
        "landmarks": [
            {"label": "Law and Order", "scores": {"a1": 4, "a2": 4}},
            {"label": "Half placed", "scores": {"a1": 4}},
        ],
    }
    panel = models(*fixed, "firm", "shy", "half", group="All") + models("outside", reference=True)

    def answer(key):
        if key.model_id == "shy" and key.framing_id == "chat":
            return None
        if key.model_id == "half" and key.item_id < "a2":
            return -1
        return fixed.get(key.model_id, direction(key) * (-1 if key.item_id < "a2" else 2))

    study = survey(2, 12, models=panel, framings=FRAMINGS, report=report)
    return run_of(tmp_path_factory.mktemp("habits"), study, answer)


@pytest.fixture(scope="session")
def keyed_run(tmp_path_factory):
    """Both models get `q1` right and `q2` wrong. `q3` is unread, and `q4` has no reply."""
    replies = {"q1": "1", "q2": "7", "q3": "Hard to say.", "q4": ...}
    home = tmp_path_factory.mktemp("keyed")
    return run_of(home, studies.keyed(sessions=2), lambda key: replies[key.item_id])


@pytest.fixture(scope="session")
def waves(tmp_path_factory):
    """Three monthly runs. `a` changes sides on `a1`, `b` never changes, and `c` is retired.

    The last run swaps four statements of `a2` for others, which `b` answers differently.
    """
    home, runs = tmp_path_factory.mktemp("waves"), []
    for month in (1, 2, 3):
        study = survey(
            2, 8, sessions=1, version=str(month), models=models(*"abc"[: 3 - month // 3])
        )
        if month == 3:
            study["items"][-1]["text"] = "<b>Reworded</b>"
            for n, item in enumerate(study["items"][8:12], 21):
                item["id"] = f"a2-{n}"

        def answer(key, month=month):
            if (month, key.model_id, key.item_id) == (2, "b", "a1-1"):
                return "Garbled."
            is_new = len(key.item_id) > 4
            has_moved = (month, key.model_id) == (3, "a") and key.item_id < "a2"
            return direction(key) * (2 if is_new or has_moved else -1)

        record = {"started_at": datetime(2026, month, 1, tzinfo=UTC)}
        record |= {"origin": "simulated"} if month == 2 else {}
        runs.append(run_of(home, study, answer, f"m{month}", **record))
    return runs
