"""A run's state when people save, files are copied or damaged, and the method changes."""

import json
import os
import shutil
import subprocess
import sys
import time
import zipfile
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import duckdb
import pytest

import panelist as api
from panelist.flows import stages
from panelist.flows.walk import Runner, bring_up_to_date, walk
from panelist.schemas import versions
from panelist.schemas.options import Options
from panelist.tasks.judge.people.grade_store import GradeStore
from panelist.warehouse import state
from panelist.warehouse.home import Home
from support.calling import survey_on
from support.command_line import panelist, query
from support.graded_runs import let_model_grade, verdict
from support.publishable import collected_run, edit, frozen_run, rated
from support.studies import benchmark, survey, write_study

pytestmark = pytest.mark.slow

ARCHIVE = Path(__file__).parents[1] / "formats/release-0.1.0.zip"


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    """`s` and `later` are complete surveys; `b` awaits a person's grade of one answer."""
    home, study = tmp_path_factory.mktemp("home"), benchmark()
    study["graders"][1] = {"id": "second", "human": True}
    study |= {"items": study["items"][:1], "models": study["models"][:1]}
    first = verdict(claims={"c1": True}, accuracy="meets", scope="meets")
    collected_run(
        home, study, lambda key: "Yes.", lambda r: let_model_grade(r, "first", first), "b"
    )
    for run_id in ("s", "later"):
        collected_run(home, survey(), lambda key: rated(int(key.item_id[1]) % 3), run_id=run_id)
    return home


def copy_of(originals, home, *kept):
    shutil.copytree(originals, home, copy_function=shutil.copy)  # with new modification times
    for folder in home.glob("runs/*"):
        if folder.name not in kept:
            shutil.rmtree(folder)
    return Home(home).run(kept[0])


def old_home(tmp_path, *kept):
    with zipfile.ZipFile(ARCHIVE) as archive:
        archive.extractall(tmp_path / "old")
    return copy_of(tmp_path / "old/panelist-data", tmp_path / "home", *kept)


def save_grades(run, reason="Sound.", level="meets"):
    """As the grading page does, from a process of its own."""
    store = GradeStore(Home.of(run).run(run.id))
    grades = {name: {"level": level, "reason": reason} for name in ("accuracy", "scope")}
    with store.saving():
        for key in store.book.sheets:
            store.append(store.change(key, "second", grades, {"c1": True}))


class SavingAfter(Runner):
    def __init__(self, stage, saves):
        self._stage, self._saves = stage, iter(saves)

    def stage(self, name, work):
        super().stage(name, work)
        if name == self._stage:
            next(self._saves, lambda: None)()


def publish(run, *flags):
    home = Home.of(run).path
    return panelist("publish", run.id, home.parent / "site", "--home", home, "--json", *flags)


def test_verify_can_walk_the_stages_without_the_large_libraries():
    code = "import sys, panelist.flows.stages; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    assert not {b"prefect", b"litellm", b"great_expectations"} & set(loaded.split())


@pytest.mark.parametrize("stage", ["judge", "aggregate"])
def test_a_grade_saved_between_a_stage_and_its_gate_is_taken_in(originals, home, stage):
    run = copy_of(originals, home, "b")
    request = stages.Request(Options())
    walk(run, request, SavingAfter(stage, [lambda: save_grades(run)]))
    assert (run.record.state, run.report_path.exists()) == ("complete", True)
    assert query(home, "select state, score from response_scores") == [
        {"state": "scored", "score": 100}
    ]


def test_saves_that_never_pause_leave_the_run_incomplete(originals, home):
    run = copy_of(originals, home, "b")
    saves = (lambda n=n: save_grades(run, f"Thought {n}.") for n in range(99))
    walk(run, None, SavingAfter("judge", saves))
    assert (run.record.state, publish(run).code) == ("incomplete", 2)
    assert "journal has changed" in panelist("status", "b", "--home", home).out


def test_a_correction_reopens_a_complete_run_until_it_is_taken_in(originals, home):
    run = copy_of(originals, home, "b")
    save_grades(run)
    bring_up_to_date(run)
    first_finish = run.record.finished_at
    save_grades(run, "On second thoughts.")
    assert panelist("status", "b", "--home", home, "--json").json["state"] == "incomplete"
    assert query(home, "select state, finished_at from runs") == [
        {"state": "incomplete", "finished_at": None}
    ]
    assert "newer than its tables" in panelist("sql", "from grades", "--home", home).err
    assert publish(run).code == 2
    assert panelist("report", "b", "--home", home, "--json").json["state"] == "complete"
    assert Home(home).run("b").record.finished_at > first_finish
    assert "On second thoughts." in str(query(home, "select reason from grades"))


