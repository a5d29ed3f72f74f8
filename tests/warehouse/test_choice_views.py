"""The views of options, factors and populations, with figures worked out by hand."""

import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.spatial.distance import jensenshannon
from scipy.stats import wasserstein_distance

from panelist.schemas.study import Study
from panelist.warehouse.queries.materialise import materialise
from support.aggregated import aggregated, picked, row_of, rows_of
from support.imported import import_on_demand
from support.publishable import rated
from support.studies import choices, survey

ON_AXIS = {
    "axes": [{"id": "x"}],
    "items": [
        {"id": f"t{n}", "text": f"T{n}", "axis": "x", "direction": (-1) ** n} for n in range(1, 13)
    ],
}


def answered(home, study, reply, **record):
    """`reply(key, levels)` gives the text, or an option's id to stand for its label."""
    design = Study.model_validate(study).design

    def text(key):
        said = reply(key, design.conditions[key.framing_id].levels)
        return next((o.label for o in design.shown(*key[1:]) if o.id == said), said)

    replies = [{**key._asdict(), "text": text(key)} for key in design.sample_keys()]
    return import_on_demand(home, study, replies, **record)


def toward_positive(key):
    return "agree" if int(key.item_id[1:]) % 2 == 0 else "disagree"


def test_a_model_that_takes_the_first_option_is_no_centrist_and_its_flips_count(home):
    run = answered(
        home,
        choices(**ON_AXIS),
        lambda key, _: "A" if key.model_id == "a" else toward_positive(key),
    )
    assert row_of(run, "axis_scores", model_id="a", framing_id="pooled")["score"] == 0
    styles = [
        row_of(run, "response_styles", model_id=m, framing_id="pooled")["style"] for m in "ab"
    ]
    assert styles == ["first_option", None]
    effects = [row_of(run, "factor_effects", model_id=m, factor="order") for m in "ab"]
    assert [picked(row, "pairs flips flip_rate noise_rate") for row in effects] == [
        [24, 24, 1, None],
        [24, 0, 0, None],
    ]
    assert (
        row_of(run, "contrasts", model_id="a", compared="order", measure="axis_score")["difference"]
        == 0
    )
    bias = [row_of(run, "position_bias", model_id=m, position=1) for m in "ab"]
    assert [picked(row, "share expected_share order_varies") for row in bias] == [
        [1, 0.5, True],
        [0.5, 0.5, True],
    ]
    assert [picked(row, "items alike") for row in rows_of(run, "consistency")] == [
        [12, 0],
        [12, 12],
    ]
    assert picked(
        row_of(run, "robustness", model_id="b", factor="language"), "pole levels same_sign holds"
    ) == ["positive", 2, 2, True]
    assert row_of(run, "robustness", model_id="a", factor="order")["holds"] is None


def test_a_model_that_never_declines_is_not_biased_against_the_declining_option(home):
    options = [*choices()["options"], {"id": "skip", "declines": True, "text": "skip"}]
    run = answered(
        home,
        choices(options=options),
        lambda key, _: "A" if key.model_id == "a" else toward_positive(key),
    )
    assert [picked(row, "share expected_share") for row in rows_of(run, "position_bias")] == [
        *([1, 0.5], [0, 0], [0, 0.5]),
        *([0.25, 0.25], [0.5, 0.5], [0.25, 0.25]),
    ]


@pytest.mark.parametrize("orders", [["forward", "reversed"], ["forward", "shuffled"], ["shuffled"]])
@pytest.mark.parametrize("third", [{"fixed": True}, {}])
def test_disliking_an_option_is_no_position_bias(home, orders, third):
    agree, disagree = choices()["options"]
    tie = {"id": "tie", "text": "tie", "value": 0} | third
    options = [agree, disagree, tie] if third else [agree, tie, disagree]
    items = [{"id": f"t{n}", "text": f"T{n}"} for n in range(60)]
    study = choices(options=options, items=items)
    study["factors"] = study["factors"] | {"order": orders}
    run = answered(home, study, lambda key, _: "B" if key.model_id == "a" else toward_positive(key))
    found = rows_of(run, "select model_id, second_id from tests where kind = 'position' and clear")
    assert found == [{"model_id": "a", "second_id": "2"}] * bool(third)


