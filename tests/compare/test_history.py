from datetime import UTC, datetime

import pytest

from panelist.tasks.report.compare.history import history_of
from panelist.tasks.report.compare.models import History
from panelist.tasks.report.render import render_diff, render_report
from support.aggregated import aggregated
from support.studies import survey


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    plans = {
        "one": {},
        "two": {},
        "pilot": {"pilot": 4},
        "stopped": {"state": "incomplete"},
        "other": {},
        "three": {"state": "incomplete"},
        "later": {},
    }
    made = {}
    for day, (name, record) in enumerate(plans.items(), 1):
        made[name] = aggregated(
            home,
            survey(id="other" if name == "other" else "small"),
            lambda key, day=day: min(day, 2) if key.item_id == "s2" else "declined",
            run_id=name,
            **{"state": "complete", "started_at": datetime(2026, 1, day, tzinfo=UTC), **record},
        )
    damaged = home / "runs" / "damaged"
    damaged.mkdir()
    (damaged / "run.json").write_text("{")
    return made


def test_a_first_run_has_no_history(runs):
    assert history_of(runs["one"]) == History()


def test_a_second_run_is_compared_but_has_no_trend(runs):
    history = history_of(runs["two"])
    assert (history.comparison.a.run_id, history.comparison.score_changed) == ("one", 2)
    assert history.trend == history.runs == []


def test_the_trend_has_only_the_studys_complete_runs_up_to_this_one(runs):
    history = history_of(runs["three"])
    assert history.comparison.a.run_id == "two"
    assert [run.run_id for run in history.runs] == ["one", "two", "three"]
    scores = [p.value for p in history.trend if (p.model_id, p.axis_id) == ("a", "tax")]
    assert scores == [5, 10, 10]
    assert History.model_validate_json(history.model_dump_json()) == history


def test_waves_that_were_imported_out_of_order_stand_in_the_order_of_their_replies(tmp_path):
    waves = {}
    for day, (name, month) in enumerate({"june": 6, "march": 3, "may": 5}.items(), 1):
        reply = {"status": "declined", "collected_at": datetime(2025, month, 1, tzinfo=UTC)}
        waves[name] = aggregated(
            tmp_path,
            survey(),
            lambda key, reply=reply: reply,
            run_id=name,
            state="complete",
            started_at=datetime(2026, 1, day, tzinfo=UTC),
        )
    assert history_of(waves["march"]) == History()
    history = history_of(waves["june"])
    assert history.comparison.a.run_id == "may"
    assert [(run.run_id, run.date.month) for run in history.runs] == [
        *(("march", 3), ("may", 5), ("june", 6))
    ]
    for page in (
        render_report(waves["june"], history),
        render_diff(history.comparison, waves["may"], waves["june"]),
    ):
        assert "1 May 2025" in page


@pytest.mark.parametrize(("named", "used"), [("one", "one"), ("removed", "two")])
def test_a_run_may_name_what_it_is_compared_with(runs, named, used):
    runs["later"].update(compare_with=named)
    assert history_of(runs["later"]).comparison.a.run_id == used
