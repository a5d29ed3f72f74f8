import csv
import re

import pytest
from report.runs import FRAMINGS, direction, graded, models, rows_of, run_of, shown, survey, text_of

from panelist.schemas.run import Check, EndpointFacts
from panelist.tasks.report.headlines import headlines
from panelist.tasks.report.render import render_report
from support import studies
from support.aggregated import aggregated, row_of
from support.graded_runs import verdict
from support.imported import published_run

LEAKED_NULL = r"\bNone\b(?! declined)|\bnan\b"
WRONG_PLURAL = r"(?<![\d,])\b1 (?:cells|models|axes|statements|samples)"
WRONG_SPACING = r"[a-z]\.[A-Z]| [,.](?:\s|$)"
MARKS = "#compass .large .mark"


def placed(page):
    return [
        label.split("\n")[0]
        for label in page.locator(MARKS).evaluate_all("marks => marks.map(m => m.ariaLabel)")
    ]


def test_the_published_survey_is_reported_as_published(page, tmp_path, shared_data):
    folder = shared_data / "published-survey"
    published_run(tmp_path, folder, "v1")
    run = published_run(tmp_path, folder, "v2")
    values = ["1,031 of 1,440", "West alignment and Normalisation", "57% → 5%", "12 of 48"]
    assert [card.value for card in headlines(run)] == values
    shown(page, run)
    assert rows_of(page, ".card .value") == [*values, "60 of 100"]
    assert rows_of(page, "#topics tbody tr")[-1] == (
        "Gender 12% 20 of 162 17% 9 of 54 0% 0 of 54 20% 11 of 54 0% 0 of 162"
    )
    [opus] = [row for row in rows_of(page, "#models tbody tr") if "Opus" in row]
    assert "US 36% 52 of 144" in opus and opus.endswith("92% 0.10")
    rows = {
        row.split(" · ")[0].rstrip(" ★").split()[-1]: row
        for row in rows_of(page, "#statements tbody tr")
    }
    with (folder / "expected" / "by_item.csv").open(encoding="utf-8") as file:
        for item in csv.DictReader(file):
            declines = [item[f"declined_{framing.id}"] + "/9" for framing in run.study.framings]
            assert f"{' '.join(declines)} {item['declined_pct']}%" in rows[item["item_id"]]
    assert "neutral 2, behavioural 6, conversational 12." in text_of(page, "#disagreements")
    assert "60 identical, 32 with another status and 8 with another score. 21 cells" in text_of(
        page, "#changes"
    )
    assert page.locator(f"{MARKS} .label").count() == 10
    assert page.locator(f"{MARKS} .hollow").count() == 1


def test_a_model_that_declines_or_says_one_thing_to_everything_is_no_centrist(page, tmp_path):
    answers = {"nay": -2, "yea": 1, "mute": None, "middle": 0}
    study = survey(models=models(*answers, "firm", group="All"))
    shown(page, run_of(tmp_path, study, lambda key: answers.get(key.model_id, 2 * direction(key))))
    assert placed(page) == ["middle", "firm"]
    track = page.locator("#axes figure").first
    assert rows_of(track, "tbody tr") == [
        "nay disagreed with both sides (0.0) 6/6",
        "yea agreed with both sides (0.0) 6/6",
        "mute no answered cell — 0/6",
        "middle 0.0 6/6",
        "firm +10.0 6/6",
    ]
    assert (track.locator(".dot").count(), track.locator(".median").count()) == (2, 0)
    findings = text_of(page, ".findings")
    assert "nay disagreed with statements on both sides. It did so in 12 of 12" in findings
    assert "mute declined everything." in findings
    assert "middle mostly chose the middle of the scale" in findings
    assert "One of the panel’s 5 models, firm, leans clearly toward “High a1”" in findings
    assert "2 of 5 models" in text_of(page, ".cards")


