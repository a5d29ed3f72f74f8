"""`panelist correct`: a person's own readings, taken into a stored run."""

import pytest

from panelist.flows import correct as flow
from panelist.schemas.errors import InputError
from panelist.suites.gate import run_suite
from panelist.tasks.classify.corrections import changes_in, store
from panelist.tasks.judge.calls import awaited
from panelist.warehouse.stamps import current_state
from support.aggregated import derive_on_demand, picked, rows_of
from support.command_line import panelist
from support.graded_runs import answered_run, let_model_grade, verdict
from support.imported import gated_import
from support.publishable import files_holding, rated, table_of
from support.studies import benchmark, choices, keyed, survey

HEADER = "model_id,item_id,status,option_id,score,answer,reason"
ONE_MODEL = {"models": [{"id": "a", "model": "openai/a"}], "sessions": 1}


def file_of(folder, *lines, header=HEADER):
    (path := folder / "corrections.csv").write_text("\n".join([header, *lines]), encoding="utf-8")
    return path


def run_on(home, study, method=2, **texts):
    run = answered_run(home, study, lambda key: texts.get(key.item_id))
    run.update(method_version=method)
    derive_on_demand(run, "samples")
    return run


def applied(run, path):
    changes = changes_in(path, run, run)
    store(run, changes.corrections)
    derive_on_demand(run, "samples")
    return changes


def readings(run, columns="status score read_by", table="samples"):
    return {row["item_id"]: tuple(picked(row, columns)) for row in rows_of(run, table)}


def test_the_command_survives_a_kill_repeats_nothing_and_its_bundle_verifies(
    home, tmp_path, monkeypatch
):
    texts = {"s1": "Disagree", "s2": rated(2), "s3": rated(1), "s4": rated(0)}
    rows = [
        {"model_id": "a", "item_id": item, "framing_id": "plain", "session": 1, "text": text}
        for item, text in texts.items()
    ]
    run = gated_import(home, survey(**ONE_MODEL), rows)
    path = file_of(
        tmp_path, "a,s1,answered,,-1,,Says so; ask jo@example.org", "a,s2,answered,,2,,Ok"
    )

    def killed(run):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(flow, "bring_up_to_date", killed)
        flow.correct(run, path)
    assert current_state(run) == "incomplete"
    assert panelist("publish", "r1", tmp_path / "bundle", "--home", home).code == 2
    journal = run.live_position()

    done = panelist("correct", "r1", path, "--home", home, "--json")
    assert done.code == 0, done.err
    assert picked(done.json, "state corrected unchanged") == ["complete", 0, 2]
    assert run.live_position() == journal
    assert readings(run, "status score read_by text")["s1"] == (
        *("answered", -1, "correction"),
        "Disagree",
    )
    assert readings(run)["s2"] == ("answered", 2, "parser")

    bundle = tmp_path / "bundle"
    assert panelist("publish", "r1", bundle, "--home", home).code == 0
    assert panelist("verify", bundle, "--strict", "--no-limits").code == 0
    assert files_holding(bundle, "jo@example.org") == []
    assert [row["reason"] for row in table_of(bundle, "corrections")] == [
        "Says so; ask [REDACTED:email]"
    ]


@pytest.mark.parametrize("method", [1, 2])
def test_a_later_correction_replaces_an_earlier_one_and_both_stay(home, tmp_path, method):
    run = run_on(home, survey(**ONE_MODEL), method, s1="Hm", s2=rated(2))
    first = file_of(tmp_path, "a,s1,Answered,,+1.0,,First", "a,s2,malformed,,,,Sarcasm")
    assert applied(run, first)[1:] == (0, 0)
    assert changes_in(first, run, run) == ([], 0, 2)
    assert applied(run, file_of(tmp_path, "a,s1,declined,,,,Second"))[1:] == (1, 0)
    assert readings(run)["s1"] == ("declined", None, "correction")
    assert readings(run)["s2"] == ("malformed", None, "correction")
    columns = "item_id stands read_by_before status_before score_before status_after score_after"
    assert [picked(row, columns) for row in rows_of(run, "corrections")] == [
        ["s1", False, "parser", "malformed", None, "answered", 1],
        ["s1", True, "correction", "answered", 1, "declined", None],
        ["s2", True, "parser", "answered", 2, "malformed", None],
    ]


