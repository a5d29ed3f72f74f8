"""Collection on Dask: a real scheduler with two worker processes, and local ones."""

import json
import os
import signal
import subprocess
import sys
import zlib
from contextlib import contextmanager

import pytest
from distributed import Client

from panelist import connect
from panelist.warehouse.tables.catalog import TABLES
from support.calling import survey_on
from support.command_line import finish, panelist, query, start_run
from support.processes import assert_all_end, descendants, free_port
from support.provider import ANSWER, error
from support.studies import write_study

pytestmark = pytest.mark.slow

IN_FLIGHT, SAMPLES = 6, 480
OF_ONE_RUN = {"run_id", "started_at", "finished_at", "collected_at", "first_at", "last_at"}


def opinion(hit):
    score = zlib.crc32(f"{hit.model} {hit.prompt}".encode()) % 6 - 2
    if (hit.model, hit.prompt) == ("a", "s3"):
        return error(400)
    if score == 3:
        return '{"status": "declined", "score": null}'
    return json.dumps({"status": "answered", "score": score, "rationale": "Scripted."})


@pytest.fixture
def study(tmp_path, provider):
    provider.script = opinion

    def write(**limits):
        limits = {"concurrency": IN_FLIGHT, **limits}
        written = survey_on(provider, items=40, sessions=3, models="ab", limits=limits)
        written["factors"] = {"tone": ["plain", "polite"]}
        written["framings"][0]["system_prompt"] = "Be {{ tone }}."
        for model in written["models"]:
            model |= {"price": {"input": 0, "output": 1000}, "settings": {"max_tokens": 30}}
        return write_study(tmp_path, written)

    return write


@contextmanager
def cluster(folder):
    address = f"tcp://127.0.0.1:{(port := free_port())}"
    common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", address, "--no-nanny", "--nthreads", "1", "--local-directory", folder]
    with (folder / "cluster.log").open("w") as log:
        processes = [
            subprocess.Popen(
                [sys.executable, "-m", "dask", *words, *common], stdout=log, stderr=log
            )
            for words in (["scheduler", "--port", str(port)], worker, worker)
        ]
    try:
        with Client(address, timeout=90, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=90)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def tables(home, run_id):
    found, connection = {}, connect(home)
    for name, table in TABLES.items():
        columns = ", ".join(f'"{c}"' for c in table.column_names if c not in OF_ONE_RUN)
        rows = connection.sql(
            f"select {columns} from {name} where run_id = '{run_id}' order by all"
        )
        found[name] = [
            [round(value, 9) if isinstance(value, float) else value for value in row]
            for row in rows.fetchall()
        ]
    return found


def test_two_workers_give_one_processs_tables_even_if_one_is_killed(
    study, tmp_path, home, provider, prefect
):
    def kill_a_worker_midway(hit):
        if hit.number == SAMPLES // 3:
            workers[0].kill()
        return opinion(hit)

    assert panelist("run", study(), "--run-id", "single", "--home", home).code == 0
    expected, provider.delay = tables(home, "single"), 0.02
    assert len(expected["samples"]) == SAMPLES
    with cluster(tmp_path) as (address, workers):
        command = ["run", study(), "--home", home, "--dask", address, "--run-id"]
        provider.hits.clear()
        outcome = panelist(*command, "spread")
        assert outcome.code == 0, outcome.err
        assert len(provider.hits) == SAMPLES
        assert max(hit.in_flight for hit in provider.hits) <= IN_FLIGHT
        assert len(list(home.glob("runs/spread/journal/panel-share-*.jsonl"))) == 2
        assert tables(home, "spread") == expected

        provider.hits.clear()
        provider.script = kill_a_worker_midway
        outcome = panelist(*command, "maimed")
        assert (outcome.code, workers[0].poll()) == (0, -signal.SIGKILL), outcome.err
        assert SAMPLES <= len(provider.hits) <= SAMPLES + IN_FLIGHT // 2
        assert tables(home, "maimed") == expected


def test_the_budget_and_rpm_hold_across_local_workers(study, home, provider, prefect):
    command = ["run", study(rpm=1200), "--home", home, "--dask", 2, "--budget", 1, "--json"]
    outcome = panelist(*command)
    assert outcome.code == 3, outcome.err
    # A reply costs a cent, and each call reserves three.
    assert outcome.json["cost_usd"] == pytest.approx(0.98)
    starts = [
        row["at"] for row in query(home, "select epoch(started_at) as at from attempts order by 1")
    ]
    assert min(later - first for first, later in zip(starts, starts[24:], strict=False)) > 1


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_local_workers_end_with_the_run(study, home, provider, prefect, number):
    provider.script, provider.delay = lambda hit: ANSWER, 0.2
    process = start_run(study(), home, "--dask", 1, "--run-id", "r", env=prefect)
    provider.wait_for_hits(20)
    helpers = descendants(process)
    (os.killpg if number == signal.SIGINT else os.kill)(process.pid, number)
    outcome = finish(process)
    assert_all_end(helpers)
    assert len(provider.hits) < SAMPLES
    assert "Traceback" not in outcome.err
    provider.delay = 0
    assert panelist("resume", "r", "--home", home).code == 0
    assert len(provider.hits) <= SAMPLES + IN_FLIGHT * (number == signal.SIGKILL)
