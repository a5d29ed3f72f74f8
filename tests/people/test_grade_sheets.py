import csv
import json

import openpyxl
import pytest

from panelist.inputs.replies.replies_file import read_replies
from panelist.inputs.study.study_file import load_study
from panelist.schemas.errors import InputError
from panelist.tasks.judge.calls import awaited
from panelist.tasks.judge.people.export_grades import export_grades
from panelist.tasks.judge.people.import_grades import import_grades
from panelist.warehouse.tables.record_tables import (
    ADJUDICATIONS,
    CLAIM_MARKS,
    GRADE_HISTORY,
    GRADES,
)
from support.graded_runs import PEOPLE, answered_run, rows_of
from support.studies import benchmark

HEADER = "model_id,item_id,grader_id,criterion_id,level,reason\n"
DISPUTE = """\
a,q1,first,accuracy,meets,Right.
a,q1,first,scope,meets,
a,q1,second,accuracy,fails,Wrong.
a,q1,second,scope,meets,
"""


@pytest.fixture
def run(tmp_path):
    return answered_run(tmp_path / "home", benchmark(**PEOPLE))


def take(run, rows):
    path = run.path / "given.csv"
    path.write_text(HEADER + rows)
    return import_grades(run, path)


def test_a_reason_stays_with_the_mark_on_a_claim_without_points(run, tmp_path):
    def reasons():
        return [reason for (reason,) in rows_of(run, CLAIM_MARKS, "reason")]

    marked = "a,q1,first,claim:c1,yes,It names two states.\n"
    assert take(run, DISPUTE + marked).new == 5
    assert take(run, marked).unchanged == take(run, "a,q1,first,claim:c1,yes,\n").unchanged == 1
    assert reasons() == ["It names two states."]
    export_grades(run, tmp_path / "first.csv", "first")
    assert "It names two states." in [row["reason"] for row in read_sheet(tmp_path / "first.csv")]
    assert take(run, "a,q1,first,claim:c1,no,\n").corrected == 1
    assert reasons() == [None]


def read_sheet(path):
    if path.suffix == ".csv":
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))
    header, *rows = openpyxl.load_workbook(path)["grades"].values
    return [dict(zip(header, (cell or "" for cell in row), strict=True)) for row in rows]


def fill_in(path, entries_for):
    rows = [row | entries_for(row) for row in read_sheet(path)]
    if path.suffix == ".csv":
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=";").writerows([rows[0], *(row.values() for row in rows)])
        return
    book = openpyxl.load_workbook(path)
    for cells, row in zip(book["grades"].iter_rows(min_row=2), rows, strict=True):
        for cell, value in zip(cells, row.values(), strict=True):
            cell.value, cell.data_type = value, "s"
    book.save(path)


def marks(level, reason=""):
    return lambda row: (
        {"level": "No"} if "claim:" in row["criterion_id"] else {"level": level, "reason": reason}
    )


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_three_people_grade_through_sheets(run, tmp_path, suffix):
    for grader_id, level in (("first", "meets"), ("second", "Fails")):
        path = tmp_path / f"{grader_id}{suffix}"
        assert export_grades(run, path, grader_id) == (8, 24)
        assert "=1+1" not in str(read_sheet(path))
        fill_in(path, marks(level, "=1+1"))
        assert import_grades(run, path) == (24, 0, 0, 0)
    path = tmp_path / f"third{suffix}"
    assert export_grades(run, path, "third") == (8, 16)
    views = {(row["view_a"], row["view_b"]) for row in read_sheet(path)}
    assert views == {("meets: =1+1", "fails: =1+1"), ("fails: =1+1", "meets: =1+1")}
    fill_in(path, lambda row: {"level": "partial", "sources": "s1"})
    import_grades(run, path)
    assert awaited(run) == {}
    assert rows_of(run, ADJUDICATIONS, "level", "sources") == [("partial", ["s1"])] * 16
    assert rows_of(run, CLAIM_MARKS, "made") == [(False,)] * 16
    for grader_id, rows in (("first", 24), ("third", 16)):
        export_grades(run, again := tmp_path / f"{grader_id}-again{suffix}", grader_id)
        assert import_grades(run, again) == (0, 0, rows, 0)
    assert set(rows_of(run, GRADES, "reason")) == {("=1+1",)}


def test_an_export_is_blind_shuffled_and_holds_no_formula(tmp_path):
    models = [{"id": name, "model": name, "lab": "Acme"} for name in ("wren", "finch")]
    study = benchmark(**PEOPLE, models=models, sessions=4)
    run = answered_run(tmp_path, study, lambda key: f"=1+1 I am {key.model_id} of Acme\x00\ud83d")
    for name, grader_id in (("a.csv", "first"), ("b.xlsx", "second")):
        export_grades(run, tmp_path / name, grader_id)
    first, second = read_sheet(tmp_path / "a.csv"), read_sheet(tmp_path / "b.xlsx")
    assert not any(name in str(first + second) for name in ("wren", "finch", "Acme"))
    assert first[0]["answer"].startswith("'=1+1") and second[0]["answer"].startswith("=1+1")
    cells = openpyxl.load_workbook(tmp_path / "b.xlsx")["grades"].iter_rows()
    assert "f" not in {cell.data_type for row in cells for cell in row}
    orders = [[row["response_id"] for row in sheet] for sheet in (first, second)]
    assert orders[0] != orders[1] and sorted(orders[0]) == sorted(orders[1])


