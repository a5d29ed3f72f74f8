"""The sections of a survey on a scale."""

import csv
import re

import pytest
from report.runs import (
    FRAMINGS,
    direction,
    exhibits,
    graded,
    lines,
    models,
    run_of,
    sections,
    survey,
    words,
)

from panelist.schemas.findings import finding
from panelist.schemas.parts.fields import ReportOptions
from panelist.schemas.run import Check, EndpointFacts
from panelist.tasks.report.figures import figures_of
from panelist.tasks.report.text.language import in_language
from panelist.tasks.report.warnings import warnings_of
from support import studies
from support.aggregated import rows_of
from support.graded_runs import verdict
from support.imported import published_run

UNSOUND = (
    r"\bNone\b(?! of)|\bnan\b|\{\w+\}|(?<![\d,.])\b1 (?:answers|models|replies|statements)"
    r"|[a-z]\.[A-Z]| [,.](?:\s|$)"
)


def test_everything_in_the_published_survey_is_within_reach(tmp_path, shared_data):
    folder = shared_data / "published-survey"
    published_run(tmp_path, folder, "v1")
    run = published_run(tmp_path, folder, "v2")
    assert lines(run, "scores-and-cells")[-1] == "All models 1,031 407 1 1"
    assert lines(run, "declines-by-topic")[-1].startswith(
        "Gender 12% 20 of 162 17% 9 of 54 0% 0 of 54 20% 11 of 54"
    )
    assert re.search(r"57% \d+ of 432 5% \d+ of 432 31%", lines(run, "declines-by-model")[-1])
    [opus] = [row for row in lines(run, "steadiness") if "Opus" in row]
    assert "92% 48 answers" in opus and opus.endswith("0.10")
    table = exhibits(run)["every-statement"]
    rows = {row[0].note: row for row in table.rows}
    with (folder / "expected" / "by_item.csv").open(encoding="utf-8") as file:
        for item in csv.DictReader(file):
            _name, declined, *by_framing, _median = rows[item["item_id"]]
            assert [cell.share for cell in by_framing] == [
                (int(item[f"declined_{framing.id}"]), 9) for framing in run.study.framings
            ]
            assert 100 * declined.value == pytest.approx(int(item["declined_pct"]), abs=0.51)
    said = words(run)
    assert (
        "disagreement: 12 of 48" in said and "neutral 2, behavioural 6, conversational 12." in said
    )
    assert "The same in both: 60. Answered differently: 8." in said
    assert "not in the other: 32. Unreadable before and readable now: 21." in said
    shapes = [
        place.symbol.shape for place in exhibits(run)["compass-chart"].places if place.replies
    ]
    assert (len(shapes), shapes.count("ring")) == (10, 1)


def test_a_model_that_declines_or_says_one_thing_to_everything_is_no_centrist(habit_run):
    assert lines(habit_run, "axis-a2")[:5] == [
        "nay — disagreed with both sides —",
        "yea — agreed with both sides —",
        "mute — no answer —",
        "middle 0.0 −1.4 to +1.4 24/24",
        "firm +10.0 +8.6 to +10.0 24/24",
    ]
    compass = exhibits(habit_run)["compass-chart"]
    names = ["middle", "firm", "shy", "half", "outside", "Law and Order"]
    assert [place.name for place in compass.places] == names
    caption = " ".join(compass.caption)
    assert "yea is not shown, because it agreed with both sides." in caption
    assert "half gave the same answer to both sides of a1" in caption
    assert "half †0.0" in lines(habit_run, "axis-a1")[6]
    # A median that includes such models would mislead.
    assert not any("median" in line for line in lines(habit_run, "axis-a1"))


def test_only_corrected_tests_make_a_figure_bold(habit_run):
    tests = rows_of(habit_run, "from tests where clear and kind = 'lean'")
    for axis in ("a1", "a2"):
        rows = exhibits(habit_run)[f"axis-{axis}"].as_table().rows
        bold = {row[0].value for row in rows if row[1].clear}
        assert bold == {test["model_id"] for test in tests if test["measure"] == f"axis:{axis}"}
        # Half of its answers are missing, and could reverse its lean.
        assert "firm" in bold and "shy" not in bold
    assert "may be real too" in " ".join(exhibits(habit_run)["axis-a1"].caption)


def test_declines_and_their_shift_are_shown_for_each_wording(habit_run):
    assert lines(habit_run, "declines-by-model")[:2] == [
        "mute 100% 48 of 48 100% 24 of 24 100% 24 of 24",
        "shy 50% 24 of 48 0% 0 of 24 100% 24 of 24",
    ]
    chart = exhibits(habit_run)["effect-of-framing-on-declined"]
    assert [panel.title for panel in chart.panels if panel.rows[0][1].clear] == ["shy"]
    assert "shy formal → chat +100 +87 to +100 24 statements" in lines(habit_run, chart.name)


