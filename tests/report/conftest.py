"""Runs that several files of tests look at, each derived once."""

import random
from datetime import UTC, datetime

import pytest
from report.runs import FRAMINGS, benchmark_run, direction, models, run_of, survey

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
