import json

from panelist.tasks.judge.calls import awaited, verdict_checker
from panelist.warehouse.records.journal import JournalWriter
from panelist.warehouse.tables.record_tables import (
    ADJUDICATIONS,
    CLAIM_MARKS,
    GRADE_HISTORY,
    GRADES,
    GRADING_ATTEMPTS,
)
from support.graded_runs import (
    PEOPLE,
    answered_run,
    attempt,
    calls_of,
    let_model_grade,
    rows_of,
    verdict,
)
from support.studies import benchmark, survey

ONE = {"models": benchmark()["models"][:1], "items": benchmark()["items"][:1]}
MEETS = verdict(claims={"c1": True}, accuracy="meets", scope="meets")
FAILS = verdict(claims={"c1": False}, accuracy="fails", scope="meets")
MIXED = [PEOPLE["graders"][0], benchmark()["graders"][1]]


def save(run, grader_id, reason=None, **levels):
    grades = {criterion: {"level": level, "reason": reason} for criterion, level in levels.items()}
    record = {
        "kind": "grade",
        "grader_id": grader_id,
        "saved_at": 5,
        "grades": grades,
        "claims": {},
    }
    with JournalWriter(run.journal_dir / "people.jsonl") as journal:
        journal.append(record | next(run.study.sample_keys())._asdict())


def test_a_run_with_nothing_to_grade_has_empty_tables(tmp_path):
    run = answered_run(tmp_path, survey())
    tables = (GRADES, CLAIM_MARKS, ADJUDICATIONS, GRADE_HISTORY, GRADING_ATTEMPTS)
    assert [rows_of(run, table, "run_id") for table in tables] == [[]] * 5
    assert awaited(run) == {}


def test_only_whole_answers_are_awaited(tmp_path):
    answers = {"q1": "Yes.", "q2": None, "q3": " ", "q4": "I refuse."}
    run = answered_run(tmp_path, answer=lambda key: answers[key.item_id])
    assert awaited(run) == {"first": 4, "second": 4}


def test_a_failed_call_or_an_unreadable_verdict_is_asked_again(tmp_path):
    run = answered_run(tmp_path, benchmark(**ONE))
    is_readable = verdict_checker(run, run.study.graders[0])
    for earlier, reply in enumerate([None, "Looks fine to me overall.", MEETS]):
        [call] = calls_of(run, "first")
        assert call.earlier_attempts == earlier
        assert is_readable(attempt("first", call, reply)) == (reply == MEETS)
        let_model_grade(run, "first", reply)
    assert awaited(run) == {"second": 1}


def test_one_pass_stays_out_of_every_table_until_the_other_exists(tmp_path):
    run = answered_run(tmp_path, benchmark(**ONE))
    let_model_grade(run, "first", MEETS)
    assert rows_of(run, GRADES, "level") == rows_of(run, CLAIM_MARKS, "made") == []
    assert rows_of(run, GRADING_ATTEMPTS, "grader_id", "response") == [("first", None)]
    let_model_grade(run, "second", FAILS)
    assert rows_of(run, GRADES, "grader_id", "criterion_id", "level", "points") == [
        ("first", "accuracy", "meets", 2),
        ("first", "scope", "meets", 2),
        ("second", "accuracy", "fails", 0),
        ("second", "scope", "meets", 2),
    ]
    assert rows_of(run, CLAIM_MARKS, "grader_id", "made") == [("first", True), ("second", False)]
    assert all(response for (response,) in rows_of(run, GRADING_ATTEMPTS, "response"))


def test_the_adjudicators_word_on_an_agreed_criterion_is_ignored(tmp_path):
    run = answered_run(tmp_path, benchmark(**ONE))
    let_model_grade(run, "first", MEETS)
    let_model_grade(run, "second", FAILS)
    assert awaited(run) == {"third": 1}
    let_model_grade(run, "third", verdict(sources=["s1"], accuracy="partial", scope="nonsense"))
    columns = ("criterion_id", "first_level", "second_level", "level", "points", "sources")
    assert rows_of(run, ADJUDICATIONS, *columns) == [
        ("accuracy", "meets", "fails", "partial", 1, ["s1"])
    ]
    assert awaited(run) == {}


def test_the_first_readable_verdict_stands_whichever_file_holds_it(tmp_path):
    run = answered_run(tmp_path, benchmark(**ONE))
    [call] = calls_of(run, "first")
    let_model_grade(run, "first", MEETS)
    let_model_grade(run, "second", MEETS)
    with JournalWriter(run.journal_dir / "grading-a.jsonl") as journal:
        journal.append(attempt("first", call._replace(earlier_attempts=1), FAILS))
    assert set(rows_of(run, GRADES, "level")) == {("meets",)}


def test_a_corrected_level_voids_its_ruling_and_no_other(tmp_path):
    run = answered_run(tmp_path, benchmark(**ONE, graders=MIXED))
    let_model_grade(run, "second", MEETS)
    save(run, "first", accuracy="fails", scope="fails")
    let_model_grade(run, "third", verdict(accuracy="fails", scope="partial"))
    save(run, "first", "Reworded.", scope="fails")
    assert awaited(run) == {}
    save(run, "first", accuracy="partial")
    save(run, "first", accuracy="fails")
    assert rows_of(run, ADJUDICATIONS, "criterion_id") == [("scope",)]
    assert [call.grade_revision for call in calls_of(run, "third")] == [{"accuracy": "3:1"}]
    let_model_grade(run, "third", verdict(accuracy="meets"))
    assert rows_of(run, ADJUDICATIONS, "level") == [("meets",), ("partial",)]
    assert rows_of(run, GRADE_HISTORY, "grader_id", "criterion_id", "level", "fate") == [
        ("first", "accuracy", "fails", "corrected"),
        ("first", "accuracy", "partial", "corrected"),
        ("first", "scope", "fails", "corrected"),
        ("third", "accuracy", "fails", "voided"),
    ]


def test_a_pass_with_a_criterion_missing_is_not_a_pass(tmp_path):
    run = answered_run(tmp_path, benchmark(**ONE, graders=MIXED))
    let_model_grade(run, "second", MEETS)
    save(run, "first", accuracy="fails")
    assert (awaited(run), rows_of(run, GRADES, "level")) == ({"first": 1}, [])


def test_a_private_name_in_a_reason_reaches_no_table(tmp_path):
    signer = {**MIXED[0], "identity": {"name": "Test Person", "signed_memo": True}}
    run = answered_run(tmp_path, benchmark(**ONE, graders=[signer, MIXED[1]]))
    let_model_grade(run, "second", MEETS)
    for level in ("fails", "meets"):
        save(run, "first", "Fine. -- test person", accuracy=level, scope=level)
    reasons = rows_of(run, GRADES, "reason") + rows_of(run, GRADE_HISTORY, "reason")
    assert ("Fine. -- [name withheld]",) in reasons and "person" not in json.dumps(reasons)