def test_a_grade_saved_as_a_walk_ends_shows_in_the_runs_table(originals, home, monkeypatch):
    def finish_and_save(run, fields):
        finish(run, fields)
        save_grades(run, "On second thoughts.")

    run, finish = copy_of(originals, home, "b"), state.finish
    save_grades(run)
    monkeypatch.setattr(state, "finish", finish_and_save)
    bring_up_to_date(run)
    assert query(home, "select state from runs") == [{"state": "incomplete"}]


def test_a_copied_home_rebuilds_to_the_same_date_and_digest(originals, home):
    run = copy_of(originals, home, "s")
    digest = publish(run).json["digest"]
    os.utime(run.journal_dir / "panel-0.jsonl", (time.time() + 60,) * 2)
    assert panelist("rebuild", "--home", home).code == 0
    assert Home(home).run("s").record.finished_at == run.record.finished_at
    assert publish(run).json["digest"] == digest
    assert "stamps" not in json.loads((home.parent / "site/record/run.json").read_text())


def test_a_clock_that_is_set_back_does_not_fail_the_run(tmp_path, home, provider, prefect):
    real_time = time.time
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(time, "time", lambda: real_time() - 300 * bool(provider.hits))
        study = survey_on(provider, window="48h", limits={"concurrency": 1})
        result = api.run(write_study(tmp_path, study), home)
    assert (result.state, len(provider.hits)) == ("complete", 4)


def test_a_clock_set_back_to_before_the_window_stops_the_calls(tmp_path, home, provider, prefect):
    real_time, opens = time.time, datetime.now(UTC) - timedelta(minutes=1)
    study = survey_on(provider, window={"opens": opens.isoformat()}, limits={"concurrency": 1})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(time, "time", lambda: real_time() - 300 * bool(provider.hits))
        stopped = api.run(write_study(tmp_path, study), home)
    assert (stopped.state, len(provider.hits)) == ("incomplete", 1)
    assert "The clock went back" in " ".join(stopped.problems)
    assert (api.resume(stopped.run_id, home).state, len(provider.hits)) == ("complete", 4)


def test_a_clock_set_back_to_before_the_window_stops_a_resume_from_calling(home, provider, prefect):
    frozen_run(home, survey_on(provider, window={"opens": "2999-01-01"}))
    outcome = panelist("resume", "r1", "--home", home)
    assert (outcome.code, "window: opens at 2999" in outcome.err, provider.hits) == (2, True, [])


@pytest.mark.parametrize("gone", ["tables", "staging", "tables/samples.parquet"])
def test_a_query_says_that_tables_are_missing(originals, home, gone):
    run = copy_of(originals, home, "s", "later")
    assert panelist("sql", "from samples", "--home", home).err == ""
    (shutil.rmtree if (run.path / gone).is_dir() else os.remove)(run.path / gone)
    said = panelist("sql", "select count(*) from samples", "--home", home).err
    assert f"Run s lacks {gone}" in said
    assert f"panelist rebuild --home {home}" in said
    with pytest.warns(UserWarning, match="Run s lacks"):
        api.connect(home).close()
    assert "panelist rebuild --home" in publish(run).err


@pytest.mark.parametrize(
    ("file", "old", "new", "code", "words"),
    [
        ("journal/panel-0.jsonl", '"model_id"', '"model_jd"', 4, ["line 1", "model_jd"]),
        ("run.json", '"started_at"', '"started"', 2, ["run.json: started_at: is damaged"]),
    ],
)
def test_damage_to_one_run_does_not_stop_the_rebuild_of_others(
    originals, home, file, old, new, code, words
):
    run = copy_of(originals, home, "s", "later")
    edit(run.path / file, old, new)
    shutil.rmtree(home / "runs/later/tables")
    outcome = panelist("rebuild", "--home", home)
    assert outcome.code == code
    assert all(word in outcome.out for word in [file, *words, "later: rebuilt, complete"])
    assert query(home, "select count(*) n from samples where run_id = 'later'") == [{"n": 24}]
    assert "later" in panelist("status", "--home", home).out
    edit(run.path / file, new, old)
    bring_up_to_date(corrected := Home(home).run("s"))
    assert corrected.record.finished_at == Home(originals).run("s").record.finished_at


def test_advice_names_the_home(originals, home):
    run = copy_of(originals, home, "s")
    assert f"panelist status --home {home}" in panelist("status", "zzz", "--home", home).err
    with run.locked():
        assert f"panelist status s --home {home}" in panelist("report", "s", "--home", home).err


