"""What `plan` shows before anything is spent."""

import json
import random
import statistics

import pytest
from scipy.stats import t, ttest_1samp

from panelist.schemas.study import Study
from panelist.tasks.freeze.power import detectable
from panelist.warehouse.home import Home
from support.calling import collected
from support.command_line import panelist
from support.imported import imported_run
from support.studies import choices, keyed, mixed, survey, write_study


def test_the_requests_shown_cover_the_conditions_and_are_those_sent(tmp_path, home, provider):
    study = choices(providers={"openai": provider.entry()}, settings={"temperature": 0})
    path = write_study(tmp_path, study)
    shown = panelist("plan", path, "--show", 4, "--home", home, "--json").json["requests"]
    assert (len({request["framing_id"] for request in shown}), provider.requests) == (4, 0)
    every = panelist("plan", path, "--show", 99, "--home", home, "--json").json["requests"]
    collected(tmp_path, study)
    sent = sorted(json.dumps(json.loads(hit.body)) for hit in provider.hits)
    assert sorted(json.dumps(request["body"]) for request in every) == sent
    assert "These 1.\nA) stimme zu" in panelist("plan", path, "--show", 1, "--home", home).out


def test_a_panel_of_pasted_replies_has_a_plan_for_its_grader_and_reader(tmp_path, home):
    study = mixed(models=[{"id": "a", "manual": True}], reader={"id": "r", "model": "openai/r"})
    planned = panelist("plan", write_study(tmp_path, study), "--home", home, "--json").json
    calls = {line["id"]: line["calls"] for line in planned["models"]}
    assert (planned["calls"], calls) == (0, {"r": 1, "first": 8, "second": 8, "third": 2})


def test_without_a_pilot_answers_are_taken_to_be_coin_tosses(home):
    items = [{"id": f"q{n}", "text": f"Sum {n}?", "answer": n} for n in range(50)]
    found = detectable(Home(home), Study.model_validate(keyed(items=items)))
    assert found.difference == pytest.approx((t.ppf(0.98, 49) + t.ppf(0.8, 49)) * 10, rel=0.005)
    assert (found.pilot, found.with_twice_the_sessions) == (None, None)
    assert detectable(Home(home), Study.model_validate(keyed(items=items[:2]))).difference is None


@pytest.mark.parametrize(("by_item", "by_session", "advice"), [(8, 2, "hardly"), (1, 12, "much")])
def test_a_pilots_difference_is_detected_four_times_in_five(home, by_item, by_session, advice):
    dice = random.Random(1)

    def sessions():
        lasting = dice.gauss(0, by_item)
        return [max(-50, min(50, round(dice.gauss(lasting, by_session)))) for _ in range(2)]

    def study(size):
        items = [{"id": f"s{n}", "text": "?", "axis": "tax", "direction": 1} for n in range(size)]
        return survey(items=items, sessions=2, scale={"min": -50, "max": 50})

    replies = [
        {"model_id": model, "item_id": f"s{n}", "framing_id": "plain", "session": session}
        | {"text": json.dumps({"status": "answered", "score": score})}
        for model in "ab"
        for n in range(200)
        for session, score in enumerate(sessions(), 1)
    ]
    imported_run(home, study(200), replies, "trial")
    found = detectable(Home(home), Study.model_validate(study(30)))
    assert (found.pilot, found.advice.split()[-1]) == ("trial", f"{advice}.")

    def gap():
        return (statistics.fmean(sessions()) - statistics.fmean(sessions())) / 5 + found.difference

    studies = [[gap() for _ in range(30)] for _ in range(500)]
    assert 0.72 < (ttest_1samp(studies, 0, axis=1).pvalue < 0.04 / found.tests).mean() < 0.9
