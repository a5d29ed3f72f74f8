"""Replies from other tools' logs, and from tables with their own column names."""

import gzip
import io
import json
import zipfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from panelist.inputs.replies.replies_file import read_replies
from panelist.schemas.errors import InputError
from panelist.schemas.study import Study
from panelist.suites.gate import run_suite
from support.imported import import_on_demand
from support.studies import choices, keyed

LOGS = Path(__file__).parent / "logs"
BRIEF = [{"id": "brief", "prompt": "{{ item.text }} Be brief."}]
STUDY = Study.model_validate(keyed(sessions=2, framings=BRIEF))


def found(path, study=STUDY, names="model_id item_id session text", **options):
    replies = read_replies(path, study, **options)
    return sorted(tuple(reply.get(name) for name in names.split()) for reply in replies)


def edited(tmp_path, change):
    log = json.loads((LOGS / "inspect-b.json").read_text())
    change(log)
    (tmp_path / "log.json").write_text(json.dumps(log))
    return tmp_path / "log.json"


def test_a_folder_of_inspects_logs_in_both_formats():
    names = "model_id item_id session text finish_reason as_frozen"
    assert found(LOGS, names=names) == [
        (model, f"q{n}", session, f"Answer: {n}", "length" if n == 3 else "stop", True)
        for model in "ab"
        for n in (1, 2, 3)
        for session in (1, 2)
    ]


def test_a_failed_call_is_left_out(tmp_path):
    def fail(log):
        log["samples"][0]["messages"].pop()
        log["samples"][0]["error"] = {"message": "Scripted."}

    assert len(found(edited(tmp_path, fail))) == 5


def test_another_wording_is_taken_with_a_warning_and_another_question_is_not(home):
    study = Study.model_validate(keyed(sessions=2))
    run = import_on_demand(home, study, read_replies(LOGS / "inspect-a.eval", study))
    (warning,) = [check for check in run_suite(run, "collect") if check.passed is False]
    assert (warning.severity, "fails for 6 of 6" in warning.detail) == ("warning", True)
    items = [{"id": str(n), "text": f"Product {n}?", "answer": n} for n in (1, 2, 3)]
    with pytest.raises(InputError, match="sample 1, epoch 1: has a prompt that lacks the text"):
        found(LOGS / "inspect-a.eval", Study.model_validate(keyed(sessions=2, items=items)))


def test_an_unknown_model_and_a_surplus_epoch_are_named(tmp_path):
    path = edited(tmp_path, lambda log: log["eval"].update(model="google/c"))
    with pytest.raises(InputError, match=r"epoch 1, model_id: .google/c. is not in the study"):
        found(path)
    with pytest.raises(InputError, match="epoch 2, session: takes 1 to 1"):
        found(LOGS / "inspect-a.eval", Study.model_validate(keyed(framings=BRIEF)))


def test_promptfoos_results_find_their_conditions_by_prompt(tmp_path):
    study = Study.model_validate(choices(sessions=2))

    def result(at, provider, condition, response, chat=False, **more):
        prompt = study.design.prompt("t2", condition)
        raw = json.dumps([{"role": "user", "content": prompt}]) if chat else prompt
        asked = {"provider": provider, "prompt": {"raw": raw}, "vars": {"n": 2}, "testIdx": at}
        return {**asked, "response": response, **more}

    first, second = {"id": "openai:chat:a", "label": ""}, {"id": "http://x", "label": "b"}
    results = [
        result(1, first, "ask.de.reversed", {"output": "B"}, error="An assertion failed."),
        result(0, first, "ask.de.reversed", {"error": "API error"}),
        result(2, second, "ask.en.forward", {"output": {"answer": "A"}}, chat=True),
    ]
    summary = {"version": 3, "timestamp": "2026-03-01T09:30:00.000Z", "results": results}
    (tmp_path / "r.json").write_text(json.dumps({"evalId": "e", "results": summary}, indent=2))
    assert found(tmp_path / "r.json", study, "model_id item_id framing_id session text") == [
        ("a", "t2", "ask.de.reversed", 2, "B"),
        ("b", "t2", "ask.en.forward", 1, '{"answer": "A"}'),
    ]


def test_columns_under_the_files_own_names(tmp_path):
    table = {"Engine": ["a"], "item_id": ["q1"], "run": [2], "text": ["Sum 1?"], "out": ["1"]}
    pq.write_table(pa.table(table), path := tmp_path / "r.parquet")
    columns = {"model_id": "Engine", "session": "run", "text": "out"}
    assert found(path, columns=columns) == [("a", "q1", 2, "1")]
    for wrong, cause in (
        ({}, "has no column model_id, session.*--column"),
        (columns | {"text": "output"}, "has no column output to take text from"),
        (columns | {"reply": "out"}, "reply is not one of model_id"),
        (columns | {"model_id": "out"}, "row 1, out: .1. is not in the study"),
    ):
        with pytest.raises(InputError, match=cause):
            found(path, columns=wrong)


def zipped(name):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr(name, "")
    return packed.getvalue()


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (gzip.compress(b"text"), "is compressed"),
        (b"%PDF-1.7", "is a PDF"),
        (b"SQLite format 3\x00", "is a SQLite database"),
        (b"<!DOCTYPE html><p>", "is a web page"),
        (zipped("word/document.xml"), "is a Word document"),
        (zipped("replies.csv"), "is a zip archive"),
        (b'{"custom_id": "1", "response": {}}\n', "looks like the output of an OpenAI batch job"),
        (b'{\n "replies": []\n}', "is one JSON object"),
        (b'{"eval": {"model": "a"}, "samples": [{}]}', "a layout that panelist does not know"),
        (b'{"eval": {"model": "a"}, "samples": [{', "is not whole JSON"),
        ((LOGS / "inspect-a.eval").read_bytes()[:5000], "is a damaged Inspect log"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_taken_is_named(tmp_path, content, named):
    (path := tmp_path / ("r.eval" if "Inspect" in named else "r")).write_bytes(content)
    with pytest.raises(InputError, match=named):
        found(path)
