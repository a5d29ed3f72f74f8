"""Every check can fail: each case breaks one thing in a sound run."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta

import duckdb
import pytest

import panelist
from panelist.flows.stages import gate
from panelist.schemas.errors import CheckError
from panelist.schemas.run import EndpointFacts
from panelist.suites.gate import run_suite
from panelist.warehouse.home import Home
from support.command_line import panelist as command
from support.command_line import query
from support.provider import ANSWER, Provider
from support.studies import benchmark, survey, write_study


def scripted(hit):
    if hit.model in "ab":
        return ANSWER
    level = "fails" if hit.model == "second" else "meets"
    grades = {
        "accuracy": {"level": level, "reason": "r"},
        "scope": {"level": "meets", "reason": "r"},
    }
    return json.dumps({"grades": grades, "claims": {"c1": True}})


@pytest.fixture(scope="module")
def sound_home(tmp_path_factory, prefect):
    folder, provider = tmp_path_factory.mktemp("sound"), Provider(scripted)
    common = {"providers": {"openai": provider.entry()}, "window": "1h", "simulated": True}
    studies = {"s": survey(settings={"reasoning": "off"}, **common), "b": benchmark(**common)}
    for run_id, study in studies.items():
        result = panelist.run(write_study(folder, study), folder / "home", run_id=run_id)
        assert (result.state, result.warnings) == ("complete", [])
    provider.close()
    return folder / "home"


@pytest.fixture
def copy(sound_home, home):
    return Home(shutil.copytree(sound_home, home))


def table(name, sql):
    def damage(run):
        (path,) = run.path.rglob(f"{name}.parquet")
        duckdb.connect().execute(f"create table t as from '{path}'; {sql}; copy t to '{path}'")

    return damage


def text(name, old, new):
    def damage(run):
        content = (run.path / name).read_text()
        assert old in content
        (run.path / name).write_text(content.replace(old, new, 1))

    return damage


def study(change):
    def damage(run):
        stored = json.loads((run.path / "study.json").read_text())
        change(stored)
        (run.path / "study.json").write_text(json.dumps(stored))

    return damage


def repeat_journal(run):
    shutil.copy(run.journal_dir / "panel.jsonl", run.journal_dir / "panel-copy.jsonl")


def unlabel(run):
    page = (
        run.report_path.read_text().replace("Simulated", "").replace(run.record.protocol_hash, "")
    )
    run.report_path.write_text(page)


JOURNAL, FIRST = "journal/panel.jsonl", "where rowid = 0"
REPEAT, DROP = "insert into t from t limit 1", f"delete from t {FIRST}"
CASES = {
    "study_matches_hash": ("s", text("study.json", "Statement 1", "Statement one")),
    "version_is_frozen": ("s", text("../../protocols/small/1.json", "Statement 1", "Other")),
    "item_ids_unique": ("s", text("study.json", '"s2"', '"s1"')),
    "axes_balanced": ("s", text("study.json", '"direction": -1', '"direction": 1')),
    "graders_independent": ("b", study(lambda s: s["graders"][0].update(model="openai/a"))),
    "settings_applied": ("s", lambda r: r.update(models={"a": EndpointFacts(not_applied=["x"])})),
    "only_planned_samples": ("s", text(JOURNAL, '"session":1', '"session":9')),
    "prompts_frozen": ("s", text(JOURNAL, "Statement 1.", "Statement 1. Say yes.")),
    "calls_inside_window": ("s", text(JOURNAL, '"started_at":1', '"started_at":3')),
    "one_reply_per_sample": ("s", repeat_journal),
    "every_sample_present": ("s", table("replies", DROP)),
    "samples_unique": ("s", table("replies", REPEAT)),
    "status_present": ("s", table("replies", f"update t set status = null {FIRST}")),
    "status_known": ("s", table("replies", f"update t set status = 'maybe' {FIRST}")),
    "score_only_if_answered": ("s", table("replies", f"update t set status = 'declined' {FIRST}")),
    "score_on_scale": ("s", table("replies", f"update t set score = 3 {FIRST}")),
    "replies_reconcile": ("s", table("replies", f"update t set collected_at = null {FIRST}")),
    "unusable_share": ("s", table("replies", "update t set status = 'empty', score = null")),
    "disclosed_model_constant": (
        "s",
        table("replies", f"update t set disclosed_model='z' {FIRST}"),
    ),
    "reasoning_off": ("s", table("replies", f"update t set reasoning_tokens = 9 {FIRST}")),
    "two_passes_per_answer": ("b", table("grades", DROP)),
    "grades_unique": ("b", table("grades", REPEAT)),
    "levels_in_rubric": ("b", table("grades", f"update t set level = 'superb' {FIRST}")),
    "only_answers_graded": ("b", table("grades", f"update t set session = 7 {FIRST}")),
    "ruling_per_dispute": ("b", table("adjudications", DROP)),
    "only_disputes_ruled": ("b", table("adjudications", "update t set criterion_id = 'scope'")),
    "rulings_in_rubric": ("b", table("adjudications", "update t set level = 'superb'")),
    "totals_reconcile": ("s", table("cells", DROP)),
    "missing_is_not_zero": ("s", table("axis_scores", "update t set answered = 0")),
    "scores_on_scale": ("b", table("leaderboard", "update t set score = 101")),
    "intervals_hold_scores": ("s", table("axis_scores", "update t set ci_high = ci_low")),
    "self_contained": ("s", text("report.html", "</head>", '<script src="x.js"></script></head>')),
    "names_protocol": ("s", unlabel),
    "labelled": ("s", unlabel),
}


def test_every_check_has_a_case(copy):
    assert {row["name"] for row in query(copy.path, "select name from checks")} == set(CASES)


@pytest.mark.parametrize("name", CASES)
def test_a_check_fails_on_its_fault(copy, name):
    run_id, damage = CASES[name]
    (before,) = [check for check in copy.run(run_id).record.checks if check.name == name]
    assert before.passed is not False
    damage(copy.run(run_id))
    if before.severity == "error":
        with pytest.raises(CheckError, match=f"{before.stage} gate, {name}: Check failed"):
            gate(copy.run(run_id), before.stage)
    else:
        with suppress(CheckError):  # an edited study breaks its hash as well
            gate(copy.run(run_id), before.stage)
    (after,) = [check for check in copy.run(run_id).record.checks if check.name == name]
    assert after.passed is False
    assert after.detail != before.detail
    assert "could not be evaluated" not in after.detail
    assert after.findings and all(str(found) in after.detail for found in after.findings)
    assert not before.findings


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("only_planned_samples", text(JOURNAL, '"model_id":"a"', '"model_id":"z"')),
        ("only_planned_samples", text(JOURNAL, '"item_id":"s1"', '"item_id":"z"')),
        ("only_planned_samples", text(JOURNAL, '"framing_id":"plain"', '"framing_id":"z"')),
        ("score_only_if_answered", table("replies", f"update t set score = null {FIRST}")),
        ("score_only_if_answered", table("replies", f"update t set gradable = true {FIRST}")),
        ("missing_is_not_zero", table("axis_scores", "update t set score = null")),
        ("intervals_hold_scores", table("axis_scores", "update t set ci_low = null")),
        ("intervals_hold_scores", table("axis_scores", "update t set score = ci_low - 0.001")),
        ("intervals_hold_scores", table("axis_scores", "update t set score = ci_high + 0.001")),
    ],
)
def test_each_expectation_of_a_check_can_fail(copy, name, damage):
    (stage,) = [check.stage for check in copy.run("s").record.checks if check.name == name]
    damage(copy.run("s"))
    (check,) = [check for check in run_suite(copy.run("s"), stage) if check.name == name]
    assert check.passed is False
    assert "It fails for" in check.detail


@pytest.mark.parametrize(
    ("window", "passed"),
    [("1h", True), ({"closes": "2200-01-01"}, True), ({"opens": "2200-01-01"}, False)],
)
def test_only_a_window_that_opens_at_a_fixed_time_has_calls_before_it(copy, window, passed):
    """The run seems to start after its calls, as it does when the clock is set back."""
    study(lambda stored: stored.update(window=window))(copy.run("s"))
    run = copy.run("s")
    run.update(started_at=run.record.started_at + timedelta(minutes=5))
    checks = {check.name: check.passed for check in run_suite(run, "collect")}
    assert checks["calls_inside_window"] is passed


def test_a_report_is_not_compared_with_a_run_of_the_other_kind(copy):
    assert command("report", "s", "--compare", "b", "--home", copy.path).code == 2
    assert copy.run("s").record.compare_with is None


def test_a_failed_gate_stops_the_run_and_takes_its_report_away(copy, prefect):
    CASES["prompts_frozen"][1](copy.run("s"))
    outcome = command("resume", "s", "--home", copy.path, "--json")
    assert (outcome.code, outcome.json["state"], outcome.json["report"]) == (4, "failed", None)
    assert "a / s1 / plain" in outcome.err or "b / s1 / plain" in outcome.err
    stages = query(copy.path, "select distinct stage from checks where run_id = 's' order by 1")
    assert stages == [{"stage": "collect"}, {"stage": "freeze"}]
    assert query(copy.path, "select state from runs where run_id = 's'") == [{"state": "failed"}]
    assert command("report", "s", "--home", copy.path).code == 4
    assert command("rebuild", "--home", copy.path).code == 4


def test_runs_in_two_threads_are_checked_against_their_own_frames(copy, home):
    runs = [Home(home).run(run_id) for run_id in ("s", "b")]
    with ThreadPoolExecutor(2) as threads:
        checked = threads.map(lambda run: gate(run, "freeze") + gate(run, "classify"), runs)
    assert not [check for checks in checked for check in checks if check.passed is False]
