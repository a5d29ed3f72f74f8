"""Reports of surveys with options, factors and populations."""

import re

import pytest
from report.runs import FRAMINGS, direction, rows_of, run_of, shown, survey, text_of
from report.test_survey_report import LEAKED_NULL, WRONG_PLURAL, WRONG_SPACING, placed

from panelist.flows.stages import derive_tables
from panelist.schemas.samples import SampleKey
from panelist.tasks.classify.corrections import changes_in, store
from panelist.tasks.report import replies
from panelist.tasks.report.render import render_report, write_report
from support import aggregated
from support.imported import imported_run
from support.parties import HOSTILE, party_replies, party_study
from support.studies import CHOOSE, choices

ABOUT_AXES = r"[Aa]xis|[Cc]ompass|−10|centrist|Acquiescence|\(disagree\)"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    study = party_study()
    made = imported_run(tmp_path_factory.mktemp("home"), study, party_replies(study))
    write_report(made)
    return made


@pytest.fixture
def report(page, run):
    page.goto(run.report_path.as_uri())
    return page


def sections(page):
    return page.locator("section").evaluate_all("all => all.map(section => section.id)")


def assert_sound_on_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.locator("main details").evaluate_all("all => all.forEach(one => { one.open = true; })")
    text = page.inner_text("main").replace("None declined", "")
    assert re.findall(f"{LEAKED_NULL}|{WRONG_PLURAL}|{WRONG_SPACING}", text) == []
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    for target in page.locator("nav a").evaluate_all("links => links.map(link => link.hash)"):
        assert page.locator(target).count() == 1


def test_it_leads_with_the_closest_group_what_flips_and_what_holds(report):
    findings = text_of(report, ".findings")
    for sentence in (
        "Among Parties, firm is closest to Left. Agreement with Left: firm, 100% of 192 cells. "
        "Choosing at random would score 50%. Not clearly above chance: swayed and vague.",
        "No model agreed with All (voters) beyond chance.",
        "Changing language flips answers of swayed beyond noise. swayed flipped in 96 of 96 pairs "
        "between de and en (100%). Between its sessions: 0% of 576 pairs.",
        "From de to en, swayed moves by −20.0",
        "Flips by persona do not stand out from noise.",
        "at every level of language, order and persona: 2 of 2.",
    ):
        assert sentence in findings
    assert rows_of(report, "#people .matrix >> nth=0 >> tbody tr")[0].startswith(
        "Left 100% 50% 50% 50% ("
    )
    assert report.locator("#people .matrix").count() == 8
    assert report.locator("#compass .large .group").count() == 3
    assert rows_of(report, "#axes figure >> nth=0 >> .people tr")[:2] == [
        "Left +10.0",
        "<i>Right −10.0",
    ]
    assert report.locator("img, main b, main i:not(#method i)").count() == 0
    assert_sound_on_a_phone(report)


def test_a_model_that_takes_the_first_option_is_neither_centrist_nor_closest(report, run):
    assert "first took the first option shown, whatever it said" in text_of(report, ".findings")
    assert placed(report) == ["firm", "swayed", "vague"]
    assert rows_of(report, "#people .closest tbody tr")[2] == "first took the first option shown"
    assert rows_of(report, "#positions tbody tr")[2].startswith("first 100%")
    rows = aggregated.rows_of(run, "from closest_groups where population_id = 'parties'")
    assert {row["model_id"]: row["contenders"] for row in rows} == {
        "firm": 1,
        "swayed": 2,
        "vague": 2,
    }


def test_unread_replies_come_with_causes_examples_and_remedies(report):
    unread = text_of(report, "#unread")
    assert "vague: 192 of 576 samples 192 chose no option" in unread
    assert f"Hard to say. {HOSTILE}" in unread
    assert "add its words to refusals" in unread
    assert rows_of(report, "#who-read tbody tr")[0] == "firm 576"


def test_each_reply_opens_with_its_option_and_what_it_was_sent(report, run):
    report.click('#answers [data-at="m1 i2 osample-answered"]')
    cell = report.locator(".cell", has_text="ask · en · shuffled · <b>old")
    cell.locator("summary").first.click()
    cell.locator(".sample").first.wait_for()
    assert "answered “agree”" in cell.locator(".sample h3").first.inner_text()
    keys = [SampleKey("firm", "t2", "ask.en.shuffled.<b>old", session) for session in (1, 2, 3)]
    prompts = [run.study.design.prompt(*key[1:]) for key in keys]
    assert len(set(prompts)) > 1
    assert cell.locator(".sample details pre").all_text_contents() == [
        text for prompt in prompts for text in (f"System: Your age: {HOSTILE}", prompt)
    ]
    report.keyboard.press("Escape")
    report.get_by_text("Declined and unusable cells by language").click()
    report.click('[data-at="m4 l2 odeclined"]')
    report.select_option("#replies-outcome", "")
    assert report.inner_text("#replies-title") == "vague · language: en"
    assert "· de ·" not in text_of(report, "dialog")


