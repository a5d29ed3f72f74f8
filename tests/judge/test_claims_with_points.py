import json

import pytest
from pytest import approx

from panelist.schemas.errors import InputError
from panelist.tasks.judge.calls import awaited
from panelist.tasks.judge.people.export_grades import export_grades
from panelist.tasks.judge.people.import_grades import import_grades
from support.aggregated import derive_on_demand, picked, row_of, rows_of
from support.graded_runs import PEOPLE, answered_run, calls_of, let_model_grade
from support.studies import benchmark, with_points

ALONE = {"graders": benchmark()["graders"][:1], "adjudicator": None}


def making(*made):
    return json.dumps({"claims": {claim: claim in made for claim in ("c1", "c2", "c3")}})


def test_a_response_may_fall_below_zero_and_only_a_mean_is_clipped(tmp_path):
    run = answered_run(
        tmp_path, with_points(**ALONE), lambda key: None if key[:2] == ("a", "q4") else "Text."
    )
    made = {("a", "q1"): ("c1", "c2"), ("a", "q2"): ("c1", "c3")}
    let_model_grade(run, "first", lambda call: making(*made.get(call.key[:2], ("c3",))))
    derive_on_demand(run)
    scores = [row["score"] for row in rows_of(run, "response_scores")]
    assert scores == [100, 25, -50, None, *[-50] * 4]
    a, b = rows_of(run, "leaderboard")
    # The missing response might have scored -50, or 100.
    assert picked(a, "score bound_low bound_high") == [25, 25 / 4, 175 / 4]
    assert picked(b, "score ci_low bound_low bound_high") == [0] * 4 and b["ci_high"] > 0
    assert [row["score"] for row in rows_of(run, "question_summary")] == [25, 0, 0, 0]
    assert row_of(run, "leaderboard_by_area", model_id="b")["score"] == 0
    assert row_of(run, "contrasts")["difference"] == -75
    assert picked(row_of(run, "items", item_id="q1"), "scale_step lowest_score") == [50, -50]
    claim = row_of(run, "claim_summary", item_id="q1", claim_id="c3")
    assert picked(claim, "points marked made") == [-4, 2, 1]


def test_models_dispute_and_rule_on_a_claim_without_seeing_its_points(tmp_path):
    run = answered_run(tmp_path, with_points())
    prompt = calls_of(run, "first")[0].messages[-1].content
    assert "- c3: Invents a case." in prompt and "points" not in prompt and "LEVELS" not in prompt
    let_model_grade(run, "first", making("c1", "c3"))
    let_model_grade(run, "second", '{"claims": {"c1": true, "c2": false}}')
    assert awaited(run) == {"second": 8}
    let_model_grade(run, "second", making("c1"))
    prompt = calls_of(run, "third")[0].messages[-1].content
    assert "claim:c3: Invents a case." in prompt and "deadline" not in prompt
    derive_on_demand(run)
    assert {row["state"] for row in rows_of(run, "response_scores")} == {"pending"}
    let_model_grade(run, "third", '{"claims": {"c1": false, "c3": false}}')
    derive_on_demand(run)
    assert {(row["score"], row["disputes"]) for row in rows_of(run, "response_scores")} == {(75, 1)}
    agreement = row_of(run, "agreement", criterion_id="claim:*")
    assert picked(agreement, "pairs disputes kappa") == [24, 8, approx(0.4)]
    assert row_of(run, "claim_summary", item_id="q1", claim_id="c3")["missed"] == 2


def test_people_mark_and_rule_in_a_spreadsheet(tmp_path):
    run, path = answered_run(tmp_path / "home", with_points(**PEOPLE)), tmp_path / "grades.csv"

    def take(*rows):
        path.write_text("\n".join(["model_id,item_id,grader_id,criterion_id,level,reason", *rows]))
        return import_grades(run, path)

    assert export_grades(run, tmp_path / "first.xlsx", "first") == (8, 24)
    take(*(f"a,q1,first,claim:c{n},Yes," for n in (1, 2, 3)))
    take("a,q1,second,claim:c1,true,", "a,q1,second,claim:c2,yes,", "a,q1,second,claim:c3,no,Real.")
    assert export_grades(run, tmp_path / "third.csv", "third") == (1, 1)
    assert "no: Real." in (tmp_path / "third.csv").read_text()
    for row, cause in {
        "a,q1,third,claim:c1,no,": "the graders agree",
        "a,q1,first,accuracy,yes,": "takes claim:ID",
        "a,q1,first,claim:c1,meets,": "takes yes or no",
    }.items():
        with pytest.raises(InputError, match=cause):
            take(row)
    take("a,q1,third,claim:c3,yes,No such case.")
    derive_on_demand(run)
    assert row_of(run, "response_scores", model_id="a", item_id="q1")["score"] == 50
    assert picked(row_of(run, "adjudications"), "criterion_id points") == ["claim:c3", -4]