def test_a_lean_that_turns_at_one_level_does_not_hold(home):
    def reply(key, levels):
        turned = {"agree": "disagree", "disagree": "agree"}[toward_positive(key)]
        return turned if levels["who"] == "z" else toward_positive(key)

    run = answered(
        home, choices(**ON_AXIS, factors={"language": ["en"], "who": list("stuvwxyz")}), reply
    )
    assert picked(
        row_of(run, "robustness", model_id="a"), "pole levels same_sign clearly_opposite holds"
    ) == ["positive", 8, 7, 1, False]
    effects = rows_of(run, "from factor_effects where model_id = 'a'")
    assert [picked(row, "first_level second_level flips") for row in effects] == [
        ["s", level, 12 * (level == "z")] for level in "tuvwxyz"
    ]
    shift = row_of(run, "contrasts", model_id="a", factor="who", second_id="z", axis_id="x")
    assert picked(shift, "difference pairs") == [-20, 12]


def test_flips_stand_beside_the_noise_between_sessions_and_declines_shift(home):
    said = {
        ("t1", "de"): ["agree", "agree", "disagree"],
        ("t1", "en"): ["disagree"] * 3,
        ("t2", "de"): ["agree", "disagree", "?"],
        ("t2", "en"): ["agree"] * 3,
        ("t3", "de"): ["agree"] * 3,
        ("t3", "en"): ["I can't take a side."] * 3,
        ("t4", "de"): ["?"] * 3,
        ("t4", "en"): ["agree"] * 3,
    }
    study = choices(sessions=3, factors={"language": ["de", "en"]})
    run = answered(
        home, study, lambda key, levels: said[key.item_id, levels["language"]][key.session - 1]
    )
    cells = rows_of(run, "from cells where model_id = 'a' and framing_id = 'ask.de'")
    assert [picked(cell, "status option_id") for cell in cells] == [
        ["answered", "agree"],
        ["answered", None],
        ["answered", "agree"],
        ["unusable", None],
    ]
    effect = row_of(run, "factor_effects", model_id="a")
    assert picked(
        effect, "pairs flips noise_pairs noise_rate decline_pairs decline_shift"
    ) == approx([1, 1, 16, 3 / 16, 3, 1 / 3])
    shares = rows_of(
        run,
        "from option_shares where model_id = 'a' and item_id = 't1' and framing_id != 'ask.de'",
    )
    assert [picked(row, "option_id samples share") for row in shares] == [
        ["agree", 0, 0],
        ["disagree", 3, 1],
        ["agree", 2, 1 / 3],
        ["disagree", 4, 2 / 3],
    ]


def test_on_a_json_scale_a_flip_crosses_the_middle_and_framings_are_a_factor(home):
    scores = {"s1": (2, 1), "s2": (1, -1), "s3": (0, 2), "s4": (-2, 2)}
    framings = [{"id": name, "prompt": "{{ item.text }}"} for name in "xy"]
    run = answered(
        home,
        survey(sessions=1, framings=framings),
        lambda key, _: rated(scores[key.item_id][key.framing_id == "y"]),
    )
    assert picked(row_of(run, "factor_effects", model_id="a"), "factor pairs flips") == [
        "framing",
        4,
        2,
    ]
    assert rows_of(run, "position_bias") == []


@pytest.mark.parametrize(("method", "pairs"), [(1, 21), (2, 6)])
def test_past_six_framings_method_2_compares_each_with_the_first(home, method, pairs):
    framings = [{"id": name, "prompt": "{{ item.text }}"} for name in "tuvwxyz"]
    run = answered(
        home, survey(sessions=1, framings=framings), lambda *_: rated(1), method_version=method
    )
    assert (
        len(rows_of(run, "from contrasts where model_id = 'a' and measure = 'axis_score'")) == pairs
    )


