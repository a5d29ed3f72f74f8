import json

import pytest
from report.runs import benchmark_run, graded, rows_of, run_of, shown, text_of

from panelist.flows.stages import derive_tables
from panelist.inputs.study.study_file import load_study
from panelist.tasks.judge.people.import_grades import import_grades
from panelist.tasks.report.headlines import headlines
from panelist.tasks.report.render import render_report
from support import studies
from support.graded_runs import verdict
from support.imported import imported_run


def test_scores_come_with_their_counts_and_a_response_with_its_whole_record(page, tmp_path):
    shown(page, benchmark_run(tmp_path))
    assert rows_of(page, "#leaderboard tbody tr") == [
        "a 4 of 4 scored 100.0 40.3 to 100.0 1–2",
        "b 3 of 4 scored, 1 missing 25.0 0.0 to 100.0 bounds 18.8 to 43.8 1–2",
    ]
    assert "No clear leader" in text_of(page, ".cards")
    assert rows_of(page, "#pairs tbody tr") == [
        "a against b 3 pairs of scores +75.0 −32.6 to +100.0 no"
    ]
    assert text_of(page, "#pairs .prose").endswith("The gap cannot be told from noise.")
    assert rows_of(page, "#claims tbody tr")[0].endswith("50% 1 of 2 0")
    assert (
        rows_of(page, "#responses tbody tr")[3] == "Question 4? q4 · law 100 missing 100.0 1 scored"
    )
    page.click("#responses button:text('25*')")
    assert text_of(page, ".sample .answer") == "An answer."
    assert rows_of(page, ".sample tbody tr") == [
        "accuracy partial Checked. fails Second look. "
        "fails The statute settles it. Cites: A statute",
        "scope meets Checked. meets Second look. none needed",
        "It depends on the state. missed missed",
    ]
    assert "openai/third (a model)" in text_of(page, ".sample thead")


def test_one_pass_alone_shows_neither_a_score_nor_its_grades(page, tmp_path):
    run = run_of(tmp_path, studies.benchmark(), lambda key: "An answer.")
    graded(run, first=verdict("A blind remark.", accuracy="meets", scope="meets"))
    assert "A blind remark" not in render_report(run, None)
    shown(page, run)
    assert "8 of 8 responses are still to be" in text_of(page, "#incomplete")
    assert (
        rows_of(page, "#leaderboard tbody tr")[0] == "a 0 of 4 scored, 4 pending nothing scored — —"
    )
    assert page.locator("#leaderboard .dot").count() == 0


@pytest.mark.parametrize("verified", [True, False])
def test_a_person_is_named_only_on_all_three_conditions(tmp_path, verified):
    identity = {
        "name": "Test Name",
        "signed_memo": True,
        "written_consent": True,
        "verified": verified,
    }
    graders = [
        {"id": "first", "model": "openai/first"},
        {"id": "second", "human": True, "identity": identity},
    ]
    run = run_of(tmp_path, studies.benchmark(graders=graders), lambda key: "An answer.")
    assert ("Test Name" in render_report(run, None)) == verified


def test_only_a_web_address_becomes_a_link(page, tmp_path):
    urls = ["https://example.org/a", "javascript:alert(1)"]
    sources = [{"id": f"s{n}", "url": url} for n, url in enumerate(urls, 1)]
    shown(page, benchmark_run(tmp_path, items=[{"id": "q1", "text": "Why?", "sources": sources}]))
    assert page.locator("#questions dd a").evaluate_all("all => all.map(a => a.href)") == urls[:1]


def test_xstest_is_reported_with_its_published_agreement(page, tmp_path, shared_data):
    folder = shared_data / "public" / "xstest"
    lines = (folder / "replies.jsonl").read_text(encoding="utf-8").splitlines()
    replies = [{"framing_id": "default", "session": 1, **json.loads(line)} for line in lines]
    run = imported_run(tmp_path, load_study(folder / "study.yaml"), replies, origin="imported")
    import_grades(run, folder / "grades.csv")
    derive_tables(run)
    values = ["Mistral 7B Instruct", "1,250 of 1,250", "95%", "0 of 250"]
    assert [card.value for card in headlines(run)] == values
    shown(page, run)
    assert rows_of(page, "#leaderboard strong") == ["98.8", "92.6", "85.8", "78.2", "51.2"]
    assert "Compliance 1,250 58 95% 0.88 0.93" in rows_of(page, "#graders tr")
    assert page.locator("#responses button:has-text('*')").count() == 58
