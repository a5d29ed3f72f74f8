"""The benchmark starter, through the commands: a key, claims with points, the rubric, a sample."""

import csv
import json
from pathlib import Path

import yaml

from support.command_line import panelist, query
from support.studies import write_study

STARTER = Path(__file__).parents[2] / "examples/starters/benchmark/study.yaml"
VERDICT = {
    "grades": {"accuracy": "meets", "completeness": "meets"},
    "claims": {"c1": True, "c2": True, "c3": True},
}


def test_a_judge_and_a_persons_sample_take_it_to_a_verified_bundle(
    tmp_path, home, provider, prefect
):
    provider.script = lambda hit: (
        json.dumps(VERDICT) if "BEGIN ANSWER" in hit.prompt else "Answer: 2"
    )
    study = yaml.load(STARTER.read_text(), yaml.BaseLoader)  # which keeps `off` a word
    study["providers"] = {"openai": provider.entry()}
    for who in (*study["models"], *study["graders"]):
        who["price"] = {"input": 1, "output": 1}
    study["graders"].append({"id": "me", "human": True, "sample": 2})
    path, sheet, at_home = write_study(tmp_path, study), tmp_path / "me.csv", ("--home", home)
    plan = panelist("plan", path, *at_home, "--json").json
    assert (plan["calls"], plan["grading_calls"], plan["warnings"]) == (4, 3, [])

    assert panelist("run", path, "--run-id", "r", *at_home).code == 3
    assert len(provider.hits) == 4 + 3
    assert "Waiting for me on 2 responses" in panelist("status", "r", *at_home).out
    board = "select score, corrected_score from leaderboard"
    assert query(home, board) == [{"score": (100 + 60 + 100 + 100) / 4, "corrected_score": None}]

    panelist("grades", "export", "r", sheet, "--grader", "me", *at_home)
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        row["level"] = "yes" if row["criterion_id"].startswith("claim:") else "meets"
    with sheet.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    assert panelist("grades", "import", "r", sheet, *at_home).code == 0
    assert panelist("resume", "r", *at_home).code == 0
    assert query(home, board) == [{"score": 90, "corrected_score": 90}]
    assert panelist("publish", "r", tmp_path / "site", *at_home).code == 0
    assert panelist("verify", tmp_path / "site").code == 0
