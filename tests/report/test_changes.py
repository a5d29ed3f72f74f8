"""What changed since an earlier run, the page of `diff`, and the trend."""

from xml.etree import ElementTree

import pytest
from report.runs import benchmark_run, exhibits, lines, rows_of, sections, text_of, unfold, words

from panelist.tasks.report.compare.diff import compare_runs
from panelist.tasks.report.compare.history import history_of
from panelist.tasks.report.export import export_run
from panelist.tasks.report.render import render_diff, write_report
from support import aggregated


def test_a_change_is_said_in_words_with_what_was_not_compared(waves):
    said = words(waves[2])
    assert "a moved from −5.0 to +10.0 on a1." in said and "b moved" not in said
    assert "The same in both: 13. Answered differently: 8." in said
    assert "Unreadable before and readable now: 1." in said
    assert "The replies of m2 are simulated." in said
    assert lines(waves[2], "reworded-items") == ["a2-8 Claim 8 on a2. <b>Reworded</b>"]
    assert "A small change could have gone unnoticed." in words(waves[1])


def test_a_trend_rests_on_shared_items_and_keeps_a_retired_model(waves):
    assert "trend" not in sections(waves[1])
    chart = exhibits(waves[2])["over-time-a2"]
    assert {line.title: [point.cell.value for point in line.points] for line in chart.lines} == {
        "a": [-5, -5, -5],
        "b": [-5, -5, -5],
        "c (no longer asked)": [-5, -5, None],
    }
    assert "all these runs asked: 11 statements." in " ".join(chart.caption)
    assert [marker.date.month for marker in chart.lines[0].markers] == [2, 3]


def test_where_no_item_was_swapped_a_point_is_the_runs_own_figure(waves):
    points = [point for point in history_of(waves[2]).trend if point.axis_id == "a1"]
    for run in waves:
        own = aggregated.rows_of(
            run, "from axis_scores where axis_id = 'a1' and framing_id = 'pooled'"
        )
        assert [
            n for p in points if p.run_id == run.id for n in (p.value, p.ci_low, p.ci_high)
        ] == pytest.approx([row[name] for row in own for name in ("score", "ci_low", "ci_high")])


def test_an_exported_trend_has_its_dates_scale_and_markers(waves, tmp_path):
    export_run(waves[2], tmp_path)
    said = " ".join(ElementTree.parse(tmp_path / "charts/over-time-a1.svg").getroot().itertext())
    for part in ("1 January 2026", "1 March 2026", "−10 = Low a1", "1: The protocol changed."):
        assert part in said
    assert "a,m3,2026-03-01,10," in (tmp_path / "tables/over-time-a1.csv").read_text("utf-8")


def test_a_benchmark_that_did_not_change_has_a_trend_and_folds_its_changes(tmp_path):
    run = [benchmark_run(tmp_path, f"r{n}") for n in (1, 2, 3)][-1]
    changes = sections(run)["changes"]
    assert (changes.title, changes.is_folded) == ("What changed since run r2", True)
    values = [
        [point.cell.value for point in line.points] for line in exhibits(run)["over-time"].lines
    ]
    assert values == [[100] * 3, [25] * 3]


def test_a_diff_opens_a_changed_answer_in_either_report(page, waves):
    earlier, later = waves[1:]
    (path := later.path / "diff.html").write_text(
        render_diff(compare_runs(earlier, later), earlier, later), "utf-8"
    )
    reports = [write_report(run).as_uri() for run in (earlier, later)]
    for at, (report, reply) in enumerate(zip(reports, ("Garbled.", '"score": 1'), strict=True)):
        page.goto(path.as_uri())
        assert page.locator("nav a").evaluate_all("all => all.map(a => a.href)") == reports
        assert rows_of(unfold(page), "#changed-cells tbody tr")[0].startswith("b Claim 1 on a1.")
        page.locator("#changed-cells a.open").nth(at).click()
        page.wait_for_selector("dialog .sample")
        assert page.url.startswith(report) and reply in text_of(page, "dialog")
