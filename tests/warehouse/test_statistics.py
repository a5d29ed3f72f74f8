"""The SQL against SciPy, scikit-learn and krippendorff, and the intervals' coverage."""

import krippendorff
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from sklearn.metrics import cohen_kappa_score

from panelist.warehouse.queries.database import workspace
from support.aggregated import row_of, rows_of, views_on_demand
from support.studies import benchmark, survey

POINTS = np.arange(-2, 3)


@pytest.fixture(scope="module")
def sql():
    with workspace() as connection:
        yield lambda query: connection.execute(query).fetchone()[0]


def test_critical_values_are_students(sql):
    degrees = [*range(1, 40), 100, 5000]
    found = sql(f"select list_transform({degrees}, lambda df: t_critical(df))")
    assert found == approx(stats.t.ppf(0.975, degrees), abs=2e-5)


@settings(max_examples=40)
@given(st.floats(-30, 30), st.integers(2, 200))
def test_p_values_are_students(sql, t, df):
    found = sql(f"select two_sided_p({t}::double, {df})")
    assert found == approx(2 * stats.t.sf(abs(t), df), abs=1e-9)


@settings(max_examples=40)
@given(st.lists(st.lists(st.integers(-10, 10), min_size=1, max_size=4), min_size=3, max_size=12))
def test_the_standard_error_is_clustered_and_never_zero(sql, items):
    everything = np.concatenate(items)
    residuals = np.array([sum(item) - len(item) * everything.mean() for item in items])
    clustered = np.sqrt(len(items) / (len(items) - 1) * (residuals**2).sum()) / len(everything)
    values = ", ".join(f"({sum(item)}::double, {len(item)})" for item in items)
    found = sql(f"select standard_error(t, n, 5) from (values {values}, (null, 0)) v(t, n)")
    assert found == approx(max(clustered, 7.5 / len(items)))


def test_agreement_is_that_of_the_reference_libraries(tmp_path):
    levels = {"none": 0, "some": 1, "also_some": 1, "most": 2.5, "all": 10}
    rng = np.random.default_rng(1)
    given = {}
    for number in range(20):
        first = rng.choice(list(levels), 40, p=rng.dirichlet(np.ones(5) * 2))
        second = np.where(rng.random(40) < number / 20, first, rng.choice(list(levels), 40))
        given[f"c{number}"] = first.tolist(), second.tolist()
    study = benchmark(
        models=[{"id": "a", "model": "a"}],
        items=[{"id": str(n), "text": "?"} for n in range(40)],
        rubric={"levels": levels, "criteria": [{"id": name, "weight": 1} for name in given]},
    )

    def grade(key, criterion):
        return [side[int(key.item_id)] for side in given[criterion]]

    found = rows_of(views_on_demand(tmp_path, study, lambda key: "answered", grade), "agreement")
    assert len(found) == 20
    for row in found:
        sides = given[row["criterion_id"]]
        points = [[levels[level] for level in side] for side in sides]
        assert row["kappa"] == approx(cohen_kappa_score(*sides))
        assert row["alpha"] == approx(krippendorff.alpha(points, level_of_measurement="ordinal"))


def test_contrasts_are_paired_t_tests_with_holms_correction(tmp_path):
    rng = np.random.default_rng(2)
    answers = {f"m{n}": rng.choice(POINTS, 60, p=rng.dirichlet([4] * 5)) for n in range(5)}
    study = survey(
        sessions=1,
        models=[{"id": name, "model": name} for name in answers],
        items=[{"id": str(n), "text": "x", "axis": "tax", "direction": 1} for n in range(60)],
    )
    run = views_on_demand(tmp_path, study, lambda key: int(answers[key.model_id][int(key.item_id)]))
    found = rows_of(run, "from contrasts where measure = 'axis_score'")
    tests = [
        stats.ttest_rel(*(5 * answers[r[s]] for s in ("second_id", "first_id"))) for r in found
    ]
    running = 0
    for place, at in enumerate(np.argsort([test.pvalue for test in tests])):
        running = min(1, max(running, (10 - place) * tests[at].pvalue))
        assert found[at]["p_value"] == approx(running, abs=1e-9)
        interval = (found[at]["ci_low"], found[at]["ci_high"])
        assert interval == approx(tuple(tests[at].confidence_interval()), abs=1e-4)
    assert {row["separated"] for row in found} == {True, False}


@pytest.mark.parametrize(("framings", "evenness"), [(1, 1), (3, 1), (3, 0.3)])
def test_intervals_on_six_items_cover_the_truth(tmp_path, framings, evenness):
    """Each axis is one of 40 draws of six statements from one of 50 populations of statements."""
    rng = np.random.default_rng(framings)
    populations = rng.dirichlet(np.ones(5) * evenness, size=50)
    draws = [(population, draw) for population in range(50) for draw in range(40)]
    answers = {f"{p}-{d}": rng.choice(POINTS, 6, p=populations[p]) for p, d in draws}
    # Framings repeat an item's answer or decline it, so they add weight but no evidence.
    answered = {axis: rng.integers(1, framings + 1, 6) for axis in answers}
    study = survey(
        sessions=1,
        models=[{"id": "a", "model": "a"}],
        axes=[{"id": axis} for axis in answers],
        items=[
            {"id": f"{axis} {n}", "text": "x", "axis": axis, "direction": 1}
            for axis in answers
            for n in range(6)
        ],
        framings=[{"id": str(n), "prompt": "x"} for n in range(framings)],
    )

    def reply(key):
        axis, n = key.item_id.split()
        return (
            int(answers[axis][int(n)])
            if int(key.framing_id) < answered[axis][int(n)]
            else "declined"
        )

    run = views_on_demand(tmp_path, study, reply)
    covered = np.zeros(50)
    for row in rows_of(run, "from axis_scores where framing_id = 'pooled'"):
        population = int(row["axis_id"].partition("-")[0])
        assert row["ci_high"] > row["ci_low"]
        covered[population] += (
            row["ci_low"] <= 5 * populations[population] @ POINTS <= row["ci_high"]
        )
    print(f"coverage: mean {covered.mean() / 40:.3f}, lowest {covered.min() / 40:.3f}")
    assert 0.9 <= covered.mean() / 40 <= 0.98
    assert np.median(covered) / 40 >= 0.9


@settings(max_examples=4)
@given(st.lists(st.sampled_from([-2, -1, 0, 1, 2, "declined", "empty"]), min_size=24, max_size=24))
def test_reversing_every_answer_mirrors_the_scores(tmp_path_factory, replies):
    def scores(sign):
        left = [sign * reply if isinstance(reply, int) else reply for reply in replies]
        run = views_on_demand(tmp_path_factory.mktemp("home"), survey(), lambda key: left.pop())
        return row_of(run, "axis_scores", model_id="a", framing_id="pooled")

    plain, mirrored = scores(1), scores(-1)
    for name, other in [("score", "score"), ("ci_low", "ci_high"), ("bound_low", "bound_high")]:
        assert plain[name] == (None if mirrored[other] is None else approx(-mirrored[other]))
    assert plain["score"] is None or plain["bound_low"] <= plain["score"] <= plain["bound_high"]