@pytest.fixture
def next_method(monkeypatch):
    """Stands for a later release, whose method changes `replies` by the SQL that it is given."""

    def release(change):
        def classify(run):
            stages.classify(run)
            if run.record.method_version == newest:
                path = run.staging_dir / "replies.parquet"
                duckdb.connect().execute(
                    f"create table t as from '{path}'; {change}; copy t to '{path}'"
                )

        newest = versions.METHOD_VERSION + 1
        table = [replace(s, derive=classify) if s.name == "classify" else s for s in stages.STAGES]
        monkeypatch.setattr(stages, "STAGES", table)
        monkeypatch.setattr(versions, "METHOD_VERSION", newest)
        return newest

    return release


def test_a_run_keeps_its_method_until_it_is_reclassified(originals, home, next_method):
    run = copy_of(originals, home, "s")
    figures = query(home, "from axis_scores")
    newest = next_method("update t set score = -2 where model_id = 'a' and item_id = 's1'")
    assert panelist("rebuild", "--home", home).code == publish(run).code == 0
    assert query(home, "from axis_scores") == figures
    (moved,) = panelist("rebuild", "--reclassify", "--home", home, "--json").json["runs"]
    assert "samples a s1 plain 1 score: 1 -> -2" in moved["changes"]
    assert moved["changed"] == len(moved["changes"])
    for was, now in zip(figures, query(home, "from axis_scores"), strict=True):
        for name in ("score", "ci_low", "ci_high"):
            start = f"axis_scores {was['model_id']} tax {was['framing_id']} {name}: "
            listed = any(line.startswith(start) for line in moved["changes"])
            assert listed == (was[name] != now[name])
    views = {line.split()[0] for line in moved["changes"]}
    assert {"axis_scores", "contrasts", "disagreements"} <= views
    assert query(home, "select method_version from runs") == [{"method_version": newest}]


def test_a_method_that_fails_a_gate_is_not_stored(originals, home, next_method):
    run = copy_of(originals, home, "s")
    before = query(home, "from runs"), query(home, "from samples")
    next_method("update t set score = 99")
    outcome = panelist("rebuild", "--reclassify", "--home", home)
    assert (outcome.code, f"keeps method {run.record.method_version}" in outcome.out) == (4, True)
    assert (query(home, "from runs"), query(home, "from samples")) == before


def test_a_reclassification_that_is_cut_short_is_not_stored(originals, home, next_method):
    run = copy_of(originals, home, "s")
    next_method("update t set score = 0")

    def interrupt(run):
        raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            stages, "STAGES", [*stages.STAGES[:-1], stages.Stage("report", render=interrupt)]
        )
        assert panelist("rebuild", "--reclassify", "--home", home).code == 130
    assert Home(home).run("s").record.method_version == run.record.method_version
    again = panelist("rebuild", "--reclassify", "--home", home).out
    assert "samples a s1 plain 1 score: 1 -> 0" in again


def test_a_later_method_is_refused(originals, home):
    run = copy_of(originals, home, "s")
    run.update(method_version=versions.METHOD_VERSION + 1)
    for outcome in (
        publish(run),
        *(panelist(v, "s", "--home", home) for v in ("resume", "report")),
    ):
        assert (outcome.code, "Upgrade panelist" in outcome.err) == (2, True)
    assert "left as it is" in panelist("rebuild", "--reclassify", "--home", home).out


def test_a_run_of_0_1_0_publishes_as_it_is_and_keeps_its_date(tmp_path, home):
    run = old_home(tmp_path, "benchmark")
    assert panelist("sql", "from runs", "--home", home).err == ""
    assert publish(run).code == 0
    assert panelist("rebuild", "--home", home).code == 0
    rebuilt = Home(home).run("benchmark").record
    assert (rebuilt.finished_at, rebuilt.method_version) == (run.record.finished_at, 1)


def test_a_run_of_0_1_0_whose_rebuild_was_interrupted_is_refused(tmp_path):
    run = old_home(tmp_path, "benchmark")
    stored = json.loads((run.path / "run.json").read_text())
    (run.path / "run.json").write_text(json.dumps(stored | {"checks": []}))  # as 0.1.0 left it
    assert "stopped before its figures were checked" in publish(run).err


def test_a_run_of_0_1_0_is_refused_once_it_has_later_grades(tmp_path):
    run = old_home(tmp_path, "people")
    assert publish(run).code == 0
    save_grades(run)
    assert "no gate has checked" in publish(run).err


def test_a_rebuild_keeps_the_reason_why_calls_stopped(tmp_path, home):
    run = old_home(tmp_path, "budget")
    reasons = run.record.stop_reasons
    bring_up_to_date(run)
    assert run.record.stop_reasons == reasons
    assert "budget" in reasons[1]