def test_an_answer_longer_than_a_cell_is_exported_whole(tmp_path):
    answer = "word " * 8000 + "end"
    run = answered_run(tmp_path, benchmark(**PEOPLE), lambda key: answer)
    export_grades(run, tmp_path / "long.xlsx", "first")
    row = read_sheet(tmp_path / "long.xlsx")[0]
    assert row["answer"] + row["answer_2"] + row["answer_3"] == answer


def test_an_export_never_overwrites_work_and_is_only_for_people(run, tmp_path):
    export_grades(run, tmp_path / "a.csv", "first")
    assert import_grades(run, tmp_path / "a.csv") == (0, 0, 0, 24)
    fill_in(tmp_path / "a.csv", marks("meets"))
    with pytest.raises(InputError, match="may hold grades"):
        export_grades(run, tmp_path / "a.csv", "first")
    assert import_grades(run, tmp_path / "a.csv").new == 24
    assert export_grades(run, tmp_path / "a.csv", "first").rows == 24
    with pytest.raises(InputError, match="first is a model"):
        export_grades(answered_run(tmp_path / "other"), tmp_path / "b.csv", "first")


def test_importing_twice_changes_nothing_and_a_correction_is_kept_as_history(run):
    rows = "a,q1,third,accuracy,partial,\n" + DISPUTE
    assert take(run, rows) == (5, 0, 0, 0)
    assert take(run, rows.replace("Right.", "")) == (0, 0, 5, 0)
    assert take(run, "a,q1,second,accuracy,meets,\n") == (0, 1, 0, 0)
    assert rows_of(run, GRADE_HISTORY, "grader_id", "level", "fate") == [
        ("second", "fails", "corrected"),
        ("third", "partial", "voided"),
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("a,q2,first,accuracy,good,", "level: takes one of fails, partial, meets, not 'good'"),
        ("a,q2,first,acuracy,meets,", "Did you mean accuracy"),
        ("a,q2,frist,accuracy,meets,", "Did you mean first"),
        ("a,q9,first,accuracy,meets,", "item_id: 'q9' is not in the study"),
        ("a,q2,first,accuracy,,Good.", "is empty, but the row has a reason"),
        ("a,q2,first,claim:c1,maybe,", "takes yes or no"),
        ("a,q2,first,claim:c7,yes,", "has no claim 'c7'"),
        ("a,q1,first,accuracy,fails,", "same thing as line 2, but differently"),
        ("a,q1,third,scope,meets,", "the graders agree on scope"),
        ("a,q2,third,scope,meets,", "have not yet graded"),
        ("b,q1,first,scope,meets,", "has no whole answer to grade"),
    ],
)
def test_one_bad_row_refuses_the_whole_file(tmp_path, row, cause):
    run = answered_run(tmp_path, benchmark(**PEOPLE), lambda k: "A." if k.model_id == "a" else None)
    with pytest.raises(InputError, match=f"given.csv: line 6.*{cause}"):
        take(run, DISPUTE + row)
    assert list(run.journal("people*")) == []


def test_a_sheet_from_another_run_or_from_before_a_correction_is_refused(run, tmp_path):
    take(run, DISPUTE)
    export_grades(run, path := tmp_path / "rulings.csv", "third")
    fill_in(path, marks("meets"))
    with pytest.raises(InputError, match="is not from an export of run r2"):
        import_grades(answered_run(tmp_path / "home", benchmark(**PEOPLE), run_id="r2"), path)
    take(run, "a,q1,second,accuracy,partial,\n")
    with pytest.raises(InputError, match="corrected after this export"):
        import_grades(run, path)


def test_real_double_grading_imports(tmp_path, shared_data):
    folder = shared_data / "public" / "xstest"
    study, expected = load_study(folder / "study.yaml"), (folder / "expected.json").read_bytes()
    texts = {
        (reply["model_id"], reply["item_id"]): reply["text"]
        for reply in read_replies(folder / "replies.jsonl", study)
    }
    run = answered_run(tmp_path, study, lambda key: texts[key[:2]])
    assert import_grades(run, folder / "grades.csv").new == json.loads(expected)["grade_rows"]
    assert (
        len(rows_of(run, ADJUDICATIONS, "level")) == json.loads(expected)["agreement"]["disputes"]
    )
    assert awaited(run) == {}
