"""What a tracker calls a move, on made-up tallies."""

import random
from xml.etree import ElementTree

import pytest

from panelist.tasks.publish.series.pages import files_of
from panelist.tasks.publish.series.trend import events_of, lines_of
from support.tallies import week, year

GOOD, BAD = [100.0] * 30 + [0.0] * 10, [100.0] * 10 + [0.0] * 30


def moves(runs):
    return [move for line in lines_of(runs) for move in line.moves]


def pages(runs):
    return files_of(runs, {})


def test_a_step_is_one_move_at_its_date_and_the_other_model_is_steady():
    runs = [week(n, {"a": BAD if n > 2 else GOOD, "b": GOOD}) for n in range(6)]
    (move,) = moves(runs)
    assert (move.model_id, move.at, move.before, move.after) == ("a", 3, 75, 25)
    files = pages(runs)
    assert "Score: on 26 January 2026, a moved from 75.0 to 25.0." in files["index.html"]
    assert 'href="runs/w2/report.html#replies?m=1"' in files["index.html"]
    assert "Steady: b." in files["index.html"]
    titles = ElementTree.fromstring(files["feed.xml"].encode()).iterfind("{*}entry/{*}title")
    assert ["moved" in title.text for title in titles] == [False, False, True, False, False, False]
    assert (
        files["data/trend.csv"].splitlines()[1].startswith("w0,2026-01-05T00:00:00Z,a,score,75.0,")
    )


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"items": [f"{'new' if 10 <= n < 30 else 'q'}{n}" for n in range(40)]}, "items"),
        ({"items": [f"new{n}" for n in range(40)]}, "items"),
        ({"setup": "other"}, "setup"),
        ({"method_version": 4}, "method"),
        ({"models": {"a": {"setup": "other"}}}, "settings"),
        ({"models": {"a": {"reused": [0]}}}, "reused"),
    ],
)
def test_a_change_in_the_study_is_marked_and_is_no_move(changes, cause):
    runs = [week(0, {"a": GOOD}), week(1, {"a": GOOD}), week(2, {"a": BAD}, **changes)]
    assert moves(runs) == []
    assert [(one.at, one.cause) for one in events_of(runs, "a")] == [(2, cause)]


def test_a_line_rests_on_the_items_that_its_runs_share():
    swapped = [f"{'new' if n < 10 else 'q'}{n}" for n in range(40)]
    (line,) = lines_of([week(0, {"a": GOOD}), week(1, {"a": [0.0] * 10 + GOOD[10:]}, swapped)])
    assert [(round(one.estimate), one.items) for one in line.stretches[0]] == [(67, 30)] * 2


def test_another_disclosed_name_is_not_called_drift():
    runs = [
        week(n, {"a": scores}, models={"a": {"disclosed": [name]}})
        for n, (scores, name) in enumerate([(GOOD, "a-1"), (BAD, "a-2")])
    ]
    page = pages(runs)["index.html"]
    assert "under another name, a-2" in page and "moved from" not in page


def test_a_retired_model_keeps_its_line_and_a_new_one_is_not_yet_steady():
    runs = [week(0, {"a": GOOD}), week(1, {"a": GOOD}), week(2, {"b": BAD})]
    page = pages(runs)["index.html"]
    assert moves(runs) == []
    assert "a (no longer asked)" in page and "No two runs can be compared yet for b." in page


@pytest.mark.parametrize(("items", "sessions"), [(40, 1), (100, 3)])
def test_a_steady_year_rarely_raises_an_alarm(items, sessions):
    alarms = sum(bool(moves(year(random.Random(n), 52, 3, items, sessions))) for n in range(40))
    assert alarms <= 2


def test_the_front_page_stays_small():
    runs = year(random.Random(0), weeks=120, models=40, items=10)
    assert len(pages(runs)["index.html"].encode()) < 2_000_000