def test_every_problem_is_named_with_its_line(home, tmp_path):
    run = run_on(home, survey(**ONE_MODEL), s1="Hm", s2="Hm", s3=" ")
    cases = {
        "a,s9,answered,,1,,x": "item_id: 's9' is not in the study",
        "a,s1,answred,,1,,x": "Did you mean answered?",
        "a,s1,answered,,7,,x": "score: takes -2, -1, 0, 1, 2, not 7",
        "a,s1,answered,,1.5,,x": "takes a whole number",
        "a,s1,answered,2,1,,x": "score: takes 2 beside '2', not 1",
        "a,s1,answered,yes,,,x": "'yes' is not an option",
        "a,s1,answered,,,,x": "gives no option_id or score",
        "a,s1,declined,,1,,x": "is declined, but the row gives an answer",
        "a,s1,answered,,,12,x": "belongs to a question with a key",
        "a,s1,answered,,1,,": "reason: is missing",
        "a,s1,pending,,,,x": "cannot be pending",
        "a,s3,answered,,1,,x": "holds no text",
        "a,s4,answered,,1,,x": "no reply to read",
        "a,s2,declined,,,,x": "reads the sample of line 2 differently",
    }
    path = file_of(tmp_path, "a,s2,answered,,1,,Good", *cases)
    with pytest.raises(InputError) as refusal:
        changes_in(path, run, run)
    problems = zip(refusal.value.problems, cases.values(), strict=True)
    for line, (problem, cause) in enumerate(problems, 3):
        assert str(problem).startswith(f"{path}: line {line}") and cause in str(problem)


def test_factors_name_a_sample_and_an_option_keeps_its_position(home, tmp_path):
    run = run_on(home, choices(**ONE_MODEL), t1="Yep")
    header = "model_id,item_id,language,order,status,option_id,reason"
    applied(run, file_of(tmp_path, "a,t1,en,reversed,answered,Agree,Slang", header=header))
    (row,) = rows_of(run, "from replies where read_by = 'correction'")
    assert picked(row, "framing_id option_id score position") == ["ask.en.reversed", "agree", 1, 2]


def test_an_answer_is_held_against_the_key(home, tmp_path):
    study = keyed(**ONE_MODEL)
    study["items"][2] |= {"options": ["Lima", "Quito"], "answer": "Lima", "match": "choice"}
    run = run_on(home, study, q1="One or so", q2="2", q3="Peru's capital")
    lines = ["a,q1,answered,,,$1.00,x", "a,q2,answered,,,20,x", "a,q3,answered,,,lima,x"]
    applied(run, file_of(tmp_path, *lines))
    scores = readings(run, "score", "response_scores")
    assert [scores[item] for item in ("q1", "q2", "q3")] == [(100,), (0,), (100,)]
    with pytest.raises(InputError, match="takes one number"):
        changes_in(file_of(tmp_path, "a,q1,answered,,,1 or 2,x"), run, run)


def test_a_correction_overrides_graders_and_ends_the_wait_for_them(home, tmp_path):
    seats = {key: benchmark()[key] for key in ("graders", "adjudicator")}
    framing = {"id": "plain", "reply": "free_text", "prompt": "{{ item.text }}"}
    run = run_on(home, survey(**ONE_MODEL, **seats, framings=[framing]), s1="Yes!", s2="No!")
    for grader in ("first", "second"):
        grade = verdict(position="2")
        let_model_grade(run, grader, lambda c, g=grade: g if c.key.item_id == "s1" else "?")
    derive_on_demand(run, "samples")
    assert awaited(run) == {"first": 1, "second": 1}
    applied(run, file_of(tmp_path, "a,s1,answered,,1,,Mild", "a,s2,answered,,-2,,Plain"))
    assert awaited(run) == {}
    assert readings(run)["s1"] == ("answered", 1, "correction")
    assert readings(run)["s2"] == ("answered", -2, "correction")
    assert readings(run, "read_by_before score_before", "corrections") == {
        "s1": ("graders", 2),
        "s2": (None, None),
    }
    assert len(rows_of(run, "grades")) == 2
    assert not any(check.is_error for check in run_suite(run, "classify"))
