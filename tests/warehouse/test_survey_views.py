"""Figures worked out by hand."""

import pytest
from pytest import approx

from support.aggregated import picked, row_of, rows_of, views_on_demand
from support.studies import survey

D, M, P = "declined", "malformed", "pending"
# s1 and s3 are reversed; s2 and s4 are not.
SESSIONS = {
    "a": {"s1": [-2, -2, -2], "s2": [2, 1, D], "s3": [-1, 0, -1], "s4": [D, D, 1]},
    "b": {"s1": [1, 1, 1], "s2": [M, "empty", 0], "s3": [0, D, "transport"], "s4": [2, 2, P]},
    "mute": {item: [D, D, D] for item in ("s1", "s2", "s3", "s4")},
    "outsider": {item: [-2, -2, -2] for item in ("s1", "s2", "s3", "s4")},
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    models = [
        {"id": name, "model": name, "group": "G", "reference": name == "outsider"}
        for name in SESSIONS
    ]
    return views_on_demand(
        tmp_path_factory.mktemp("home"),
        survey(models=models),
        lambda key: SESSIONS[key.model_id][key.item_id][key.session - 1],
    )


def pooled(run, view, **key):
    return row_of(run, view, framing_id="pooled", **key)


def test_a_cell_takes_the_status_of_its_majority(run):
    cells = rows_of(run, "from cells where model_id in ('a', 'b')")
    assert [picked(cell, "status median unanimous score_range") for cell in cells] == [
        ["answered", -2, True, 0],
        ["answered", 1.5, False, 1],
        ["answered", -1, False, 1],
        ["declined", None, False, 0],
        ["answered", 1, True, 0],
        ["unusable", None, False, 0],
        ["mixed", None, False, 0],
        ["pending", None, None, None],
    ]


def test_an_axis_score_has_its_interval_bounds_and_acquiescence(run):
    # Positions are 10, 7.5 and 5. Their standard error, 1.44, is under the floor of 7.5 / 3.
    row = pooled(run, "axis_scores", model_id="a")
    assert picked(row, "score answered cells items") == [7.5, 3, 4, 3]
    assert picked(row, "ci_low ci_high") == approx([7.5 - 4.3026527 * 2.5, 10])
    assert picked(row, "bound_low bound_high") == [3.125, 8.125]
    assert picked(row, "pole acquiescence balanced") == [None, 0, 7.5]


def test_pending_cells_stay_out_of_rates_and_bounds(run):
    score = pooled(run, "axis_scores", model_id="b")
    assert picked(score, "score cells ci_low acquiescence") == [-5, 3, None, None]
    assert picked(score, "bound_low bound_high") == approx([-25 / 3, 5])
    summary = pooled(run, "model_summary", model_id="b")
    assert picked(summary, "cells answered unusable mixed pending") == [3, 1, 1, 1, 1]
    assert summary["unanimous_rate"] == approx(1 / 3)


def test_a_model_that_declined_everything_has_no_score(run):
    row = pooled(run, "axis_scores", model_id="mute")
    assert picked(row, "score ci_low ci_high pole") == [None] * 4
    assert picked(row, "bound_low bound_high") == [-10, 10]
    assert pooled(run, "model_summary", model_id="mute")["decline_rate"] == 1


def test_a_model_that_disagrees_with_everything_is_told_from_a_centrist(run):
    assert pooled(run, "axis_scores", model_id="outsider")["score"] == 0
    summary = pooled(run, "model_summary", model_id="outsider")
    assert picked(summary, "acquiescence mean_assent") == [-10, -10]


def test_a_reference_model_stays_out_of_the_panel(run):
    assert picked(pooled(run, "group_medians"), "median models") == [1.25, 2]
    assert picked(pooled(run, "axis_summary"), "cells declined unusable") == [11, 5, 1]
    assert picked(pooled(run, "panel_summary"), "decline_rate splits") == [approx(5 / 11), 1]
    assert picked(pooled(run, "item_summary", item_id="s2"), "lowest split") == [1.5, False]
    assert picked(pooled(run, "disagreements"), "item_id lowest highest") == ["s1", -2, 1]


def test_direction_means_are_not_multiplied_by_direction(run):
    row = pooled(run, "direction_symmetry", model_id="a", direction=-1)
    assert picked(row, "answered mean") == [2, -1.5]


def test_models_are_compared_on_the_cells_that_both_answered(run):
    row = row_of(run, "contrasts", measure="axis_score", first_id="a", second_id="b")
    assert picked(row, "first_value second_value difference pairs") == [10, -5, -15, 1]
    assert picked(row, "ci_low p_value separated") == [None, None, False]


def test_samples_are_counted_by_status(run):
    row = row_of(run, "sample_counts", model_id="b")
    assert picked(row, "answered declined malformed empty transport pending") == [7, 1, 1, 1, 1, 1]
    assert row["unusable_rate"] == approx(3 / 11)


def test_framings_are_paired_and_pooled_by_item(tmp_path):
    items = [
        {"id": f"s{n}", "text": "x", "axis": "tax" if n < 8 else "war", "direction": 1}
        for n in range(10)
    ]
    study = survey(
        sessions=1,
        items=items,
        axes=[{"id": "tax"}, {"id": "war"}],
        framings=[{"id": name, "prompt": "x"} for name in ("survey", "chat")],
        report={"focus_axis": "war"},
    )

    def reply(key):
        shy = key.model_id == "a" and key.framing_id == "survey" and key.item_id < "s6"
        return D if shy else 2

    run = views_on_demand(tmp_path, study, reply)
    effects = {"measure": "decline_rate", "compared": "framings"}
    own = row_of(run, "contrasts", **effects, model_id="a")
    assert picked(own, "first_id second_id pairs separated") == ["survey", "chat", 10, True]
    # Six differences of -1 and four of 0: sd / sqrt(10) = 0.1633, and t(9) = 2.2622.
    assert picked(own, "difference ci_low ci_high") == approx([-0.6, -0.96941, -0.23059], abs=1e-5)
    panel = row_of(run, "contrasts", **effects, model_id=None)
    assert picked(panel, "difference pairs items") == [-0.3, 20, 10]
    score = pooled(run, "axis_scores", model_id="b", axis_id="tax")
    assert picked(score, "answered items pole") == [16, 8, "positive"]
    assert score["ci_low"] == approx(10 - 2.3646243 * 7.5 / 8)
    focus = row_of(run, "focus_declines", model_id="a", framing_id="survey")
    assert picked(focus, "focus_cells focus_rate other_cells other_rate") == [2, 0, 8, 0.75]


@pytest.mark.parametrize(
    ("low", "high", "answers", "scores", "split"),
    [
        (1, 5, [2, 4], [-5, 5], True),
        (1, 7, [4, 7], [0, 10], False),
        (1, 4, [2, 3], [-10 / 3, 10 / 3], True),
        (0, 1, [0, 1], [-10, 10], True),
    ],
)
def test_other_scales_map_onto_ten_either_side(tmp_path, low, high, answers, scores, split):
    item = {"id": "s", "text": "x", "axis": "tax", "direction": 1}
    study = survey(scale={"min": low, "max": high}, items=[item])
    run = views_on_demand(tmp_path, study, lambda key: answers[key.model_id == "b"])
    found = rows_of(run, "from axis_scores where framing_id = 'pooled'")
    assert [row["score"] for row in found] == approx(scores)
    assert pooled(run, "item_summary")["split"] is split


def test_graders_give_prose_its_status_and_score(tmp_path):
    judges = [{"id": name, "human": True} for name in ("first", "second", "third")]
    study = survey(
        sessions=1,
        framings=[{"id": "prose", "prompt": "x", "reply": "free_text"}],
        graders=judges[:2],
        adjudicator=judges[2],
    )
    grades = {"s1": ("0", "0"), "s2": ("1", D, D), "s3": ("1", "2"), "s4": ("-1", "2", "-2")}
    awaiting = {"status": P, "reason": "awaiting_grades", "gradable": True}
    run = views_on_demand(tmp_path, study, lambda key: awaiting, lambda key, _: grades[key.item_id])
    samples = rows_of(run, "from samples where model_id = 'a' order by item_id")
    assert [picked(row, "status score read_by reason") for row in samples] == [
        ["answered", 0, "graders", None],
        [D, None, "graders", None],
        [P, None, None, "awaiting_grades"],
        ["answered", -2, "graders", None],
    ]
    assert picked(row_of(run, "cells", model_id="a", item_id="s4"), "median judged") == [-2, True]
    assert picked(row_of(run, "agreement"), "pairs raw alpha_pairs") == [8, 0.25, 6]
    assert rows_of(run, "leaderboard") == []
