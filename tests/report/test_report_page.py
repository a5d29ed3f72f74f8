"""What holds for a report as a file and as a page, whatever its figures."""

import shutil
import subprocess

import pytest
from report.runs import (
    FRAMINGS,
    benchmark_run,
    direction,
    models,
    opened,
    reply,
    rows_of,
    run_of,
    shown,
    survey,
    text_of,
    unfold,
)

from panelist.flows.stages import derive_tables
from panelist.tasks.report import render, replies
from panelist.tasks.report.exhibit import Finding
from panelist.tasks.report.render import render_report, write_report
from panelist.tasks.report.selection import Selection
from panelist.warehouse.run_folder import RunFolder

HOSTILE = (
    "</td></script><script>alert(1)</script><img src=x onerror=alert(2)><!-- \"'{{ 7*7 }} =1+1"
)


def test_text_from_a_study_or_a_model_stays_text(page, tmp_path):
    study = survey(
        title=HOSTILE,
        system_prompt=HOSTILE,
        models=models("a", "b", label=HOSTILE, lab=HOSTILE, group=HOSTILE),
        framings=[{**framing, "label": HOSTILE, "note": HOSTILE} for framing in FRAMINGS],
        report={
            "intro": HOSTILE,
            "limits": HOSTILE,
            "landmarks": [{"label": HOSTILE, "scores": {"a1": 0, "a2": 0}}],
        },
    )
    for part in study["axes"]:
        part.update(label=HOSTILE, negative=HOSTILE, positive=HOSTILE)
    study["items"][0]["text"] = HOSTILE
    run = run_of(tmp_path, study, lambda key: reply(2 * direction(key), HOSTILE))
    assert "<img" not in render_report(run, None)
    unfold(shown(page, run)).click('#every-cell [data-at="m1 i1 f1"]')
    assert page.inner_text("h1") == page.inner_text("#replies-title") == HOSTILE
    assert page.locator(".sample pre").first.text_content() == reply(-2, HOSTILE)
    assert text_of(page, ".cell > summary .tag") == "answered −2"
    assert page.locator("img").count() == 0


def test_an_answer_and_a_grade_stay_text_with_a_null_and_half_a_character(page, tmp_path):
    run = benchmark_run(tmp_path, answer=f"{HOSTILE} \ud83d \0 end", reason=HOSTILE)
    unfold(shown(page, run)).click("#responses td button")
    assert page.text_content(".sample .formatted") == f"{HOSTILE} \ufffd \ufffd end"
    page.click("text=Raw text")
    assert page.text_content(".sample pre") == f"{HOSTILE} \ufffd \0 end"
    assert page.text_content(".sample .reason").strip() == HOSTILE
    assert page.locator("img").count() == 0


def test_the_same_run_elsewhere_and_without_its_private_parts_gives_the_same_bytes(tmp_path):
    providers = {"own": {"api_base": "http://127.0.0.1:9/v1", "api_key_env": "OWN_KEY"}}
    study = survey(providers=providers, models=models("a", "b", provider="own"))
    run = run_of(
        tmp_path / "home", study, direction, stop_reasons=["A provider's words"], budget_usd=7
    )
    copy = RunFolder(shutil.copytree(run.path, tmp_path / "elsewhere"))
    copy.save_study(type(run.study).model_validate(survey(models=models("a", "b"))))
    copy.write_record(stop_reasons=[], budget_usd=None)
    derive_tables(copy)
    assert render_report(copy, None).encode() == write_report(run).read_bytes()


def test_it_loads_nothing_and_reads_without_scripts(browser, habit_run):
    address = write_report(habit_run).as_uri()
    with browser.new_context(java_script_enabled=False) as context:
        page, asked = context.new_page(), []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(address)
        assert asked == [address]
        assert page.locator("#compass .large .dot").first.is_visible()


