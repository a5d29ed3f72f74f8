import pytest

from panelist.warehouse.tables.record_tables import GRADES
from support.firefox import firefox
from support.graded_runs import answered_run, rows_of
from support.grading_page import served
from support.studies import benchmark

pytestmark = pytest.mark.slow


def test_the_report_the_transcripts_and_the_grading_page_work_in_firefox(benchmark_site, tmp_path):
    study = benchmark(graders=[{"id": "me", "human": True}], adjudicator=None)
    run = answered_run(tmp_path / "home", study, lambda key: "| Year |\n|---|\n| 2020 |")
    with firefox(tmp_path / "profile") as session, served(run, "me") as link:

        def find(selector):
            return session.find_element("css selector", selector)

        session.navigate((benchmark_site / "report.html").as_uri())
        find("table button[data-at]").click()
        find("dialog[open] .cell:not([open]) summary").click()
        assert "So:" in find("dialog[open] .sample").text

        session.navigate((benchmark_site / "transcripts.html").as_uri() + "#only=disputed")
        assert find("#found[aria-busy=false]").text == "4 of 16 samples"
        assert find(".answer strong").text == "So:"
        find("[name=q]").send_keys("“ruled”")
        assert find("mark").text == "Ruled"
        assert find("#found[aria-busy=false]").text == "3 of 16 samples"

        session.navigate(link)
        assert find("#answer td").text == "2020"
        find("#reading").send_keys("y32")
        session.refresh()
        find("input[value=partial]:checked")
        find("#save").click()
        find("#progress[value='1']")
    assert sorted(rows_of(run, GRADES, "level")) == [("meets",), ("partial",)]