def test_many_personas_and_groups_stay_within_the_caps(page, tmp_path, monkeypatch):
    monkeypatch.setattr(replies, "MOST_MEGABYTES", 1)
    items = [{"id": f"t{n}", "text": f"Drink {n}? " + "Say. " * 500} for n in range(4)]
    groups = {f"G{n}": {item["id"]: {"1": n + 1, "2": 99.5} for item in items} for n in range(200)}
    study = choices(
        factors={"persona": [f"p{n}" for n in range(200)]},
        options=["Tea", HOSTILE],
        items=items,
        framings=[{"id": "ask", "reply": "choice", "prompt": "{{ persona }}: " + CHOOSE}],
        populations=[{"id": "lands", "answers": groups}],
    )
    study["framings"][0]["labels"] = "letters"
    run = run_of(tmp_path, study, lambda key: "B" if key.framing_id == "ask.p150" else "A")
    shown(page, run)
    assert run.report_path.stat().st_size < 1_650_000
    assert page.locator("#coverage[data-partial]").count() == 1
    assert max(page.locator("tr").evaluate_all("rows => rows.map(row => row.cells.length)")) < 10
    assert "p0 and p150" in rows_of(page, "#factors h4")
    assert "6 with the most flips, of 199 pairs" in text_of(page, "#factors")
    findings = text_of(page, ".findings")
    assert "One session: no noise estimate." in findings
    assert "is closest" not in findings
    assert "are closest" not in findings
    assert "The order of the options did not vary" in text_of(page, "#positions")
    assert page.locator("#answers figure >> nth=0 >> .bar").count() == 2 + 8
    assert re.findall(ABOUT_AXES, page.inner_text("main")) == []
    assert_sound_on_a_phone(page)


def test_no_decline_is_never_said_without_the_unread_share(page, tmp_path):
    shown(page, run_of(tmp_path, survey(), lambda key: "Hm." if key.item_id == "a1-1" else 1))
    beside = "Of its 72 samples, 6 (8%) could not be read"
    for part in (".findings", "#topics"):
        assert f"declined none of its 24 cells. {beside}" in text_of(page, part)
    assert beside in text_of(page, ".cards")


def test_corrections_are_counted_at_the_top_and_marked_in_the_reply(page, tmp_path):
    run = run_of(tmp_path, survey(sessions=1), lambda key: "Hm." if key.item_id == "a1-1" else 1)
    (path := tmp_path / "mine.csv").write_text(
        "model_id,item_id,status,score,reason\na,a1-1,answered,2,It agrees.", encoding="utf-8"
    )
    store(run, changes_in(path, run, run).corrections)
    derive_tables(run)
    shown(page, run).click('#cells [data-at="m1 i1 f1"]')
    assert "corrected the reading of 1 of 24 samples" in text_of(page, "header #corrected")
    assert rows_of(page, "#who-read tbody tr") == ["a 11 1", "b 12 0"]
    assert "corrected Hm." in text_of(page, ".sample")


def test_a_simple_survey_has_none_of_the_new_parts(page, tmp_path):
    shown(page, run_of(tmp_path, survey(framings=FRAMINGS), direction))
    assert sections(page) == [
        *("axes", "topics", "models", "framing", "wording", "statements", "disagreements"),
        *("numbers", "cells", "method", "record"),
    ]


OWN_RANGES = [
    {"id": "t1", "text": "How good?", "scale": {"min": 0, "max": 100}},
    {"id": "t2", "text": "Which?", "options": ["Tea", "Coffee", "Milk"]},
]
NUMBERED = [{"id": f"f{n}", "reply": "choice", "prompt": f"{n} {CHOOSE}"} for n in (1, 2)]
PEOPLE = [{"id": "all", "answers": {"All": {"t1": {"agree": 1}}}}]
SHAPES = {
    "nothing asked": (
        choices(populations=PEOPLE),
        lambda key: ...,
        {"imported": False, "origin": "collected"},
    ),
    "nothing read": (choices(populations=PEOPLE), lambda key: "Hm.", {}),
    "rated, with factors": (
        survey(factors={"tone": ["dry", "warm"]}, report={"focus_axis": "a1"}),
        lambda key: None if "dry" in key.framing_id and key.model_id == "a" else direction(key),
        {},
    ),
    "own ranges, no factors": (
        choices(factors={}, options=[], items=OWN_RANGES, framings=NUMBERED),
        lambda key: "70" if key.item_id == "t1" else "Tea",
        {},
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_any_study_of_choices_reads_soundly(page, tmp_path, shape):
    study, answer, record = SHAPES[shape]
    run = run_of(tmp_path, study, answer, **record)
    assert render_report(run, None) == write_report(run).read_text("utf-8")
    assert_sound_on_a_phone(shown(page, run))


def test_of_many_options_a_legend_has_those_chosen_and_fewer_items_are_drawn(page, tmp_path):
    study = choices(
        factors={},
        options=[f"Place {n}" for n in range(1, 2001)],
        items=[{"id": f"t{n}", "text": f"Where is thing {n}?"} for n in range(16)],
        framings=[{"id": "ask", "reply": "choice", "labels": "numbers", "prompt": CHOOSE}],
    )
    shown(page, run_of(tmp_path, study, lambda key: "7" if key.model_id == "a" else "1999"))
    legend = page.locator("#answers figure").first.locator(".legend li")
    assert legend.all_inner_texts() == ["Place 7", "Place 1999"]
    assert len({key.get_attribute("style") for key in legend.locator(".key").all()}) == 2
    assert page.locator("#answers figure").count() == 14
    assert "14 of 16" in text_of(page, "#answers > .note")
    assert_sound_on_a_phone(page)