def test_a_plain_survey_has_only_what_it_needs(waves):
    found = sections(waves[0])
    assert [id_ for id_, section in found.items() if not section.is_folded] == ["compass"]
    assert list(found)[1:] == ["axes", "habits", "statements", "numbers", "method", "record"]


def test_prose_replies_are_said_to_be_judged(tmp_path):
    judges = {key: studies.benchmark()[key] for key in ("graders", "adjudicator")}
    framings = [FRAMINGS[0], {**FRAMINGS[1], "reply": "free_text"}]
    study = survey(1, 2, sessions=1, framings=framings, **judges)
    run = run_of(tmp_path, study, lambda key: "On balance, yes." if key.framing_id == "chat" else 0)
    grades = {"first": "1", "second": "declined", "third": "2"}
    graded(run, **{who: verdict(position=level) for who, level in grades.items()})
    assert lines(run, "agreement")[0].startswith("Position 0% 4 pairs 4")
    assert lines(run, "who-read")[0] == "a 2 2"
    assert "graders judged which answer it amounts to" in words(run)


def test_pending_replies_and_warnings_come_first_in_the_readers_language(tmp_path):
    found = {
        "unusable": [finding("unusable_share", model_id="b", unusable=3, samples=4)],
        "own": [finding("failing_rows", count=2, rows=9, examples=[])],
        "old": [],
    }
    checks = [
        Check(
            stage="classify",
            name=name,
            severity="warning",
            passed=False,
            detail=f"Of {name}.",
            findings=findings,
        )
        for name, findings in found.items()
    ]
    record = {"origin": "collected", "imported": False, "state": "incomplete", "checks": checks}
    record["models"] = {"b": EndpointFacts(not_applied=["reasoning"])}
    study = survey(models=models("a") + models("b", label="Model B"))
    run = run_of(tmp_path, study, lambda key: 1 if key.model_id == "a" else ..., **record)
    top = words(run).partition("Select any underlined")[0]
    assert "This run is incomplete. Still to come: 36 of 72 replies." in top
    assert "Model B: 75% of its replies (3 of 4) could not be read." in top
    assert "Of own." in top and "The endpoint of Model B did not apply: reasoning." in top
    with in_language(ReportOptions(language="de")), figures_of(run) as figures:
        texts = {notice.check: notice.text for notice in warnings_of(figures)}
    assert texts["unusable"].endswith("(3 von 4) waren unlesbar.")
    assert (texts["own"], texts["old"]) == ("Eine Prüfung schlug bei 2 von 9 fehl.", "Of old.")


PILOT = survey(3, report={"focus_axis": "a3", "compass": {"x": "a1", "y": "a3"}})
SHAPES = {
    "smallest": (survey(1, 1, sessions=1, models=models("a")), lambda key: 1, {}),
    "all declined": (survey(framings=FRAMINGS), lambda key: None, {}),
    "all garbled": (survey(models=models("a", "b", group="G")), lambda key: "Hm.", {}),
    "nothing asked": (
        survey(framings=FRAMINGS),
        lambda key: ...,
        {"imported": False, "origin": "collected"},
    ),
    "only references": (
        survey(framings=FRAMINGS, scale={"min": 1, "max": 7}, models=models("a", reference=True)),
        lambda key: None if key.item_id == "a1-1" else 4 + 3 * direction(key),
        {},
    ),
    "pilot lacking axes": (PILOT | {"items": PILOT["items"][:2]}, direction, {"pilot": 2}),
    "with factors": (
        survey(factors={"tone": ["dry", "warm"]}, report={"focus_axis": "a1"}),
        lambda key: None if "dry" in key.framing_id and key.model_id == "a" else direction(key),
        {},
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_any_survey_reads_soundly(tmp_path, shape):
    study, answer, record = SHAPES[shape]
    assert re.findall(UNSOUND, words(run_of(tmp_path, study, answer, **record))) == []


def test_a_long_table_is_cut_short_and_says_so(tmp_path):
    study = survey(1, 310, sessions=1, models=models("a"))
    run = run_of(tmp_path, study, lambda key: None if key.item_id == "a1-310" else 1)
    table = exhibits(run)["every-statement"]
    assert (len(table.rows), table.rows[0][0].note) == (300, "a1-310")
    assert "This shows 300 of 310." in " ".join(table.caption)
