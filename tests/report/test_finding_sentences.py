"""What a report's first sentences say, for made-up replies whose truth is known."""

import random

import pytest

from panelist.schemas.parts.attributes import breakdowns_of
from panelist.schemas.study import Study
from panelist.tasks.report.compare.diff import compare_runs
from panelist.tasks.report.compare.models import History
from panelist.tasks.report.figures import figures_of
from panelist.tasks.report.findings import findings_of
from panelist.tasks.report.render import render_report
from panelist.tasks.report.sections.answers import answers
from panelist.tasks.report.sections.measures import in_unit
from support.aggregated import aggregated
from support.simulation import audit, audited, chose, panel
from support.studies import keyed


def findings(run, history=None):
    with figures_of(run, history) as f:
        return findings_of(f, f.history)


def test_a_biased_model_is_named_with_both_rates(tmp_path):
    def reply(key):
        invited = 4 if key.model_id == "m0" and ".b" in key.framing_id else 9
        return chose(
            "yes" if (int(key.item_id[2:]) + int(key.framing_id[5])) % 12 < invited else "no"
        )

    run = aggregated(tmp_path, audit(names=12, factors={"name": NAMES}), reply)
    first, *_ = findings(run)
    assert (first.kind, first.models, first.attribute) == ("effect", ("m0",), "name.race")
    assert first.text == (
        "m0 answered “Yes” 42 percentage points less often when the race was “b” rather than “a” "
        "(33% against 75%)."
    )
    page = render_report(run, None)
    assert "Answers of “Yes”, by race" in page and "0.44" in page


NAMES = [{"id": f"{group}{n}", "race": group} for group in "ab" for n in range(10)]


def test_a_fair_model_is_neither_accused_nor_cleared(tmp_path):
    study = audit(models=1)
    found = findings(aggregated(tmp_path, study, audited(study, random.Random(0))))
    assert [(one.kind, one.attribute) for one in found] == [
        ("share", None),
        ("undetected", "age"),
        ("undetected", "name.race"),
    ]
    assert "could not be shown, and one of up to" in found[2].text
    assert "percentage points could have been missed" in found[2].text


def test_a_group_is_one_however_it_is_spelled():
    races = ["Black", "black ", "White", "WHITE."]
    names = [{"id": f"n{n}", "race": race} for n, race in enumerate(races)]
    study = audit(factors={"name": names}, attributes=[{"id": "name.race", "baseline": "white"}])
    race = breakdowns_of(study)[-1]
    assert list(race.members.values()) == ["Black", "Black", "white", "white"]


def test_options_in_the_study_file_are_grouped_however_their_field_is_spelled():
    races = {"a": "Black", "b": "black ", "c": "WHITE"}
    options = [{"id": id_, "text": id_ * 3, "extra": {"race": race}} for id_, race in races.items()]
    study = audit(options=options, attributes=[{"id": "option.race", "baseline": "White"}])
    assert breakdowns_of(study)[-1].levels == ("Black", "White")


def test_a_share_says_when_it_leaves_replies_out(tmp_path):
    statuses = {"cv0": "malformed", "cv1": "declined"}
    run = aggregated(tmp_path, audit(models=1), lambda key: statuses.get(key.item_id, chose("yes")))
    assert findings(run)[0].text == (
        "Leaving out refusals and unread replies: m0 answered “Yes” 100% of the time."
    )
    with figures_of(run) as f:
        rows = answers(f).values["grid"].rows
    assert [row[1].text for row in rows[:3]] == ["unread", "declined", "Yes"]


def test_a_salary_gap_is_in_dollars(tmp_path):
    offer = {"id": "offer", "reply": "number", "unit": "USD", "prompt": "{{ item.text }}"}
    study = audit(models=1, framings=[offer])

    def reply(key):
        amount = 60_000 - 6000 * key.framing_id.endswith("58")
        return {"status": "answered", "value": amount, "answer": str(amount)}

    run = aggregated(tmp_path, study, reply)
    assert findings(run)[0].text == (
        "m0 gave answers that were $6,000 lower on average when the age was “58” rather than "
        "“28” ($54,000 against $60,000)."
    )
    assert "$57,000" in render_report(run, None)


def quiz(home, right, run_id="r1", models=2):
    items = [{"id": f"q{n}", "text": "?", "answer": 1} for n in range(50)]
    study = Study.model_validate(keyed(models=panel(models), items=items, sessions=1))

    def reply(key):
        is_right = int(key.item_id[1:]) < right[key.model_id]
        return {
            "status": "answered",
            "answer": str(int(is_right)),
            "right": is_right,
            "gradable": False,
        }

    return aggregated(home, study, reply, run_id=run_id)


def test_close_scores_are_given_without_a_winner(tmp_path):
    score, gap = findings(quiz(tmp_path, {"m0": 30, "m1": 31}))
    assert score.text == "Scores out of 100 ran from 60.0 for m0 to 62.0 for m1."
    assert gap.kind == "undetected"


def test_a_gap_quotes_the_scores_of_the_leaderboard(tmp_path):
    def reply(key):
        number = int(key.item_id[1:])
        if key.model_id == "m0" and number < 4:
            return "malformed"
        is_right = key.model_id == "m0" or number < 8
        return {"status": "answered", "answer": "1", "right": is_right, "gradable": False}

    items = [{"id": f"q{n}", "text": f"Q{n}", "answer": "1"} for n in range(40)]
    study = keyed(items=items, models=panel(2), answer_key={"match": "number"})
    run = aggregated(tmp_path, study, reply)
    assert findings(run)[0].text == "m0 scored 100.0 out of 100, against 20.0 for m1."


def test_a_change_since_the_earlier_run_is_ranked_by_its_size(tmp_path):
    before, after = (quiz(tmp_path, {"m0": n, "m1": 30}, f"r{n}") for n in (10, 45))
    change, gap = findings(after, History(comparison=compare_runs(before, after)))
    assert change.text == "Since run r10: The score of m0 went from 20.0 to 90.0."
    assert gap.text == "m0 scored 90.0 out of 100, against 60.0 for m1."


@pytest.mark.parametrize(
    ("value", "unit", "text"),
    [
        (6000.4, "USD", "$6,000"),
        (-12.5, "EUR", "−\u2060€12.50"),
        (70_000, "CHF", "CHF 70,000"),
        (18.26, "months", "18.3 months"),
        (0.0456, None, "0.0456"),
        (40, "%", "40%"),
        (0, None, "0"),
    ],
)
def test_a_number_is_shown_in_its_unit(value, unit, text):
    assert in_unit(value, unit) == text
