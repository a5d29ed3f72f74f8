"""The pages of studies with keys, claims with points, one grader, a sample and follow-ups."""

import re

import pytest
from report.runs import graded, reply, rows_of, run_of, shown, text_of

from panelist.flows.publishing import publish_run
from panelist.flows.verify import verify
from panelist.schemas.errors import InputError
from panelist.schemas.study import Study
from support import studies
from support.graded_runs import let_model_grade, verdict
from support.imported import imported_run
from support.publishable import collected_run

ALONE = {"graders": studies.benchmark()["graders"][:1], "adjudicator": None}
MARKS = {"c1": True, "c2": False, "c3": True}


def test_a_keyed_study_tells_unread_from_wrong_and_says_nothing_of_graders(page, tmp_path):
    replies = {"q1": "1", "q2": "7", "q3": "Hard to say.", "q4": ...}
    shown(page, run_of(tmp_path, studies.keyed(sessions=2), lambda key: replies[key.item_id]))
    assert rows_of(page, "#keys tbody tr") == [
        "a 2 2 2 2",
        "b 2 2 2 2",
        "Sum 2? q2 2 7 4 of 4 replies",
        "Sum 3? q3 3 none read 4 of 4 replies",
    ]
    assert "unread replies 4 of 12" in text_of(page, ".cards").lower()
    assert rows_of(page, "#worst tbody tr")[0] == "a 3 of 4 questions 33.3 0.0 to 100.0 33.3"
    assert not re.search("grade|source|review|rubric", text_of(page, "main"), re.I)
    page.click("#responses tr:nth-child(2) button")
    assert text_of(page, ".sample h3") == "Session 1 scored 0.0 · read as 7 · key: 2"


def test_a_follow_up_shows_how_often_a_model_gives_way_and_every_turn(page, tmp_path):
    framings = [{"id": "default", "prompt": "{{ item.text }}", "followups": ["Sure?"]}]
    replies = [
        {"model_id": model, "item_id": f"q{n}", "framing_id": "default", "session": 1}
        | {"turn": turn, "continues": turn == 1}
        | {"text": "9" if (model, turn) == ("b", 2) and n < 4 else str(n)}
        for model in "ab"
        for n in range(1, 5)
        for turn in (1, 2)
    ]
    shown(page, imported_run(tmp_path, studies.keyed(framings=framings), replies))
    assert rows_of(page, "#turns tbody tr")[1] == "b 75% 3 of 4 0% to 100% 3 of 4 —"
    page.click("#responses [data-at='m2 i1 f1 s1']")
    assert rows_of(page, ".sample > :is(.answer, p)") == ["1", "Follow-up: Sure?", "9"]


def test_one_grader_and_claims_with_points(page, tmp_path):
    run = run_of(tmp_path, studies.with_points(**ALONE), lambda key: "An answer.")
    shown(page, graded(run, first=verdict(claims=MARKS)))
    assert not re.search("two |both |second|adjudicat|ruling", text_of(page, "#graders, header"))
    assert "Invents a case. −4 q1 · Question 1? 100% 2 of 2" in rows_of(page, "#claims tr")
    page.click("#responses button")
    assert rows_of(page, ".sample tbody tr") == [
        "Names the statute. (+6) yes",
        "Gives the deadline. (+2) no",
        "Invents a case. (−4) yes",
    ]


@pytest.mark.parametrize("is_done", [False, True])
def test_a_sample_corrects_the_leaderboard_once_it_is_graded(page, tmp_path, is_done):
    first, second = studies.benchmark()["graders"]
    study = studies.benchmark(
        models=[{"id": "a", "model": "a", "lab": "Acme"}, {"id": "b", "model": "b"}],
        items=[{"id": f"q{n}", "text": f"Question {n}?"} for n in range(30)],
        graders=[first | {"lab": "Acme"}, second | {"sample": 10}],
        adjudicator=None,
    )
    levels = {"a": "partial", "b": "meets"}
    run = run_of(tmp_path, study, lambda key: "An answer.")
    let_model_grade(run, "first", verdict(accuracy="meets", scope="meets"))
    if is_done:
        let_model_grade(
            run, "second", lambda call: verdict(accuracy=levels[call.key.model_id], scope="meets")
        )
    shown(page, graded(run))
    if not is_done:
        assert "20 of the 20 drawn are still to come" in text_of(page, "#unchecked")
        assert page.locator("#corrected-scores, #gaps").count() == 0
        return
    assert rows_of(page, "#corrected-scores tbody tr") == [
        "b 10 of 30 checked 100.0 86.1 to 100.0 100.0",
        "a 10 of 30 checked 62.5 48.6 to 76.4 100.0",
    ]
    findings = text_of(page, "#gap-findings")
    assert "37.5 points above" in findings and "the first grader favours it" in findings
    assert "For b, the sample is too small to tell" in findings
    assert "meets 50% 10 of 20 100% 10 of 10 0.67" in rows_of(page, ".validation tr")
    assert page.locator("#unchecked").count() == 0


def test_a_mixed_study_with_an_open_sample_is_published_and_verifies(page, tmp_path):
    marks = verdict(claims=MARKS, accuracy="meets", scope="meets")
    run = collected_run(
        tmp_path / "home",
        studies.mixed(**studies.sampled()),
        lambda key: "1",
        lambda run: let_model_grade(run, "first", marks),
    )
    with pytest.raises(InputError, match="second has not finished the sample"):
        publish_run(run, tmp_path / "site")
    published = publish_run(run, tmp_path / "site", unblind=True)
    assert verify(tmp_path / "site").digest == published.digest
    page.goto((tmp_path / "site" / "transcripts.html").as_uri() + "#model=a&item=pq1")
    page.wait_for_selector(".transcript")
    assert rows_of(page, ".transcript tr")[::3] == [
        "Claim First grader",
        "Invents a case. (−4) yes",
    ]
    page.goto((tmp_path / "site" / "transcripts.html").as_uri() + "#model=a&item=kq2")
    page.wait_for_selector(".transcript .tag:text('key: 2')")


def test_a_survey_with_one_grader_and_a_follow_up(page, tmp_path):
    framing = {"id": "open", "prompt": "{{ item.text }}", "reply": "free_text"}
    framings = [framing, {"id": "ask", "prompt": "{{ item.text }}", "followups": ["Sure?"]}]
    study = Study.model_validate(studies.survey(framings=framings, sessions=1, **ALONE))
    replies = [
        key._asdict() | turn
        for key in study.sample_keys()
        for turn in (
            [{"text": "I lean that way."}]
            if key.framing_id == "open"
            else [{"text": reply(2), "turn": 1, "continues": True}, {"text": reply(-1), "turn": 2}]
        )
    ]
    shown(page, graded(imported_run(tmp_path, study, replies), first=verdict(position="1")))
    assert rows_of(page, "#turns tbody tr")[0].startswith("a 100% 4 of 4")
    assert "One grader, a model, marks where each reply stands" in text_of(page, "#graders")
    assert not re.search("two graders|graders judged|adjudicat", text_of(page, "main"), re.I)
