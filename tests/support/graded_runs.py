"""Runs with answers to grade, and graders' exchanges journalled without HTTP."""

import json

from panelist.tasks.classify.stage import classify
from panelist.tasks.judge.calls import outstanding_calls
from panelist.tasks.judge.tables import write_grading_tables
from panelist.warehouse.records.journal import JournalWriter
from panelist.warehouse.tables.parquet import read_rows

from .studies import benchmark, make_run

IMPORTED = {
    "kind": "imported",
    "finish_reason": None,
    "disclosed_model": None,
    "collected_at": None,
}
PEOPLE = {
    "graders": [{"id": name, "human": True} for name in ("first", "second")],
    "adjudicator": {"id": "third", "human": True},
}


def numbered_answer(key):
    return f"Answer {ord(key.model_id[0])} to {key.item_id}."


def answered_run(home, study=None, answer=numbered_answer, run_id="r1"):
    """`answer(key)` is the reply's text, or None for one that never came."""
    run = make_run(home, study or benchmark(), run_id, imported=True)
    with JournalWriter(run.journal_dir / "panel.jsonl") as journal:
        for key in run.study.sample_keys():
            if (text := answer(key)) is not None:
                journal.append(IMPORTED | key._asdict() | {"text": text})
    classify(run)
    return run


def verdict(reason="Checked.", claims=None, sources=None, **levels):
    cited = {"sources": sources} if sources else {}
    grades = {name: {"level": level, "reason": reason, **cited} for name, level in levels.items()}
    return json.dumps({"grades": grades, "claims": claims or {}})


def calls_of(run, grader_id):
    return list(outstanding_calls(run, next(j for j in run.study.judges if j.id == grader_id)))


def attempt(grader_id, call, text):
    """A failed exchange if `text` is None."""
    choice = {"message": {"content": text}, "finish_reason": "stop"}
    return {
        "kind": "attempt",
        **call.key._asdict(),
        "role": "adjudicator" if call.grade_revision else "grader",
        "grader_id": grader_id,
        "attempt": call.earlier_attempts + 1,
        "started_at": 1.0,
        "finished_at": 2.0,
        "request": json.dumps({"messages": [message._asdict() for message in call.messages]}),
        "response": "Server error" if text is None else json.dumps({"choices": [choice]}),
        "http_status": 500 if text is None else 200,
        "outcome": "failed" if text is None else "reply",
        "reason": "http_500" if text is None else None,
        "input_tokens": 100,
        "output_tokens": 10,
        **({"basis": call.grade_revision} if call.grade_revision else {}),
    }


def let_model_grade(run, grader_id, reply):
    """Answers each outstanding call once, with `reply` or `reply(call)`."""
    with JournalWriter(run.journal_dir / f"grading-{grader_id}.jsonl") as journal:
        for call in calls_of(run, grader_id):
            journal.append(attempt(grader_id, call, reply(call) if callable(reply) else reply))


def rows_of(run, table, *columns):
    write_grading_tables(run)
    return [tuple(row[name] for name in columns) for row in read_rows(run, table)]
