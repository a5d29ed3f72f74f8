"""Figures worked out by hand."""

import pytest
from pytest import approx

from support.aggregated import picked, row_of, rows_of, views_on_demand
from support.studies import benchmark

F, P, M = "fails", "partial", "meets"
# Accuracy weighs 3 and scope 1. A third level is the ruling.
GRADES = {
    ("a", "q1"): {"accuracy": (M, M), "scope": (M, M)},
    ("a", "q2"): {"accuracy": (M, P, P), "scope": (F, F)},
    ("a", "q3"): {"accuracy": (M, F, P), "scope": (M, M)},
    ("a", "q4"): {"accuracy": (M, P), "scope": (M, M)},
    ("b", "q1"): {"accuracy": (F, F), "scope": (F, F)},
}
STATUS = {("b", "q1"): "declined", ("b", "q2"): "transport", ("b", "q3"): "pending"}
LENGTH = {"q1": 400, "q2": 100, "q3": 200, "q4": 300}
MARKS = {("a", "q1"): (True, False), ("b", "q1"): (False, False), ("a", "q2"): (True, True)}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return views_on_demand(
        tmp_path_factory.mktemp("home"),
        benchmark(),
        lambda key: {
            "status": STATUS.get(key[:2], "answered"),
            "answer_length": LENGTH[key.item_id],
        },
        lambda key, criterion: GRADES.get(key[:2], {}).get(criterion),
        lambda key: MARKS.get(key[:2], ()),
    )


def test_only_a_wholly_graded_response_has_a_score(run):
    assert [picked(row, "state score") for row in rows_of(run, "response_scores")] == [
        ["scored", 100],
        ["scored", 37.5],
        ["scored", 62.5],
        ["pending", None],  # a ruling is awaited
        ["scored", 0],  # a refusal is graded
        ["missing", None],
        ["pending", None],  # not asked yet
        ["pending", None],  # not graded yet
    ]


def test_the_leaderboard_counts_and_bounds_what_is_not_scored(run):
    a, b = rows_of(run, "leaderboard")
    assert picked(a, "score scored pending missing") == [approx(200 / 3), 3, 1, 0]
    assert picked(a, "ci_low ci_high bound_low bound_high") == [0, 100, 50, 75]
    assert picked(b, "score scored pending missing ci_low") == [0, 1, 2, 1, None]
    assert picked(b, "bound_low bound_high rank_best rank_worst") == [0, 75, 1, 2]


def test_areas_and_criteria_use_the_same_responses(run):
    assert row_of(run, "leaderboard_by_area", model_id="a")["score"] == approx(200 / 3)
    scope = row_of(run, "leaderboard_by_criterion", model_id="a", criterion_id="scope")
    assert picked(scope, "score scored pending") == [approx(200 / 3), 3, 1]
    question = row_of(run, "question_summary", item_id="q1")
    assert picked(question, "score lowest highest scored") == [50, 0, 100, 2]


def test_a_claim_is_missed_when_both_graders_say_so(run):
    first, second, *unmarked = rows_of(run, "claim_summary")
    assert picked(first, "item_id marked missed contested miss_rate") == ["q1", 2, 1, 1, 0.5]
    assert second["miss_rate"] == 0
    assert [row["miss_rate"] for row in unmarked] == [None, None]


def test_leniency_and_overturns(run):
    first, second = rows_of(run, "grader_summary")
    assert picked(first, "grades rulings overturned overturn_rate") == [10, 2, 2, 1]
    assert picked(second, "rulings overturned overturn_rate") == [2, 1, 0.5]
    assert [first["leniency"], second["leniency"]] == approx([2 / 9, -1 / 9])


def test_score_against_length(run):
    assert picked(row_of(run, "length_effect", model_id="a"), "scored correlation") == [3, 1]
    assert row_of(run, "length_effect", model_id="b")["correlation"] is None
    # Length ranks 3.5, 1, 2, 3.5 against score ranks 4, 2, 3, 1.
    assert row_of(run, "length_effect", model_id=None)["correlation"] == approx(0.5 / 22.5**0.5)
    bands = [picked(row, "longest scored score") for row in rows_of(run, "length_bands")]
    assert bands == [[100, 1, 37.5], [200, 1, 62.5], [400, 2, 50]]


def test_graders_that_never_vary_have_no_kappa_or_alpha(tmp_path):
    run = views_on_demand(tmp_path, benchmark(), lambda key: "answered", lambda *_: (M, M))
    row = row_of(run, "agreement", criterion_id="scope")
    assert picked(row, "pairs raw kappa alpha") == [8, 1, None, None]


def test_a_rank_needs_a_lead_that_unscored_answers_cannot_undo(tmp_path):
    level = {"top": M, "twin": M, "low": F, "patchy": F, "outsider": P, "absent": F}
    study = benchmark(
        models=[{"id": name, "model": name, "reference": name == "outsider"} for name in level],
        items=[{"id": f"q{n:02}", "text": "?"} for n in range(30)],
    )

    def reply(key):
        gaps = {"absent": True, "patchy": key.item_id >= "q15", "twin": key.item_id < "q16"}
        return "empty" if gaps.get(key.model_id) else "answered"

    run = views_on_demand(tmp_path, study, reply, lambda key, _: (level[key.model_id],) * 2)
    board = {row["model_id"]: row for row in rows_of(run, "leaderboard")}
    assert {name: picked(row, "rank_best rank_worst") for name, row in board.items()} == {
        "top": [1, 2],
        "twin": [1, 3],
        "patchy": [2, 4],
        "low": [3, 4],
        "outsider": [None, None],
        "absent": [None, None],
    }
    # Identical answers still have an interval: 1.5 steps of 50 over 30 questions, times t(29).
    assert board["top"]["ci_low"] == approx(100 - 2.04523 * 2.5, abs=1e-3)


def test_a_separated_pair_is_not_ranked_when_their_bounds_overlap(tmp_path):
    study = benchmark(items=[{"id": f"q{n:02}", "text": "?"} for n in range(40)])
    run = views_on_demand(
        tmp_path,
        study,
        lambda key: "answered" if key.item_id < "q15" else "empty",
        lambda key, _: (M, M) if key.model_id == "a" else (F, F),
    )
    assert picked(row_of(run, "contrasts"), "difference separated") == [-100, True]
    assert [picked(r, "rank_best rank_worst") for r in rows_of(run, "leaderboard")] == [[1, 2]] * 2
