"""One grader, alone or with a second on a sample."""

import csv
from collections import Counter

import pytest
from pytest import approx

from panelist.flows.stages import gate
from panelist.flows.walk import bring_up_to_date
from panelist.schemas.errors import CheckError, InputError
from panelist.schemas.grading_sample import draw, sample_size
from panelist.schemas.study import Study
from panelist.tasks.freeze.protocols import pilot_of
from panelist.tasks.judge.calls import awaited, outstanding_calls
from panelist.tasks.judge.people.export_grades import export_grades
from panelist.tasks.judge.people.grade_store import GradeStore, person
from panelist.tasks.judge.people.import_grades import import_grades
from panelist.tasks.judge.people.session import GradingSession, UnknownResponseError
from panelist.warehouse.tables.parquet import read_rows, write_table
from panelist.warehouse.tables.record_tables import GRADES
from support.aggregated import derive_on_demand, picked, row_of, rows_of
from support.graded_runs import answered_run, calls_of, let_model_grade, verdict
from support.publishable import collected_run
from support.studies import benchmark, choices, mixed, sampled

TOP = verdict(
    "The first's own.", {"c1": True, "c2": True, "c3": False}, accuracy="meets", scope="meets"
)


def grade_sample(run, path, level):
    export_grades(run, path, "second")
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(row | {"level": level(row)} for row in rows)
    import_grades(run, path)
    return rows


@pytest.mark.parametrize(("sample", "size"), [("25%", 2), ("30%", 3), (5, 5), (99, 8), ("0.1%", 1)])
def test_each_model_has_its_own_draw_among_the_questions_that_are_graded(sample, size):
    study = Study.model_validate(mixed(**sampled(sample)))
    drawn = draw(study, "a hash")
    assert Counter(key.model_id for key in drawn) == {"a": size, "b": size}
    assert not any(key.item_id.startswith("k") for key in drawn)
    assert (drawn == draw(study, "another hash")) == (size == 8)


@pytest.mark.parametrize(("items", "size"), [(1, 0), (2, 1), (3, 2)])
def test_a_pilot_of_a_mixed_study_is_a_valid_study(items, size):
    pilot = pilot_of(Study.model_validate(mixed(**sampled(5))), items)
    assert sample_size(Study.model_validate_json(pilot.to_json())) == size


def test_a_mixed_study_is_usable_before_its_sample_and_complete_after(tmp_path):
    run = collected_run(
        tmp_path / "home",
        mixed(**sampled("50%")),
        lambda key: "1",
        lambda run: let_model_grade(run, "first", TOP),
    )
    assert (run.record.state, awaited(run)) == ("incomplete", {"second": 8})
    assert picked(rows_of(run, "leaderboard")[0], "score scored corrected_score") == [75, 12, None]
    assert picked(rows_of(run, "grader_gaps")[0], "drawn pending gap") == [4, 4, None]

    # The second gives every response 50.
    marks = {"claim:c1": "yes", "claim:c2": "yes", "claim:c3": "yes"}
    rows = grade_sample(run, tmp_path / "s.csv", lambda r: marks.get(r["criterion_id"], "partial"))
    assert len({row["response_id"] for row in rows}) == 8 and "first's own" not in str(rows)
    bring_up_to_date(run)
    assert run.record.state == "complete"
    # Only the eight graded questions of twelve can be wrong.
    board = rows_of(run, "leaderboard")[0]
    assert picked(board, "score corrected_score") == [75, approx(75 - 50 * 8 / 12)]
    assert picked(rows_of(run, "grader_gaps")[0], "pairs pending gap") == [4, 0, 50]
    assert rows_of(run, "adjudications") == []

    grades = list(read_rows(run, GRADES))
    write_table(run, GRADES, [row for row in grades if row["grader_id"] == "first"])
    with pytest.raises(CheckError, match="whole_passes_per_answer"):
        gate(run, "judge")


def test_a_drawn_sample_without_an_answer_is_not_replaced(tmp_path):
    study = benchmark(**sampled(2))
    whole = answered_run(tmp_path, study)
    drawn = draw(whole.study, whole.record.protocol_hash)
    lost = min(drawn)
    run = answered_run(tmp_path, study, lambda key: None if key == lost else "Other.", "r2")
    session = GradingSession(GradeStore(run), person(run, "second"))
    keys = session.store.keys
    assert {keys[entry["id"]] for entry in session.overview()["queue"]} == drawn - {lost}
    name, outside = next((name, key) for name, key in keys.items() if key not in drawn)
    with pytest.raises(UnknownResponseError):
        session.response(name)
    path = tmp_path / "picked.csv"
    path.write_text(
        "model_id,item_id,grader_id,criterion_id,level\n"
        f"{outside.model_id},{outside.item_id},second,scope,meets\n"
    )
    with pytest.raises(InputError, match="not in the sample of second"):
        import_grades(run, path)
    let_model_grade(run, "first", TOP)
    grade_sample(run, tmp_path / "s.csv", lambda row: "" if ":" in row["criterion_id"] else "fails")
    derive_on_demand(run)
    assert picked(row_of(run, "leaderboard", model_id="a"), "score corrected_score") == [100, 0]


def test_a_model_as_second_is_asked_only_about_the_sample(tmp_path):
    first, second = benchmark()["graders"]
    run = answered_run(
        tmp_path, benchmark(graders=[first, second | {"sample": 1}], adjudicator=None)
    )
    asked = {call.key for call in outstanding_calls(run, run.study.graders[1])}
    assert asked == draw(run.study, run.record.protocol_hash) and len(asked) == 2


def test_one_grader_places_prose_among_a_surveys_options(tmp_path):
    study = choices(
        factors={"language": ["de", "en"]},
        framings=[{"id": "open", "prompt": "{{ item.text }}", "reply": "free_text"}],
        graders=benchmark()["graders"][:1],
    )
    run = answered_run(tmp_path, study)
    prompt = calls_of(run, "first")[0].messages[0].content
    assert "agree: amounts to “stimme zu” or “agree”" in prompt
    level = {"a": "agree", "b": "declined"}
    let_model_grade(run, "first", lambda call: verdict(position=level[call.key.model_id]))
    derive_on_demand(run)
    placed = {tuple(picked(row, "status option_id score")) for row in rows_of(run, "samples")}
    assert placed == {("answered", "agree", 1), ("declined", None, None)}
    assert row_of(run, "level_shares", model_id="b", level="declined")["share"] == 1
    assert rows_of(run, "grader_validation") == []
