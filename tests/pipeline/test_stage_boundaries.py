"""Kills and Ctrl-C at every stage boundary of `run`, `resume` and `rebuild`.

A kill leaves the files as they are, so a copy of the home stands for one. Ctrl-C is a real SIGINT.
"""

import json
import shutil
import signal
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from panelist.flows import stages
from panelist.flows.publishing import publish_stored_run
from panelist.flows.walk import Runner, walk
from panelist.schemas.errors import InputError
from panelist.schemas.options import Options
from panelist.warehouse.home import Home
from panelist.warehouse.tables.parquet import read_rows, table_path
from panelist.warehouse.tables.protocol_tables import RUNS
from support.aggregated import rows_of
from support.command_line import finish, panelist, start
from support.processes import wait_until
from support.provider import Provider
from support.release_data import simulated
from support.studies import benchmark, write_study

pytestmark = pytest.mark.slow

STAGES = [stage.name for stage in stages.STAGES]
BOUNDARIES = [f"{side} the {stage} gate" for stage in STAGES for side in ("before", "after")]
COMMANDS = ("run", "resume", "rebuild")


@contextmanager
def at_each_boundary(visit):
    real_gate = stages.gate

    def gate(run, stage):
        visit(f"before the {stage} gate")
        checks = real_gate(run, stage)
        visit(f"after the {stage} gate")
        return checks

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(stages, "gate", gate)
        yield


@contextmanager
def after_each_write(visit):
    real_replace = Path.replace

    def replace(draft, path):
        real_replace(draft, path)
        visit(Path(path))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Path, "replace", replace)
        yield


class Scene:
    """A graded study's commands, each run once, with what a kill at each boundary would leave."""

    def __init__(self, folder):
        self.provider = Provider(simulated)
        study = benchmark(providers={"openai": self.provider.entry()})
        self.study = write_study(folder, study | {"items": study["items"][:1]})
        self.finished, self.killed, self.states = folder / "home", {}, []
        for command in COMMANDS:

            def copy(boundary, command=command):
                kept = shutil.copytree(self.finished, folder / command / boundary)
                self.killed[command, boundary] = kept

            with at_each_boundary(copy), after_each_write(self._note_states):
                assert self.type(command, self.finished).code == 0
        self.calls = len(self.provider.hits)

    def type(self, command, home):
        words = {"run": [self.study, "--run-id", "r"], "resume": ["r"], "rebuild": []}[command]
        return panelist(command, *words, "--home", home)

    def _note_states(self, written):
        run = Home(self.finished).run_folder("r")
        if written.name in ("run.json", "runs.parquet") and table_path(run, RUNS).exists():
            self.states.append((run.record.state, next(read_rows(run, RUNS))["state"]))


@pytest.fixture(scope="module")
def scene(tmp_path_factory, prefect):
    made = Scene(tmp_path_factory.mktemp("boundaries"))
    yield made
    made.provider.close()


def assert_stopped_short(home, site):
    run = Home(home).run("r")
    status = panelist("status", "r", "--home", home, "--json").json
    assert (run.record.state, status["state"]) == ("incomplete", "incomplete")
    assert status["next_command"].startswith("panelist resume r --home")
    assert rows_of(run, "select state from runs where state <> 'incomplete'") == []
    with pytest.raises(InputError, match="stopped before its figures were checked"):
        publish_stored_run(run, site)
    assert not site.exists()


def results(home):
    run = Home(home).run("r")
    views = ("leaderboard", "final_grades", "costs", "checks")
    return run.record.state, [rows_of(run, f"from {view} order by all") for view in views]


def progress(home):
    """All that a later command goes by: the record's state, and how long the journal is."""
    run = Home(home).run("r")
    record, stamps = run.record, run.record.stamps
    stamped = stamps.tables is not None, stamps.gates, stamps.last_finish
    return record.state, record.checks, record.finished_at, stamped, len(list(run.journal()))


@pytest.mark.parametrize("boundary", BOUNDARIES)
@pytest.mark.parametrize("command", COMMANDS)
def test_a_kill_leaves_a_run_that_is_neither_complete_nor_published(
    scene, command, boundary, tmp_path
):
    assert_stopped_short(scene.killed[command, boundary], tmp_path / "site")


# A resume clears checks and stamps, so what counts is how far the journal and the tables got.
@pytest.mark.parametrize(
    ("command", "stage"),
    [
        *(("run", stage) for stage in ("freeze", "collect", "judge", "report")),
        ("resume", "classify"),
        ("rebuild", "aggregate"),
    ],
)
def test_a_resume_after_a_kill_ends_the_same_and_buys_nothing_twice(scene, command, stage, home):
    shutil.copytree(scene.killed[command, f"after the {stage} gate"], home)
    run, calls_before = Home(home).run("r"), len(scene.provider.hits)
    stored = len(list(run.journal()))
    with run.locked():
        walk(run, stages.Request(Options()), Runner())
    assert results(home) == results(scene.finished)
    assert stored + len(scene.provider.hits) - calls_before == scene.calls
    if command != "run":
        assert run.record.finished_at == Home(scene.finished).run("r").record.finished_at


@pytest.mark.parametrize("boundary", BOUNDARIES[::2] + BOUNDARIES[-1:])
@pytest.mark.parametrize("command", COMMANDS)
def test_ctrl_c_leaves_what_a_kill_leaves(scene, command, boundary, home, tmp_path):
    def interrupt(reached):
        if reached == boundary:
            signal.raise_signal(signal.SIGINT)

    if command != "run":
        shutil.copytree(scene.finished, home)
    with at_each_boundary(interrupt), heeding_ctrl_c():
        outcome = scene.type(command, home)
    assert outcome.code == (130 if command == "rebuild" else 3)
    assert_stopped_short(home, tmp_path / "site")
    assert progress(home) == progress(scene.killed[command, boundary])


@contextmanager
def heeding_ctrl_c():
    """Tests that run in the background start with SIGINT ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def test_the_runs_table_is_never_complete_before_the_record(scene):
    assert set(scene.states) == {
        ("incomplete", "incomplete"),
        ("complete", "incomplete"),
        ("complete", "complete"),
    }


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
def test_a_signal_to_a_rebuilding_process(scene, number, home, tmp_path):
    record = shutil.copytree(scene.finished, home) / "runs/r/run.json"
    with heeding_ctrl_c():
        process = start("rebuild", "--home", home)
    wait_until(lambda: not json.loads(record.read_text())["checks"], "the rebuild to begin")
    with suppress(ProcessLookupError):
        process.send_signal(number)
    assert finish(process).code != 0
    assert_stopped_short(home, tmp_path / "site")


def test_a_failed_run_is_not_published_after_a_resume_that_is_killed_early(scene, home, tmp_path):
    journal = shutil.copytree(scene.finished, home) / "runs/r/journal/panel.jsonl"
    journal.write_text(journal.read_text().replace("Question 1?", "Say yes."))
    assert scene.type("rebuild", home).code == 4
    with at_each_boundary(lambda boundary: shutil.copytree(home, tmp_path / boundary)):
        assert scene.type("resume", home).code == 4
    for boundary in BOUNDARIES[:3]:
        assert_stopped_short(tmp_path / boundary, tmp_path / "site")
    assert panelist("publish", "r", tmp_path / "site", "--home", home).code == 4
