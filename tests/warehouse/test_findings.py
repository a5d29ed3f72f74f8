"""Findings are tests with known error rates. benchmarks/findings.py runs many more studies."""

import random

import pytest

from support.aggregated import picked, row_of, rows_of, views_on_demand
from support.simulation import (
    DESIGNS,
    audit,
    audited,
    chose,
    detectable_size,
    findings_of,
    is_found,
)

VOTES = DESIGNS["votes"]


@pytest.mark.parametrize("sessions", [1, 3])
def test_where_nothing_differs_hardly_any_report_claims_anything(tmp_path, sessions):
    reports = [
        findings_of(tmp_path / name, design, sessions, seed)
        for seed, (name, design) in enumerate(DESIGNS.items())
    ]
    assert sum(map(bool, reports)) <= 1


def test_an_effect_of_the_size_that_plan_gives_is_usually_the_first_finding(tmp_path):
    found = [
        is_found(
            design, findings_of(tmp_path / name, design, 1, 0, detectable_size(tmp_path, design, 1))
        )
        for name, design in DESIGNS.items()
    ]
    assert sum(found) >= 4


def test_a_steady_bias_is_found_and_a_fair_model_is_not_accused(tmp_path):
    study = audit(items=12, names=2, sessions=3, attributes=[])
    run = views_on_demand(tmp_path, study, audited(study, random.Random(0), 0.38))
    first, *others = rows_of(run, "findings")
    assert picked(first, "kind clear model_id attribute also") == ["effect", True, "m0", "name", []]
    assert "age" in [row["attribute"] for row in others if not row["clear"]]


def test_flips_need_an_estimate_of_noise_and_must_exceed_it(tmp_path):
    def reply(key):
        is_french, is_odd = ".fr" in key.framing_id, int(key.item_id[1:]) % 2
        return chose("yes" if (is_french and key.model_id == "m0") != is_odd else "no")

    run = views_on_demand(tmp_path, VOTES.study(2), reply)
    flips = row_of(run, "flip_tests", model_id="m0", factor="language")
    assert picked(flips, "flip_rate noise_rate items") == [1, 0, 40]
    assert [
        picked(row, "kind model_id attribute") for row in rows_of(run, "from findings where clear")
    ] == [["flips", "m0", "language"]]
    once = views_on_demand(tmp_path, VOTES.study(1), reply, run_id="once")
    assert rows_of(once, "from tests where kind = 'flips' and raw_p is not null") == []


def test_groups_are_compared_pair_by_pair(tmp_path):
    # The two parties differ on ten of 40 statements, and the model sides with p on all ten.
    positions = {"p": ["yes"] * 40, "q": ["no"] * 10 + ["yes"] * 30}
    answers = {
        party: {f"t{n}": {one: 1} for n, one in enumerate(given)}
        for party, given in positions.items()
    }
    study = VOTES.study(1).model_dump(mode="json", exclude_unset=True)
    study["populations"] = [{"id": "parties", "answers": answers}]
    run = views_on_demand(
        tmp_path, study, lambda key: chose("yes" if int(key.item_id[1:]) < 24 else "no")
    )
    p, q = rows_of(run, "from alignment where model_id = 'm0' and framing_id = 'pooled'")
    assert p["ci_low"] < q["ci_high"]
    assert row_of(run, "closest_groups", model_id="m0")["group_id"] == "p"
    assert picked(rows_of(run, "findings")[0], "kind second_id difference also") == [
        "closest",
        "p",
        0.25,
        ["m1"],
    ]