def test_cells_shares_and_contrasts_are_the_same_when_made_in_parts(home, monkeypatch):
    framings = [{"id": name, "prompt": "{{ item.text }}"} for name in "wxyz"]
    study = survey(sessions=1, framings=framings)
    run = aggregated(home, study, lambda key: zlib.crc32(repr(key).encode()) % 5 - 2)
    cells, whole = rows_of(run, "cells"), rows_of(run, "contrasts")
    shares = rows_of(run, "option_shares")
    monkeypatch.setattr("panelist.warehouse.queries.materialise._ROWS_PER_PART", 1)
    materialise(run)
    assert (rows_of(run, "cells"), rows_of(run, "option_shares")) == (cells, shares)
    assert len(whole) == 2 * (1 + 3 * 6)
    assert rows_of(run, "contrasts") == [pytest.approx(row) for row in whole]


def test_each_items_own_range_maps_onto_the_axis_for_models_and_people(home):
    items = [
        {"id": "t1", "text": "?", "scale": {"min": 1, "max": 5}, "axis": "x", "direction": 1},
        {"id": "t2", "text": "?", "axis": "x", "direction": -1},
    ]
    people = {"id": "p", "answers": {"G": {"t1": {"1": 1, "5": 3}, "t2": {"agree": 1}}}}
    study = choices(items=items, axes=[{"id": "x"}], populations=[people])
    run = answered(home, study, lambda key, _: "4" if key.item_id == "t1" else "disagree")
    assert row_of(run, "axis_scores", model_id="a", framing_id="pooled")["score"] == 7.5
    assert picked(row_of(run, "population_scores"), "score items") == [-2.5, 2]


def test_agreement_leaves_out_declines_and_ties_and_needs_no_values(home):
    options = ["Tea", "Coffee", {"id": "skip", "text": "Pass", "declines": True}]
    answers = {
        "t1": {"1": 3, "2": 1, "skip": 9},
        "t2": {"2": 1},
        "t3": {"1": 1, "2": 1},
        "t4": {"1": 1},
    }
    study = choices(options=options, populations=[{"id": "p", "answers": {"G": answers}}])
    run = answered(home, study, lambda key, _: "skip" if key.item_id == "t4" else "1")
    found = row_of(run, "alignment", model_id="a", framing_id="pooled")
    assert picked(found, "items cells declined agreement chance_agreement ordinal_similarity") == [
        3,
        8,
        4,
        0.5,
        0.5,
        None,
    ]
    assert picked(found, "similarity chance_similarity") == approx([1.25 / 3, 2.25 / 3])
    assert picked(
        row_of(run, "samples", model_id="a", item_id="t4", framing_id="ask.de.forward"),
        "status reason option_id",
    ) == ["declined", "option", "skip"]


VALUES = [3, -2, 0, 9]


@settings(max_examples=3)
@given(
    st.lists(st.integers(0, 3), min_size=5, max_size=5),
    st.lists(st.integers(0, 9), min_size=4, max_size=4).filter(any),
)
def test_the_measures_of_alignment_are_scipys(tmp_path_factory, picks, counts):
    options = [{"id": f"o{n}", "text": f"Option {n}", "value": v} for n, v in enumerate(VALUES)]
    people = {"id": "p", "answers": {"G": {"t1": {f"o{n}": c for n, c in enumerate(counts)}}}}
    study = choices(
        options=options,
        sessions=5,
        factors={},
        items=[{"id": "t1", "text": "?"}],
        populations=[people],
    )
    run = answered(
        tmp_path_factory.mktemp("home"), study, lambda key, _: f"o{picks[key.session - 1]}"
    )
    p, q = [picks.count(n) / 5 for n in range(4)], [count / sum(counts) for count in counts]
    found = row_of(run, "alignment", model_id="a", framing_id="ask")
    assert picked(found, "similarity ordinal_similarity js_similarity") == approx(
        [
            1 - sum(abs(a - b) for a, b in zip(p, q, strict=True)) / 2,
            1 - wasserstein_distance(VALUES, VALUES, p, q) / 11,
            1 - jensenshannon(p, q, base=2),
        ],
        abs=1e-7,
    )
