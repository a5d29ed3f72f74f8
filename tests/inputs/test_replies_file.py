import json
from datetime import UTC, datetime

import pytest

from panelist.inputs.replies.replies_file import read_replies
from panelist.inputs.tables.text_file import open_text
from panelist.schemas.errors import InputError
from panelist.schemas.study import Study
from support.studies import benchmark, survey

SURVEY, BENCHMARK = Study.model_validate(survey()), Study.model_validate(benchmark())


def replies(folder, content, study=BENCHMARK):
    path = folder / "replies"
    path.write_bytes(content.encode())
    return read_replies(path, study)


def test_the_only_framing_and_session_may_be_left_out(tmp_path):
    content = (
        "Model ID;Item ID;Text;Collected At;Finish Reason\na; q1 ; Yes. ;2026/3/1 09:30;stop\n"
    )
    assert list(replies(tmp_path, content)) == [
        {
            "kind": "imported",
            "model_id": "a",
            "item_id": "q1",
            "framing_id": "default",
            "session": 1,
            "text": " Yes. ",
            "finish_reason": "stop",
            "disclosed_model": None,
            "collected_at": datetime(2026, 3, 1, 9, 30, tzinfo=UTC).timestamp(),
        }
    ]


@pytest.mark.parametrize("text", ["\ud83d and \x00", "a\r\nb\u2028c", "", "x" * 300_000], ids=len)
def test_text_is_kept_exactly(tmp_path, text):
    line = json.dumps({"model_id": "a", "item_id": "q1", "text": text})
    assert [reply["text"] for reply in replies(tmp_path, line)] == [text]


def test_good_rows_stream_and_all_problems_come_at_the_end(tmp_path):
    good = {"model_id": "a", "item_id": "s1", "session": 1, "text": "x"}
    rows = [
        good,
        {**good, "session": 1.0},
        {**good, "model_id": "aa", "session": 4},
        {**good, "session": 2, "text": {"score": 1}},
        {**good, "session": 3, "collected_at": "01/02/2026"},
        [1],
    ]
    stream = replies(tmp_path, "\n".join(map(json.dumps, rows)) + '\n{"cut', SURVEY)
    assert next(stream)["text"] == "x"
    with pytest.raises(InputError) as refusal:
        list(stream)
    found = {problem.place: problem.cause for problem in refusal.value.problems}
    assert found.pop("line 2").startswith("repeats the sample (a, s1, plain, 1) of line 1.")
    assert found.pop("line 3, model_id") == "'aa' is not in the study. Did you mean a?"
    assert list(found) == [
        "line 3, session",
        "line 4, text",
        "line 5, collected_at",
        "line 6",
        "line 7",
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("model_id,item_id,text\na,s1,x\n", "has no column session. Its columns are model_id,"),
        ("", "has no replies"),
        ("model_id,item_id,session,text\n" + "z,s1,1,x\n" * 5000, "and 951 more"),
    ],
    ids=["column", "empty", "hopeless"],
)
def test_a_wrong_file_is_refused_as_a_whole(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        list(replies(tmp_path, content, SURVEY))


def test_an_id_that_a_spreadsheet_took_for_a_number_is_explained(tmp_path):
    study = Study.model_validate(benchmark(items=[{"id": "007", "text": "Who?"}]))
    with pytest.raises(InputError, match=r"Did you mean 007\? Spreadsheets drop leading zeros"):
        list(replies(tmp_path, "model_id,item_id,text\na,7,x\n", study))


@pytest.mark.parametrize(
    ("text", "cause"), [("", "has nothing in its column text"), ("#NAME?", "a spreadsheet's error")]
)
def test_replies_that_a_spreadsheet_lost_are_refused(tmp_path, text, cause):
    (path := tmp_path / "r.csv").write_text(
        f"model_id,item_id,session,text\na,s1,1,{text}\na,s2,1,"
    )
    with pytest.raises(InputError, match=cause):
        list(read_replies(path, SURVEY))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_an_accent_after_megabytes_of_ascii_is_read_rightly(tmp_path, encoding):
    last = "Le café était très animé, même à côté de l'église où les élèves déjeunaient.\n"
    path = tmp_path / "replies.csv"
    path.write_text("A plain line of text.\n" * 150_000 + last * 3, encoding=encoding)
    with open_text(path) as file:
        assert file.readlines()[-1] == last
