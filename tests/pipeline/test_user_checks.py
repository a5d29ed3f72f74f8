"""A study's own Great Expectations suites: read with the study, and run in the aggregate gate."""

import json

import pandas as pd
import pytest

from panelist.inputs.study.study_file import load_study
from panelist.runtime.validation import error_in, gx, validate
from panelist.schemas.errors import InputError
from panelist.schemas.protocol import hash_of, protocol_of
from panelist.schemas.study import Study
from panelist.suites.gate import run_suite
from support.command_line import panelist, query
from support.publishable import collected_run, rated
from support.studies import survey, write_study

BETWEEN = "expect_column_values_to_be_between"


def between(**arguments):
    return {"type": BETWEEN, "kwargs": {"column": "score", "min_value": 0, **arguments}}


def study_with(folder, suite, study=None, **check):
    content = {"name": "mine", "expectations": suite} if isinstance(suite, list) else suite
    (folder / "mine.json").write_text(content if isinstance(content, str) else json.dumps(content))
    checks = [{"view": "samples", "suite": "mine.json", **check}]
    return write_study(folder, (study or survey()) | {"checks": checks})


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Model a scores 1 throughout, and model b -1."""
    home = tmp_path_factory.mktemp("home")
    return collected_run(home, survey(), lambda key: rated(1 if key.model_id == "a" else -1))


@pytest.fixture
def results(run, tmp_path):
    def of(suite, **check):
        run.save_study(load_study(study_with(tmp_path, suite, **check)))
        return [check for check in run_suite(run, "aggregate") if "." in check.name]

    return of


def test_a_suite_as_the_library_writes_it(results):
    expect, column = gx.expectations, gx.expectations.row_conditions.Column
    positive = {"column": "score", "min_value": 0}
    suite = gx.ExpectationSuite(
        name="mine",
        expectations=[
            expect.ExpectColumnValuesToBeBetween(**positive, description="Nobody disagrees"),
            expect.ExpectColumnValuesToBeBetween(
                **positive, row_condition=(column("model_id") == "a") & column("text").is_not_null()
            ),
            expect.ExpectColumnMeanToBeBetween(column="score", min_value=1, severity="warning"),
            expect.ExpectTableRowCountToEqual(value=24),
            expect.ExpectTableColumnsToMatchSet(column_set=["rationale"], exact_match=False),
        ],
    )
    checks = results(suite.to_json_dict())
    assert [(check.name, check.severity, check.passed) for check in checks] == [
        (f"samples.score.{BETWEEN}", "error", False),
        (f"samples.score.{BETWEEN}.2", "error", True),
        ("samples.score.expect_column_mean_to_be_between", "warning", False),
        ("samples.expect_table_row_count_to_equal", "error", True),
        ("samples.expect_table_columns_to_match_set", "error", True),
    ]
    assert checks[0].detail.startswith(
        "Check failed. Expected: Nobody disagrees. "
        "It fails for 12 of 24, such as b / s1 / plain / 1;"
    )
    assert checks[2].detail.endswith("Found 0.0.")


def test_a_condition_in_text_and_a_repeated_expectation(results):
    only_a = between(row_condition="model_id == 'a' and session > 1", condition_parser="pandas")
    checks = results([only_a, between(), between()], severity="warning")
    assert [(check.severity, check.passed) for check in checks] == [
        ("warning", passed) for passed in (True, False, False)
    ]


def test_a_view_with_no_rows_passes_nothing(results):
    some = {"type": "expect_table_row_count_to_be_between", "kwargs": {"min_value": 1}}
    checks = results([between(), some], view="leaderboard")
    assert [check.passed for check in checks] == [None, False]


def test_a_stored_suite_on_a_missing_column_fails(run):
    study = survey(checks=[{"view": "samples", "suite": {"expectations": [between(column="x")]}}])
    run.save_study(Study.model_validate(study))
    check = run_suite(run, "aggregate")[-1]
    assert (check.passed, "samples has no column 'x'" in check.detail) == (False, True)


NULL_X = {"type": "nullity", "column": {"name": "x"}, "is_null": True}


@pytest.mark.parametrize(
    ("suite", "message"),
    [
        ('{\n"expectations": [}', "line 2: is not JSON"),
        ("[]", "is not a suite"),
        ('{"expectations": [], "expectations": []}', "'expectations' twice"),
        ('{"expectations": [NaN]}', "cannot be read as a suite"),
        ([], "expectations: takes a list of at least one"),
        ([between(), 7], 'expectation 2: needs a "type"'),
        ([{"type": BETWEEN, "column": "score"}], "unknown key 'column'"),
        ([{"type": BETWEEN[:-1]}], f"expectation 1: there is no .* Did you mean {BETWEEN}"),
        ([between(column="scor")], "samples has no column 'scor'. Did you mean score"),
        ([between(row_condition=NULL_X)], "samples has no column 'x'"),
        ([between(row_condition="x > 1")], "samples has no column 'x'"),
        ([between(row_condition="score.to_csv('written')")], "may only compare"),
        ([between(row_condition="@data is None")], "may only compare"),
        ([between(minimum=1)], "minimum: extra fields"),
        ([between(column="text")], "cannot be evaluated on samples"),
        ([between(min_value={"$PARAMETER": "least"})], "Write its value"),
        ([{"type": "unexpected_rows_expectation"}], "needs an SQL source"),
    ],
)
def test_a_bad_suite_is_named_when_the_study_is_read(tmp_path, suite, message):
    with pytest.raises(InputError, match=rf"^\S*mine.json: .*{message}"):
        load_study(study_with(tmp_path, suite))


@pytest.mark.parametrize(
    ("check", "message"),
    [
        ({"view": "sample"}, "view.*Did you mean samples"),
        ({"suite": "other.json"}, "other.json: no such file"),
        ({"suite": ["mine.json"]}, "suite.*takes the name of a JSON file"),
        ({"severity": "fatal"}, "severity"),
    ],
)
def test_a_bad_entry_is_named(tmp_path, check, message):
    path = study_with(tmp_path, [between()])
    write_study(tmp_path, survey(checks=[{"view": "samples", "suite": "mine.json", **check}]))
    with pytest.raises(InputError, match=message) as raised:
        load_study(path)
    assert len(raised.value.problems) == 1


def test_a_failed_suite_stops_the_run_until_it_is_amended(tmp_path, home, provider, prefect):
    study = survey(providers={"openai": provider.entry()}, sessions=1)
    plain = hash_of(protocol_of(load_study(write_study(tmp_path, study))))
    path = study_with(tmp_path, [between(min_value=2)], study)
    outcome = panelist("run", path, "--home", home, "--run-id", "r", "--json")
    assert (outcome.code, outcome.json["report"], outcome.json["protocol_hash"]) == (4, None, plain)
    assert f"aggregate gate, samples.score.{BETWEEN}" in outcome.err

    study_with(tmp_path, [between(min_value=2)], study, severity="warning")
    outcome = panelist("resume", "r", "--study", path, "--home", home, "--json")
    assert (outcome.code, len(outcome.json["warnings"]), len(provider.hits)) == (0, 1, 8)
    assert query(home, "select path from amendments") == [{"path": "checks"}]
    stored = query(home, "select stage, severity, passed from checks where name like 'samples.%'")
    assert stored == [{"stage": "aggregate", "severity": "warning", "passed": False}]

    (tmp_path / "mine.json").unlink()
    assert panelist("publish", "r", tmp_path / "site", "--home", home).code == 0
    assert panelist("verify", tmp_path / "site", "--strict", "--no-limits").code == 0
    assert load_study(tmp_path / "site/record/study.json").checks[0].suite["name"] == "mine"


def test_an_expectation_that_needs_a_deferred_library_is_evaluated():
    even = {"values": ["a", "b"], "weights": [0.5, 0.5]}
    close = gx.expectations.ExpectColumnKLDivergenceToBeLessThan(
        column="x", partition_object=even, threshold=0.1
    )
    frames = (pd.DataFrame({"x": list(values)}) for values in ("abab", "aaaaaaab"))
    results = [validate(frame, [close])[0] for frame in frames]
    assert [(result.success, error_in(result)) for result in results] == [
        (True, None),
        (False, None),
    ]