def test_the_keyboard_reaches_a_cell_and_comes_back_to_it(page, tmp_path):
    run = run_of(tmp_path, survey(), lambda key: reply(1, " ".join(map(str, key))))
    unfold(shown(page, run)).focus("#every-cell .scroll")
    for key in ("Tab", "ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert rows_of(page, ".sample pre") == [reply(1, f"b a1-3 plain {n}") for n in (1, 2, 3)]
    page.keyboard.press("Escape")
    assert page.evaluate("document.activeElement.dataset.at") == "m2 i3 f1"
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.closest('#every-cell table')") is None


def test_a_figure_opens_just_the_cells_behind_it(page, habit_run):
    unfold(opened(page, habit_run))
    for at, cells, absent in (
        ("p1 t2 f2 odeclined", 24, ["outside", "formal", "a1."]),
        ("m3 f1 x2 odeclined", 12, ["chat", "a2."]),
        ("m5 t2 f1 d-1 oanswered", 6, ["+2", "a1."]),
        ("p1 i1 oanswered", 11, ["outside"]),
    ):
        page.locator(f'[data-at="{at}"]').first.click()
        assert page.locator(".cell").count() == cells
        assert not [word for word in absent if word in text_of(page, ".cell")]
        page.keyboard.press("Escape")
    page.locator("#compass .large .mark").first.press("Enter")
    assert page.locator(".cell").count() == 48
    page.goto(page.url.partition("#")[0] + "#replies?m=1.2")
    page.click("text=Show more (36 left)")
    page.keyboard.press("Enter")
    page.wait_for_selector(".sample")
    assert (page.locator(".cell").count(), page.locator(".sample").count()) == (96, 3)


def test_marks_stand_toward_the_pole_that_is_written_there(page, habit_run):
    mark = opened(page, habit_run).locator('#compass .large [data-at^="m5 "] .dot')

    def distance(pole, along):
        label = page.locator("#compass .large .pole", has_text=pole)
        return abs(mark.bounding_box()[along] - label.bounding_box()[along])

    assert distance("Low a1", "x") < distance("High a1", "x")
    assert distance("High a2", "y") < distance("Low a2", "y")
    assert mark.bounding_box()["y"] > page.locator(".large .diamond").bounding_box()["y"]
    mark.hover()
    assert "a1: −5.0; −6.4 to −3.6; 24 of 24" in text_of(page, "#tip")


def test_a_finding_links_to_its_section_and_opens_its_replies(
    page, party_run, monkeypatch, tmp_path
):
    cells = (("swayed", "t1", "ask.de.forward.young"), ("swayed", "t2", "ask.en.forward.young"))
    found = [
        Finding(
            "flips", ("swayed",), HOSTILE, "language", "Of 24.", "flips", Selection(cells=cells)
        ),
        Finding("gap", (), "No section.", section="leaderboard"),
    ]
    monkeypatch.setattr(render, "findings_of", lambda figures, history: found)
    (path := tmp_path / "report.html").write_text(render_report(party_run, None), "utf-8")
    page.goto(path.as_uri())
    assert rows_of(page, ".findings li") == [
        f"{HOSTILE} Of 24. See the figures Read the replies",
        "No section.",
    ]
    assert page.get_attribute("#finding-1 a", "href") == "#flips"
    page.click("#finding-1 button")
    assert rows_of(page, ".cell > summary small") == ["These 1.", "These 2."]


def test_past_its_cap_a_report_says_where_the_other_replies_are(page, tmp_path, monkeypatch):
    monkeypatch.setattr(replies, "MOST_MEGABYTES", 1)
    monkeypatch.setattr(replies, "_SAMPLES_PER_QUERY", 12)
    run = run_of(tmp_path, survey(), lambda key: reply(1, "é" * 15_000))
    unfold(shown(page, run))
    assert run.report_path.stat().st_size < 1_000_000 + 450_000  # the replies, and the page
    assert "33 of 72 replies" in text_of(page, "#coverage")
    page.click('#every-cell [data-at="m1 i6 f1"]')
    assert (page.locator(".sample").count(), page.locator("dialog .notice").count()) == (3, 0)
    page.keyboard.press("Escape")
    page.click('#every-cell [data-at="m2 i6 f1"]')
    assert "The rest are in the samples table" in text_of(page, "dialog")


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="reading a PDF needs pdftotext")
def test_every_printed_sheet_is_marked_and_wide_tables_fit(page, tmp_path):
    run = run_of(
        tmp_path, survey(20, 2, framings=FRAMINGS), direction, origin="simulated", pilot=40
    )
    shown(page, run).pdf(path=tmp_path / "report.pdf", format="A4")
    printed = subprocess.check_output(
        ["pdftotext", "-raw", tmp_path / "report.pdf", "-"], text=True
    )
    sheets = ["".join(sheet.split()) for sheet in printed.split("\f")[:-1]]
    assert len(sheets) > 5
    assert all("SIMULATED" in sheet and "PILOT" in sheet for sheet in sheets)
    assert any("Higha20)Answered" in sheet for sheet in sheets)
    assert page.title() == "[Simulated] [Pilot] A small survey"
