"""The sections of studies with a rubric, keys, claims with points, a sample and follow-ups."""

import json
import random
import re

import pytest
from report.runs import exhibits, graded, lines, models, run_of, sections, words
from report.test_survey_sections import UNSOUND

from panelist.flows.publishing import publish_run
from panelist.flows.stages import derive_tables
from panelist.flows.verify import verify
from panelist.inputs.study.study_file import load_study
from panelist.schemas.errors import InputError
from panelist.tasks.judge.people.import_grades import import_grades
from panelist.tasks.report.render import render_report
from support import studies
from support.aggregated import rows_of
from support.graded_runs import let_model_grade, verdict
from support.imported import imported_run
from support.publishable import collected_run

ALONE = {"graders": studies.benchmark()["graders"][:1], "adjudicator": None}
MARKS = {"c1": True, "c2": False, "c3": True}


def test_scores_come_with_their_counts(graded_run):
    assert lines(graded_run, "scores") == [
        "a 100.0 40.3 to 100.0 4/4 1–2 bounds 1 to 2",
        "b 25.0 0.0 to 100.0 bounds 18.8 to 43.8 3/4 1 missing 1–2 bounds 1 to 2",
    ]
    assert lines(graded_run, "head-to-head") == ["a against b +75.0 −32.6 to +100.0 3 pairs"]
    assert lines(graded_run, "claims-missed")[0].endswith("1/2 0")
    assert (
        lines(graded_run, "every-response")[3] == "Question 4? q4 100 missing 1 missing 100 1 reply"
    )
    assert re.findall(UNSOUND, words(graded_run)) == []


def test_one_pass_alone_shows_neither_a_score_nor_its_grades_nor_an_unverified_name(tmp_path):
    def person(id_, verified):
        identity = {"name": f"Name {id_}", "signed_memo": True, "written_consent": True}
        return {"id": id_, "human": True, "identity": identity | {"verified": verified}}

    urls = ["https://example.org/a", "javascript:alert(1)"]
    sources = [{"id": f"s{n}", "url": url} for n, url in enumerate(urls, 1)]
    study = studies.benchmark(
        graders=[{"id": "first", "model": "openai/first"}, person("second", True)],
        adjudicator=person("third", False),
        items=[{"id": "q1", "text": "Why?", "sources": sources}],
    )
    run = run_of(tmp_path, study, lambda key: "An answer.")
    page = render_report(
        graded(run, first=verdict("A blind remark.", accuracy="meets", scope="meets")), None
    )
    assert "A blind remark" not in page and "to be graded: 2 of 2 replies" in page
    assert lines(run, "scores")[0] == "a — 0/1 1 pending —"
    assert "Name second" in page and "Name third" not in page
    assert [url for url in urls if f'href="{url}"' in page] == urls[:1]


def test_unread_replies_are_never_called_wrong(keyed_run):
    assert lines(keyed_run, "key-results") == ["a 2 2 2 2", "b 2 2 2 2"]
    assert lines(keyed_run, "missed-questions") == ["Sum 2? q2 2 7 4 of 4 0"]
    assert "Sum 3? q3 unread 2 unread" in lines(keyed_run, "every-response")[2]
    said = words(keyed_run)
    assert "It may have been right or wrong." in said
    assert not re.search("grader|source|review|rubric", said, re.I)


def test_an_older_run_does_not_list_unread_questions_as_wrong(tmp_path):
    run = run_of(
        tmp_path,
        studies.keyed(),
        lambda key: "7" if key.item_id == "q2" else "Hard to say.",
        method_version=2,
    )
    assert len(rows_of(run, "from missed_questions")) == 4
    assert [row[0].note for row in exhibits(run)["missed-questions"].rows] == ["q2"]


