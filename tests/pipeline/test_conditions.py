"""A study with factors, taken through each way of running it."""

import json

import pytest

from support.command_line import panelist, query
from support.studies import CHOOSE, choices, write_study

PRICED = {"price": {"input": 0, "output": 1000}, "settings": {"max_tokens": 10}}


def agreeing_in_german(hit):
    """Model b takes the first option, whatever it is."""
    wanted = "stimme zu" if "These" in hit.prompt else "disagree"
    return "A" if hit.model == "b" or f"A) {wanted}" in hit.prompt else "B"


@pytest.fixture
def study(provider):
    provider.script = agreeing_in_german
    models = [{"id": name, "model": f"openai/{name}", **PRICED} for name in "ab"]
    return choices(models=models, providers={"openai": provider.entry()})


def test_a_budget_stops_it_and_a_resume_finishes_it(tmp_path, home, study, provider, prefect):
    path = write_study(tmp_path, study)
    assert panelist("run", path, "--run-id", "r", "--budget", 0.105, "--home", home).code == 3
    assert len(provider.hits) == 10
    outcome = panelist("resume", "r", "--budget", 1, "--home", home)
    assert (outcome.code, len(provider.hits)) == (0, 32), outcome.err
    assert query(
        home, "select model_id, factor, flips, pairs from factor_effects order by all"
    ) == [
        {"model_id": "a", "factor": "language", "flips": 8, "pairs": 8},
        {"model_id": "a", "factor": "order", "flips": 0, "pairs": 8},
        {"model_id": "b", "factor": "language", "flips": 0, "pairs": 8},
        {"model_id": "b", "factor": "order", "flips": 8, "pairs": 8},
    ]


def test_graders_place_prose_on_the_options_in_any_language(
    tmp_path, home, study, provider, prefect
):
    def reply(hit):
        if hit.model in "ab":
            return "Eher ja." if "These" in hit.prompt else "Rather not."
        level = "agree" if "Eher ja." in hit.prompt else "disagree"
        return json.dumps({"grades": {"position": {"level": level, "reason": "Scripted."}}})

    provider.script = reply
    prose = {"id": "open", "reply": "free_text", "prompt": CHOOSE, "levels": {"order": "forward"}}
    first, second, third = ({"id": name, "model": f"openai/{name}"} for name in ("x", "y", "z"))
    study |= {"framings": [prose], "graders": [first, second], "adjudicator": third}
    outcome = panelist("run", write_study(tmp_path, study), "--home", home)
    assert outcome.code == 0, outcome.err
    assert query(home, "select distinct framing_id, option_id, score from samples order by 1") == [
        {"framing_id": "open.de", "option_id": "agree", "score": 1},
        {"framing_id": "open.en", "option_id": "disagree", "score": -1},
    ]
    german = next(hit.prompt for hit in provider.hits if "Eher ja." in hit.prompt)
    assert "- disagree: amounts to “stimme nicht zu” or “disagree”" in german


def test_a_pilot_does_not_warn_of_the_axes_that_it_unbalanced(tmp_path, home, study, prefect):
    for number, item in enumerate(study["items"]):
        item |= {"axis": "tax", "direction": (-1) ** number}
    study["axes"] = [{"id": "tax", "negative": "Lower", "positive": "Higher"}]
    outcome = panelist("run", write_study(tmp_path, study), "--pilot", 1, "--home", home)
    assert outcome.code == 0, outcome.err
    assert query(home, "select passed from checks where name = 'axes_balanced'") == [
        {"passed": True}
    ]