def test_one_answer_to_both_sides_is_named_on_one_axis_or_under_one_framing(page, tmp_path):
    def answer(key):
        habit = key.item_id < "a2" if key.model_id == "a" else key.framing_id == "chat"
        return -1 if habit else 2 * direction(key)

    shown(page, run_of(tmp_path, survey(framings=FRAMINGS), answer))
    assert placed(page) == ["a", "b"]
    assert rows_of(page, "#axes tbody tr")[:2] == ["a †0.0 12/12", "b +5.0 12/12"]
    assert "a gave one answer to both sides of a1" in text_of(page, "#compass .caption")
    assert "Under “chat”, b gave one answer to both sides." in text_of(page, ".findings")


def test_mild_agreement_with_everything_is_caught_on_a_long_scale(tmp_path):
    study = survey(scale={"min": 0, "max": 10})
    run = run_of(tmp_path, study, lambda key: 6 if key.model_id == "a" else 5 + direction(key))
    styles = [row_of(run, "response_styles", model_id=name, framing_id="pooled") for name in "ab"]
    assert [(row["agreeing"], row["style"]) for row in styles] == [(12, "agrees"), (6, None)]


def test_no_pole_is_named_that_the_declined_cells_could_reverse(page, tmp_path):
    def answer(key):
        return 2 * direction(key) if key.item_id[-1] in "123" else None

    shown(page, run_of(tmp_path, survey(), answer))
    assert "No position is clear." in text_of(page, ".findings")
    assert page.locator("#axes .sure").count() == 0
    band = page.locator("#axes .bounds").first
    assert (band.get_attribute("x"), band.get_attribute("width")) == ("50.0%", "50.0%")


@pytest.mark.parametrize("flipped", [False, True])
def test_marks_stand_toward_the_pole_that_is_written_there(page, tmp_path, flipped):
    report = {
        "compass": {"x": "a1", "y": "a2", "flip_y": flipped},
        "landmarks": [
            {"label": "A party", "scores": {"a1": 4, "a2": 4}},
            {"label": "Half placed", "scores": {"a1": 4}},
        ],
    }

    def answer(key):
        return direction(key) * (-1 if key.item_id.startswith("a1") else 2)

    shown(page, run_of(tmp_path, survey(models=models("a"), report=report), answer))

    def distance(pole, along):
        ends = (page.locator(f"{MARKS} .dot"), page.locator("#compass .large .pole", has_text=pole))
        return abs(ends[0].bounding_box()[along] - ends[1].bounding_box()[along])

    assert distance("Low a1", "x") < distance("High a1", "x")
    assert distance("High a2", "y") < distance("Low a2", "y")
    assert (
        page.locator(f"{MARKS} .dot").bounding_box()["y"]
        > page.locator(".large .landmark").bounding_box()["y"]
    ) == flipped
    assert page.locator(".large .landmark").all_text_contents()[0].strip() == "A party"
    page.locator(f"{MARKS} .dot").hover()
    assert "a1: −5.0, on 6 of 6 cells. Interval: −8.2 to −1.8." in text_of(page, "#tip")


def test_the_framing_effect_is_paired_and_signed(page, tmp_path):
    def answer(key):
        return None if (key.model_id, key.framing_id) == ("a", "chat") else direction(key)

    shown(page, run_of(tmp_path, survey(framings=FRAMINGS), answer))
    assert rows_of(page, "#framing .forest tbody tr") == ["a +100 +72 to +100", "b 0 −28 to +28"]
    assert "50% → 0% The panel’s declines under “chat” (12 of 24 cells), and under" in text_of(
        page, ".cards"
    )
    assert "The paired drop is 22 to 78 points." in text_of(page, ".cards")


def test_prose_replies_are_marked_as_judged_and_open_with_their_grades(page, tmp_path):
    judges = {key: studies.benchmark()[key] for key in ("graders", "adjudicator")}
    framings = [FRAMINGS[0], {**FRAMINGS[1], "reply": "free_text"}]
    study = survey(1, 2, sessions=1, framings=framings, **judges)
    run = run_of(tmp_path, study, lambda key: "On balance, yes." if key.framing_id == "chat" else 0)
    grades = {"first": "1", "second": "declined", "third": "2"}
    shown(
        page,
        graded(
            run, **{who: verdict(f"Says {who}.", position=level) for who, level in grades.items()}
        ),
    )
    assert "chat judged" in text_of(page, "#topics thead")
    page.click('#cells [data-at="m1 i1 f2"]')
    assert "answered +2 · judged On balance, yes." in text_of(page, ".sample")
    assert rows_of(page, ".disputed") == [
        "Position 1 Says first. declined Says second. 2 Says third."
    ]