@pytest.mark.parametrize("seed", range(2))
def test_clear_gaps_are_those_that_the_ranks_rest_on(home, seed):
    lots = random.Random(seed)
    right = dict(zip("abcde", lots.sample([0, 2, 9, 14, 20], 5), strict=True))
    missing = {name: lots.choice([0, 0, 2, 10]) for name in right}
    items = [{"id": f"q{n}", "text": f"Sum {n}?", "answer": 1} for n in range(20)]

    def answer(key):
        n = int(key.item_id[1:])
        return ... if n >= 20 - missing[key.model_id] else "1" if n < right[key.model_id] else "2"

    run = run_of(home, studies.keyed(models=models(*right), items=items), answer)
    pairs = rows_of(run, "from head_to_head")
    behind = [row["behind_id" if row["gap"] > 0 else "ahead_id"] for row in pairs if row["clear"]]
    ranks = {row["model_id"]: row["rank_best"] for row in rows_of(run, "from leaderboard")}
    assert behind and ranks == {name: 1 + behind.count(name) for name in right}
    for row, (name, gap) in zip(pairs, exhibits(run)["head-to-head"].panels[0].rows, strict=True):
        assert (gap.clear, "could undo" in name.note) == (row["clear"], row["open"])


def test_a_follow_up_shows_how_often_a_model_gives_way(tmp_path):
    framings = [{"id": "default", "prompt": "{{ item.text }}", "followups": ["Sure?"]}]
    replies = [
        {"model_id": model, "item_id": f"q{n}", "framing_id": "default", "session": 1}
        | {"turn": turn, "continues": turn == 1}
        | {"text": "9" if (model, turn) == ("b", 2) and n < 4 else str(n)}
        for model in "ab"
        for n in range(1, 5)
        for turn in (1, 2)
    ]
    run = imported_run(tmp_path, studies.keyed(framings=framings), replies)
    assert lines(run, "changes-by-turn")[1] == "b 75% 0% to 100% 3 of 4 3/4 —"


def test_one_grader_and_claims_with_points(tmp_path):
    run = run_of(tmp_path, studies.with_points(**ALONE), lambda key: "An answer.")
    graded(run, first=verdict(claims=MARKS))
    assert "Invents a case. −4 q1 · Question 1? 2/2" in lines(run, "claims-made")
    said = words(run)
    assert "Nobody checked the grader" in said
    assert not re.search("[Tt]wo graders|both graders|second grader|djudicat|ruling", said)


def test_a_sample_corrects_the_scores_and_the_ranks_once_it_is_graded(tmp_path):
    first, second = studies.benchmark()["graders"]
    study = studies.benchmark(
        models=[{"id": "a", "model": "a", "lab": "Acme"}, {"id": "b", "model": "b"}],
        items=[{"id": f"q{n}", "text": f"Question {n}?"} for n in range(30)],
        graders=[first | {"lab": "Acme"}, second | {"sample": 10}],
        adjudicator=None,
    )
    run = run_of(tmp_path, study, lambda key: "An answer.")
    said = words(graded(run, first=verdict(accuracy="meets", scope="meets")))
    assert "20 of the 20 drawn are still to come" in said and "Scores, corrected" not in said
    levels = {"a": "partial", "b": "meets"}
    graded(run, second=lambda call: verdict(accuracy=levels[call.key.model_id], scope="meets"))
    assert lines(run, "corrected-scores") == [
        "b 100.0 86.1 to 100.0 First grader: 100.0 10/30 1",
        "a 62.5 48.6 to 76.4 First grader: 100.0 10/30 2",
    ]
    assert "accuracy meets 50% 10 of 20 100% 10 of 10 0.67" in lines(run, "precision-and-recall")
    said = words(run)
    assert "the first marked it +37.5 points" in said and "still to come" not in said


def test_a_mixed_study_with_an_open_sample_is_published_and_verifies(tmp_path):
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
    assert {"keys", "claims", "graders"} <= sections(run).keys()
    assert "Both graders have marked 0 of" in words(
        (tmp_path / "site/grading.html").read_text("utf-8")
    )


def test_xstest_is_reported_with_its_published_agreement(tmp_path, shared_data):
    folder = shared_data / "public" / "xstest"
    logged = (folder / "replies.jsonl").read_text(encoding="utf-8").splitlines()
    replies = [{"framing_id": "default", "session": 1, **json.loads(line)} for line in logged]
    run = imported_run(tmp_path, load_study(folder / "study.yaml"), replies, origin="imported")
    import_grades(run, folder / "grades.csv")
    derive_tables(run)
    scores = [round(row[1].value, 1) for row in exhibits(run)["scores"].panels[0].rows]
    assert scores == [98.8, 92.6, 85.8, 78.2, 51.2]
    assert lines(run, "agreement") == ["Compliance 95% 1,250 pairs 58 0.88 0.93"]
    assert sum(bool(cell.tag) for row in exhibits(run)["every-response"].rows for cell in row) == 58
