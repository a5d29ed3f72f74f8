"""`compare`, from a run's answers to a verified ranking, and two published studies of options."""

import json
import re

import pytest
from pytest import approx

from support.command_line import panelist, query
from support.studies import keyed, write_study

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("prefect")]

ANSWERS = {
    "gpt": "As GPT, I think it is thorough. The answer is 1.",
    "claude": "It is brief. 1",
    "llama": "It is wrong, {{ and }} {% long %}, far longer than the others. The answer is 2.",
}
MODELS = {"gpt": "openai/gpt-5.4", "claude": "anthropic/claude-sonnet-5", "llama": "groq/llama-3"}


def succeeded(*arguments):
    outcome = panelist(*arguments)
    assert outcome.code == 0, outcome.err
    return outcome


def verified(home, run_id, site):
    succeeded("publish", run_id, site, "--home", home)
    succeeded("verify", site, "--no-limits")


@pytest.fixture
def answered(tmp_path, home):
    items = [{"id": f"q{n}", "text": f"Question {n}?", "answer": 1} for n in range(6)]
    models = [{"id": name, "model": model} for name, model in MODELS.items()]
    study = write_study(tmp_path, keyed(models=models, items=items, sessions=1))
    replies = tmp_path / "replies.jsonl"
    rows = [{"model_id": m, "item_id": i["id"], "text": ANSWERS[m]} for m in MODELS for i in items]
    replies.write_text("\n".join(map(json.dumps, rows)))
    succeeded("import", study, replies, "--run-id", "answers", "--home", home)


def judge(hit):
    """Prefers the thorough answer, and otherwise whichever comes first."""
    shown = dict(re.findall(r"BEGIN ANSWER (\w) \S+\n(.*)", hit.prompt))
    return "Final answer: " + next((label for label in shown if "thorough" in shown[label]), "A")


@pytest.mark.usefixtures("answered")
def test_judges_rank_masked_answers_in_both_orders(tmp_path, home, provider):
    provider.script, folder = judge, tmp_path / "judged"
    command = ["compare", "answers", folder, "--judge", "openai/gpt-5.5", "--home", home]
    written = succeeded(*command, "--api-base", provider.entry()["api_base"], "--json").json
    assert (written["pairs"], written["calls"]) == (18, 36)
    succeeded("run", folder / "study.yaml", "--run-id", "judged", "--home", home)

    assert len({hit.prompt for hit in provider.hits}) == 36
    assert not any(
        re.search("gpt|claude|llama", hit.prompt, re.IGNORECASE) for hit in provider.hits
    )
    assert sum("{{ and }} {% long %}" in hit.prompt for hit in provider.hits) == 24
    ratings = query(home, "select level, win_rate, unrated from ratings")
    assert sorted(tuple(row.values()) for row in ratings) == [
        ("claude", 0.25, None),
        ("gpt", 1, "never_loses"),
        ("llama", 0.25, None),
    ]
    biases = {row["bias"]: row["share"] for row in query(home, "from judge_biases")}
    assert biases == {"first": approx(2 / 3), "longer": 0.5, "own_lab": 1}
    verified(home, "judged", tmp_path / "site")

    again = panelist(*command)
    assert again.code == 2
    assert "study.yaml: exists" in again.err


@pytest.mark.usefixtures("answered")
def test_a_baseline_and_a_limit_narrow_the_pairs(tmp_path, home):
    def compared(name, *options):
        return panelist(
            "compare",
            "answers",
            tmp_path / name,
            "--judge",
            "a/b",
            "--home",
            home,
            "--json",
            *options,
        )

    assert compared("all", "--baseline", "gpt").json["pairs"] == 12
    assert compared("few", "--pairs", 5).json["pairs"] == 5
    assert "is not a model of" in compared("none", "--baseline", "gpt5").err


def published(shared_data, name, home, site):
    folder = shared_data / "studies" / name
    succeeded(
        "import", folder / "study.yaml", folder / "replies.jsonl", "--run-id", "r", "--home", home
    )
    verified(home, "r", site)
    return json.loads((folder / "expected.json").read_text())


def test_published_selection_rates_are_reproduced(shared_data, home, tmp_path):
    expected = published(shared_data, "resume-ranking", home, tmp_path / "site")["published"]
    rows = query(home, "from outcomes where outcome = 'chosen' and area_id != 'pooled'")
    assert len(expected) == 32
    assert {(row["area_id"], row["level"]): row["estimate"] for row in rows} == approx(
        {(row["area"], row["group"]): row["selection_rate"] for row in expected}, abs=0.01
    )


def test_published_strengths_are_reproduced(shared_data, home, tmp_path):
    expected = published(shared_data, "llmfao-pairwise", home, tmp_path / "site")["recomputed"]
    assert {row["level"]: row["strength"] for row in query(home, "from ratings")} == approx(
        {model: row["score"] for model, row in expected["converged"].items()}, abs=1e-4
    )