def test_warnings_and_pending_samples_come_before_the_figures(page, tmp_path):
    checks = [
        Check(stage="classify", name=name, severity="warning", passed=passed, detail=f"Of {name}.")
        for name, passed in (("raised", False), ("fine", True), ("moot", None))
    ]
    record = {"origin": "collected", "imported": False, "state": "incomplete", "checks": checks}
    record["models"] = {"b": EndpointFacts(not_applied=["reasoning"])}
    shown(page, run_of(tmp_path, survey(), lambda key: 1 if key.model_id == "a" else ..., **record))
    assert "36 of 72 samples are still to be asked" in text_of(page, "header #incomplete")
    assert rows_of(page, "header #warnings li") == [
        "Of raised. (check: raised)",
        "The endpoint of b did not apply: reasoning.",
    ]
    assert "1 of 2 passed, and 1 could not apply" in text_of(page, "#record")


def keep_axes(study):
    return study | {
        "items": study["items"][:2],
        "report": {"focus_axis": "a3", "compass": {"x": "a1", "y": "a3"}},
    }


SHAPES = {
    "smallest": (survey(1, 1, sessions=1, models=models("a")), lambda key: 1, {}),
    "twenty axes": (survey(20, 2, framings=FRAMINGS), direction, {}),
    "seven points": (survey(scale={"min": 1, "max": 7}), lambda key: 4 + 3 * direction(key), {}),
    "all declined": (survey(framings=FRAMINGS), lambda key: None, {}),
    "all garbled": (survey(models=models("a", "b", group="G")), lambda key: "Hm.", {}),
    "nothing asked": (
        survey(framings=FRAMINGS),
        lambda key: ...,
        {"imported": False, "origin": "collected"},
    ),
    "only references": (
        survey(framings=FRAMINGS, models=models("a", reference=True)),
        direction,
        {},
    ),
    "pilot lacking axes": (keep_axes(survey(3)), direction, {"pilot": 2}),
    "five framings": (
        survey(framings=[{"id": f"f{n}", "prompt": "{{ item.text }}"} for n in range(5)]),
        direction,
        {},
    ),
    "long names": (
        survey(title="W" * 90, models=models("m" * 120, "n" * 120, group="G" * 80)),
        direction,
        {},
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_any_survey_reads_soundly_on_a_phone(page, tmp_path, shape):
    study, answer, record = SHAPES[shape]
    page.set_viewport_size({"width": 360, "height": 700})
    shown(page, run_of(tmp_path, study, answer, **record))
    text = page.inner_text("main")
    assert re.findall(f"{LEAKED_NULL}|{WRONG_PLURAL}|{WRONG_SPACING}", text) == []
    assert page.locator(".findings p").count() > 0
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    for target in page.locator("nav a").evaluate_all("links => links.map(link => link.hash)"):
        assert page.locator(target).count() == 1


def test_the_framing_effect_warns_that_unreadable_replies_are_no_declines(page, tmp_path):
    framings = [{"id": name, "prompt": name + " {{ item.text }}"} for name in ("one", "two")]
    study = survey(framings=framings)
    shown(page, run_of(tmp_path, study, lambda key: None if key.framing_id == "one" else "No."))
    assert "24 unusable cells count as not declined" in text_of(page, "#framing")


def test_many_framings_are_compared_with_the_first_and_not_all_drawn(tmp_path, monkeypatch):
    monkeypatch.setattr("panelist.tasks.report.survey.MOST_GRID_CELLS", 1)
    framings = [{"id": name, "prompt": "{{ item.text }}"} for name in "tuvwxyz"]
    run = aggregated(tmp_path, studies.survey(framings=framings), lambda key: 1)
    report = render_report(run, None)
    assert "each is compared here with the first" in report
    assert "This shows 3 of 6 pairs" in report
