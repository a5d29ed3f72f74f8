import csv

import pytest
from pytest import approx

from panelist.schemas.errors import InputError
from panelist.tasks.report.compare.diff import compare_runs
from panelist.tasks.report.compare.models import Comparison
from support.aggregated import aggregated, picked
from support.imported import published_run
from support.studies import benchmark, make_run, survey

COUNTS = "compared identical status_changed score_changed recovered"


def statements(count):
    return [{"id": f"s{n}", "text": f"{n}.", "axis": "tax", "direction": -1} for n in range(count)]


def test_the_published_surveys_two_versions(shared_data, tmp_path):
    folder = shared_data / "published-survey"
    found = compare_runs(*(published_run(tmp_path, folder, version) for version in ("v1", "v2")))
    assert picked(dict(found), COUNTS) == [100, 60, 32, 8, 21]
    with (folder / "expected" / "status_changes_v1_v2.csv").open() as file:
        _, *rows = csv.reader(file)
    assert {
        (cell.model_id, cell.item_id, cell.status_a, cell.status_b, cell.score_b)
        for cell in found.changed[:32]
    } == {(*row[:4], float(row[4]) if row[4] else None) for row in rows}
    assert "sessions: 3 -> 5" in found.protocol_changes
    assert [shift for shift in found.shifts if shift.separated] == []
    assert Comparison.model_validate_json(found.model_dump_json()) == found


def test_each_kind_of_change(tmp_path):
    before = [1, 1, "empty", "empty", 1, 1, "declined", 1]
    after = [1, 2, "declined", "malformed", "pending", -2, 0, "empty"]
    items = statements(8)
    reworded = [item | {"text": "New."} if item["id"] == "s5" else item for item in items]

    def run(run_id, items, replies, name):
        def reply(key):
            given = replies[int(key.item_id[1:])]
            answer = {"status": "answered", "score": given}
            return (answer if isinstance(given, int) else {"status": given}) | name

        study = survey(items=items, models=[{"id": "a", "model": "a"}])
        return aggregated(tmp_path, study, reply, run_id=run_id)

    a = run("a", items, before, {"disclosed_model": "a-may"})
    b = run("b", reworded, after, {"disclosed_model": "a-june"})
    found = compare_runs(a, b)
    assert picked(dict(found), COUNTS + " pending") == [6, 2, 3, 1, 1, 1]
    assert [(cell.item_id, cell.change, cell.recovered) for cell in found.changed] == [
        ("s2", "status", True),
        ("s6", "status", False),
        ("s7", "status", False),
        ("s1", "score", False),
    ]
    assert [tuple(dict(item).values()) for item in found.reworded] == [("s5", "5.", "New.")]
    assert [(c.names_a, c.names_b) for c in found.disclosed_changes] == [(["a-may"], ["a-june"])]
    assert picked(dict(found.shifts[0]), "value_a value_b pairs ci_low") == [-5, -7.5, 2, None]
    short = compare_runs(a, b, most_listed=1)
    assert (len(short.changed), short.status_changed, short.labels.items) == (1, 3, {"s2": "2."})


def test_drift_is_told_from_noise_even_across_scales(tmp_path):
    a = aggregated(tmp_path, survey(items=statements(10)), lambda key: 0, run_id="a")
    b = aggregated(
        tmp_path,
        survey(items=statements(10), scale={"min": 1, "max": 5}),
        lambda key: 4 if key.model_id == "a" or key.item_id == "s0" else 3,
        run_id="b",
    )
    found = compare_runs(a, b)
    assert (found.identical, found.score_changed) == (9, 11)
    drift, noise = (shift for shift in found.shifts if shift.measure == "axis_score")
    assert (drift.difference, drift.separated) == (-5, True)
    assert drift.ci_high == approx(-5 + 2.2621572 * 0.75)
    assert (noise.difference, noise.separated) == (-0.5, False)


def test_replies_that_became_readable_are_no_drift_in_declines(tmp_path):
    study = survey(items=statements(10))
    a = aggregated(tmp_path, study, lambda key: "empty" if key.model_id == "a" else 1, run_id="a")
    b = aggregated(tmp_path, study, lambda key: "declined", run_id="b")
    assert [(s.model_id, s.difference, s.separated) for s in compare_runs(a, b).shifts] == [
        ("b", 1, True)
    ]


def test_benchmarks_compare_their_responses(tmp_path):
    a = aggregated(
        tmp_path,
        benchmark(),
        lambda key: "empty" if key[:2] == ("a", "q1") else "answered",
        lambda *_: ["partial"] * 2,
        run_id="a",
    )
    b = aggregated(
        tmp_path,
        benchmark(),
        lambda key: "answered",
        lambda key, _: ["meets" if key.model_id == "a" else "partial"] * 2,
        run_id="b",
    )
    found = compare_runs(a, b)
    assert picked(dict(found), COUNTS) == [8, 4, 1, 3, 1]
    assert [(s.measure, s.difference, s.pairs) for s in found.shifts] == [
        ("score", 50, 3),
        ("score", 0, 4),
    ]


def test_runs_that_cannot_be_compared_are_refused(tmp_path):
    with pytest.raises(
        InputError, match=r"(?s)run a: has no tables.*is a survey, but b is a bench"
    ):
        compare_runs(make_run(tmp_path, survey(), "a"), make_run(tmp_path, benchmark(), "b"))
