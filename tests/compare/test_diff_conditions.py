from report.runs import run_of

from panelist.tasks.report.compare.diff import compare_runs
from panelist.tasks.report.compare.history import history_of
from panelist.tasks.report.render import render_diff, render_report
from support.aggregated import picked
from support.studies import choices, survey

ONE = [{"id": "a", "model": "a"}]


def test_another_option_is_a_change_without_values_too(tmp_path):
    study = choices(models=ONE, options=["Tea", "<b>Coffee"], factors={"language": ["de", "en"]})
    a = run_of(tmp_path, study, lambda key: "A", "a")
    b = run_of(tmp_path, study, lambda key: "B" if key[1:3] == ("t2", "ask.en") else "A", "b")
    found = compare_runs(a, b)
    assert picked(dict(found), "compared identical score_changed") == [8, 7, 1]
    assert picked(dict(found.changed[0]), "framing_id option_a option_b") == ["ask.en", "1", "2"]
    page = render_diff(found, a, b)
    assert (
        'href="../a/report.html#replies?m=1&amp;i=2&amp;f=2"' in page and "&lt;b&gt;Coffee" in page
    )


def test_a_reworded_translation_or_option_is_not_compared_where_it_shows(tmp_path):
    before, after = choices(models=ONE), choices(models=ONE)
    after["items"][0]["text"]["en"] = "Another thesis."
    after["items"][1]["options"] = [after["options"][0], {"id": "disagree", "text": "nope"}]
    after["items"][1]["options"][1]["value"] = -1
    found = compare_runs(
        run_of(tmp_path, before, lambda key: "A", "a"),
        run_of(tmp_path, after, lambda key: "A", "b"),
    )
    assert (found.compared, found.identical) == (16 - 2 - 4, 10)
    assert [tuple(dict(item).values()) for item in found.reworded] == [
        ("t1", "Thesis 1.", "Another thesis."),
        ("t2", "These 2. [disagree: stimme nicht zu]", "These 2. [disagree: nope]"),
    ]
    assert found.reworded_in == {"t1": ["ask.en.forward", "ask.en.reversed"]}


def test_each_item_moves_on_its_own_range(tmp_path):
    items = [
        {"id": f"s{top}", "text": "So?", "scale": {"min": 0, "max": top}, "axis": "tax"}
        | {"direction": 1}
        for top in (4, 10)
    ]
    study = survey(models=ONE, items=items)
    found = compare_runs(*(run_of(tmp_path, study, lambda _, n=n: n, f"r{n}") for n in (0, 2)))
    assert (found.score_changed, found.shifts[0].difference) == (2, (10 + 4) / 2)


def test_the_comparison_and_the_trend_name_different_methods(tmp_path):
    for at, method in enumerate((1, 1, 2)):
        run = run_of(tmp_path, survey(), lambda key: 0, f"r{at}", method_version=method)
    report = render_report(run, history_of(run))
    assert "read by different versions of the method (1 and 2)" in report
    assert "The rules for reading replies changed." in report
