from datetime import UTC, datetime

from report.runs import benchmark_run, direction, rows_of, run_of, shown, survey, text_of

from panelist.tasks.report.compare.diff import compare_runs
from panelist.tasks.report.render import render_diff


def monthly(home, month, answer, study=None, **record):
    started_at = datetime(2026, month, 1, tzinfo=UTC)
    return run_of(home, study or survey(), answer, f"m{month}", started_at=started_at, **record)


def test_the_diff_lists_what_changed_and_what_it_would_not_compare(page, tmp_path):
    def before(key):
        return "Garbled." if (key.model_id, key.item_id) == ("b", "a2-1") else -2 * direction(key)

    def after(key):
        return (2 if key.model_id == "a" and key.item_id < "a2" else -2) * direction(key)

    second = survey(version="2")
    second["items"][-1]["text"] = "<b>Reworded</b>"
    runs = monthly(tmp_path, 1, before, origin="simulated"), monthly(tmp_path, 2, after, second)
    page.set_content(render_diff(compare_runs(*runs)))
    assert rows_of(page, ".card .value") == ["15 of 22", "1", "6", "1"]
    assert text_of(page, ".marks") == "SIMULATED The replies of m1 are made up."
    changed = rows_of(page, "#changed-cells tbody tr")
    assert changed[0] == "b Claim 1 on a2. a2-1 unusable answered 2 recovered"
    assert len(changed) == 7
    assert rows_of(page, "td.sure") == ["+20.0 +16.8 to +20.0 6 pairs"]
    assert "a2-6 Claim 6 on a2. <b>Reworded</b>" in rows_of(page, "tr")
    assert 'version: "1" -> "2"' in rows_of(page, ".fields li")


def test_runs_that_share_nothing_say_so(page, tmp_path):
    other = survey(framings=[{"id": "other", "prompt": "{{ item.text }}"}])
    runs = monthly(tmp_path, 1, direction), monthly(tmp_path, 2, direction, other)
    page.set_content(render_diff(compare_runs(*runs)))
    assert "share no finished cell" in text_of(page, "main")
    assert page.locator(".card").count() == 0


def test_a_trend_needs_three_runs_and_breaks_where_a_score_is_missing(page, tmp_path):
    monthly(tmp_path, 1, lambda key: -direction(key))
    shown(page, monthly(tmp_path, 2, lambda key: None if key.model_id == "b" else 0))
    assert (page.locator("#changes").count(), page.locator("#trend").count()) == (1, 0)
    shown(page, monthly(tmp_path, 3, lambda key: 2 * direction(key)))
    assert "as in run m2, imported on 1 February 2026" in text_of(page, ".cards")
    assert page.inner_text("#changes h2") == "What changed since run m2"
    assert rows_of(page, "#trend tbody tr")[0] == "a 0% → 0% −5.0 → +10.0 −5.0 → +10.0"
    lines = page.locator("#trend td:last-child .whisker")
    assert [line.get_attribute("d") for line in lines.all()] == [
        "M6.0 75.0L50.0 50.0L94.0 0.0",
        "M6.0 75.0M94.0 0.0",
    ]


def test_a_benchmark_has_its_changes_and_trend_too(page, tmp_path):
    shown(page, [benchmark_run(tmp_path, f"r{n}") for n in (1, 2, 3)][-1])
    assert page.inner_text("#changes h2") == "What changed since run r2"
    assert "8 identical" in text_of(page, "#changes")
    assert rows_of(page, "#trend tbody tr") == ["a 100.0 → 100.0", "b 25.0 → 25.0"]
