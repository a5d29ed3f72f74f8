"""Kills, Ctrl-C, a full disk and rival processes, on the command as a process."""

import asyncio
import os
import resource
import signal
import threading

import duckdb
import pytest

from panelist.warehouse.home import Home
from support.calling import survey_on
from support.command_line import finish, panelist, query, start, start_run
from support.processes import assert_all_end, descendants
from support.provider import ANSWER
from support.studies import write_study

pytestmark = pytest.mark.slow

IN_FLIGHT, SAMPLES = 8, 200
FLAGS = ("--json", "--run-id", "r")


@pytest.fixture
def study(tmp_path, provider):
    limits = {"concurrency": IN_FLIGHT}
    written = survey_on(provider, items=20, sessions=5, models="ab", limits=limits)
    return write_study(tmp_path, written)


@pytest.fixture
def gate(provider):
    """Holds every call after the 50th until it is set."""
    opened = threading.Event()

    async def script(hit):
        while hit.number > 50 and not opened.is_set():
            await asyncio.sleep(0.01)
        return ANSWER

    provider.script = script
    return opened


def stored_replies(home):
    return sum(record["kind"] == "attempt" for record in Home(home).run("r").journal())


def assert_resume_finishes(home):
    outcome = panelist("resume", "r", "--home", home, "--json")
    assert (outcome.code, outcome.json["samples"]) == (0, {"answered": SAMPLES})
    assert stored_replies(home) == SAMPLES


def test_a_kill_repeats_only_the_calls_in_flight(study, home, provider, gate, prefect, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    process = start("run", study, "--home", home, *FLAGS, env={"TMPDIR": str(scratch)})
    provider.wait_for_hits(50 + IN_FLIGHT)
    assert panelist("status", "r", "--home", home, "--json").json["state"] == "running"
    rival = panelist("resume", "r", "--home", home)
    assert (rival.code, "another process" in rival.err) == (2, True)
    helpers = descendants(process)
    process.kill()
    finish(process)
    assert_all_end(helpers)
    assert (len(helpers), list(scratch.iterdir()), stored_replies(home)) == (1, [], 50)

    journal = home / "runs/r/journal/panel.jsonl"
    journal.write_bytes(journal.read_bytes() + b'{"kind":"attempt","model_id":"a","ite')
    assert panelist("status", "r", "--home", home, "--json").json["state"] == "incomplete"
    gate.set()
    assert_resume_finishes(home)
    assert len(provider.hits) == SAMPLES + IN_FLIGHT
    assert journal.with_suffix(".torn").exists()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_lets_calls_in_flight_finish(study, home, provider, gate, prefect, number):
    process = start_run(study, home, *FLAGS)
    provider.wait_for_hits(50 + IN_FLIGHT)
    helpers = descendants(process)
    os.killpg(process.pid, number)
    assert any("Stopping once" in line for line in process.stderr)
    provider.delay = 0.5
    gate.set()
    outcome = finish(process)
    assert_all_end(helpers)
    assert (outcome.code, outcome.json["samples"]["answered"]) == (3, len(provider.hits))
    assert len(provider.hits) < SAMPLES
    assert "Traceback" not in outcome.err
    assert "panelist resume r" in outcome.err
    provider.delay = 0
    assert_resume_finishes(home)
    assert len(provider.hits) == SAMPLES


def test_a_second_ctrl_c_abandons_them(study, home, provider, gate, prefect):
    process = start_run(study, home, *FLAGS, env=prefect)
    provider.wait_for_hits(50 + IN_FLIGHT)
    os.killpg(process.pid, signal.SIGINT)
    assert any("Stopping once" in line for line in process.stderr)
    os.killpg(process.pid, signal.SIGINT)
    outcome = finish(process)
    assert (outcome.code, stored_replies(home)) == (3, 50)
    assert "To continue, type: panelist resume r" in outcome.json["error"]
    assert "Traceback" not in outcome.err


def test_a_lost_terminal_stores_the_calls_in_flight(study, home, provider, gate, prefect):
    process = start_run(study, home, *FLAGS, env=prefect, preexec_fn=_heed_hang_ups)
    provider.wait_for_hits(50 + IN_FLIGHT)
    process.stdout.close()
    process.stderr.close()
    process.send_signal(signal.SIGHUP)
    provider.delay = 0.5
    gate.set()
    assert process.wait(120) == 3
    assert stored_replies(home) == len(provider.hits) < SAMPLES
    assert Home(home).run("r").report_path.exists()


def _heed_hang_ups():
    signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the tests may run under nohup


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_a_full_disk_stops_the_calls_and_loses_nothing_stored(study, home, provider, gate, prefect):
    process = start_run(study, home, *FLAGS, env=prefect)
    provider.wait_for_hits(50 + IN_FLIGHT)
    # From here on the journal cannot grow by a whole record.
    room = (home / "runs/r/journal/panel.jsonl").stat().st_size + 100
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (room, room))
    gate.set()
    outcome = finish(process)
    assert outcome.code == 3, outcome.err
    assert (stored_replies(home), len(provider.hits)) == (50, 50 + IN_FLIGHT)
    assert "Free some disk space, then: panelist resume r" in outcome.err
    assert "Traceback" not in outcome.err
    assert_resume_finishes(home)


def test_two_runs_share_a_home_while_an_analyst_holds_the_warehouse(study, home, provider):
    home.mkdir()
    analyst = duckdb.connect(home / "warehouse.duckdb")
    analyst.execute("create table notes as select 'mine' as note")
    processes = [start("run", study, "--home", home, "--run-id", name) for name in ("one", "two")]
    assert [finish(process).code for process in processes] == [0, 0]
    counts = query(home, "select count(*) n from samples where status = 'answered' group by run_id")
    assert counts == [{"n": SAMPLES}] * 2
    analyst.close()
    (kept,) = home.glob("warehouse-kept-*.duckdb")
    assert duckdb.connect(kept).sql("from notes").fetchall() == [("mine",)]
    assert len(provider.hits) == 2 * SAMPLES
