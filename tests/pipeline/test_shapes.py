"""Large studies, at limits that a small one passes: parts, batches, and running out of room."""

import errno
import json
import shutil
import tracemalloc
from types import SimpleNamespace

import duckdb
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from panelist.flows.cluster import _watcher, can_reach_prefect
from panelist.flows.stages import derived_copy
from panelist.schemas import limits
from panelist.schemas.journal import key_of
from panelist.schemas.study import Study
from panelist.suites import frames
from panelist.suites.gate import run_suite
from panelist.tasks.judge import readings
from panelist.tasks.judge.calls import awaited
from panelist.tasks.judge.gradebook import Gradebook
from panelist.warehouse.queries import memory
from panelist.warehouse.queries.database import workspace
from panelist.warehouse.records.ledger import Ledger
from panelist.warehouse.run_folder import RunFolder
from panelist.warehouse.spool import GroupedSpool
from panelist.warehouse.tables.parquet import read_batches, table_path
from panelist.warehouse.tables.record_tables import REPLIES
from support.command_line import panelist
from support.graded_runs import answered_run, let_model_grade, verdict
from support.publishable import collected_run, rated
from support.studies import benchmark, survey


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Model a scores 1 throughout. Model b declines one item, and otherwise scores -1."""

    def reply(key):
        score = 1 if key.model_id == "a" else None if key.item_id == "s1" else -1
        return rated(score, "Because. " * 100)

    return collected_run(tmp_path_factory.mktemp("home"), survey(), reply, run_id="r")


KEY = ["model_id", "item_id", "framing_id", "session"]
POSITIVE = {"column": "score", "min_value": 0}
USERS_EXPECTATIONS = [
    ("column_values_to_be_between", {**POSITIVE, "mostly": 0.57}, True),
    ("column_values_to_be_between", {**POSITIVE, "mostly": 0.58}, False),
    ("column_values_to_not_be_null", {"column": "score", "mostly": 0.875}, True),
    ("column_values_to_not_be_null", {"column": "score", "mostly": 0.88}, False),
    ("column_values_to_match_regex", {"column": "score", "regex": r"1\.0"}, True),
    ("compound_columns_to_be_unique", {"column_list": KEY}, True),
    ("compound_columns_to_be_unique", {"column_list": KEY[1:]}, False),
    ("column_values_to_be_decreasing", {"column": "score"}, True),
    ("column_mean_to_be_between", {**POSITIVE, "max_value": 0.2}, True),
    ("table_row_count_to_equal", {"value": 24}, True),
]


def test_a_users_suite_means_the_same_in_parts(run, monkeypatch):
    listed = [{"type": f"expect_{kind}", "kwargs": given} for kind, given, _ in USERS_EXPECTATIONS]
    checked = RunFolder(run.path)
    checks = [{"view": "samples", "suite": {"expectations": listed}}]
    checked.study = Study.model_validate(survey(checks=checks))
    monkeypatch.setattr(frames, "PART_ROWS", 7)
    found = [check for check in run_suite(checked, "aggregate") if "." in check.name]
    assert [check.passed for check in found] == [passed for *_, passed in USERS_EXPECTATIONS]
    assert "It fails for 9 of 24, such as b / s2 / plain / 1;" in found[1].detail
    assert "It fails for 24 of 24" in found[6].detail


def test_parts_are_small_and_keep_equal_rows_together(run, monkeypatch):
    monkeypatch.setattr(frames, "PART_ROWS", 5)
    with frames.querying(run) as query:
        assert [len(part) for part in query.parts("from samples").frames()] == [5, 5, 5, 5, 4]
        assert [len(part) for part in query.parts("from grades").frames()] == [0]
        parts = list(query.parts_by(KEY[1:], "from samples").frames())
    assert (len(parts) > 1, sum(map(len, parts))) == (True, 24)
    assert all(set(part.groupby(KEY[1:]).size()) == {2} for part in parts)


def test_long_rows_are_written_and_read_a_few_at_a_time(run, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "BATCH_BYTES", 3000)
    copy = derived_copy(run, tmp_path)
    assert pq.ParquetFile(table_path(copy, REPLIES)).num_row_groups == 12
    assert max(map(len, read_batches(copy, REPLIES))) <= 2
    for name in ("samples.parquet", "axis_scores.parquet"):
        assert pq.read_table(copy.tables_dir / name) == pq.read_table(run.tables_dir / name)


def test_a_query_that_cannot_spill_gets_more_memory_while_there_is_any(monkeypatch):
    def work():
        with workspace() as connection:
            return connection.sql("select len(list(range)) from range(3_000_000)").fetchall()

    monkeypatch.setattr(memory, "_FIRST_MEGABYTES", 8)
    with pytest.raises(duckdb.OutOfMemoryException):
        work()
    assert memory.with_enough_memory(work) == [(3_000_000,)]
    monkeypatch.setattr(memory, "_most_megabytes", lambda: 12)
    with pytest.raises(MemoryError):
        memory.with_enough_memory(work)


def test_each_verdict_is_read_once_and_a_new_one_is_seen(tmp_path, monkeypatch):
    read, read_verdict = [], readings.read_verdict
    monkeypatch.setattr(readings, "read_verdict", lambda *a: read.append(1) or read_verdict(*a))

    def grade(run):
        let_model_grade(run, "first", verdict("One.", accuracy="meets", scope="meets"))

    run = collected_run(tmp_path, benchmark(), lambda key: "Yes.", grade)
    read.clear()
    assert (awaited(run), read) == ({"second": 8}, [])
    let_model_grade(run, "second", verdict("Two.", accuracy="meets", scope="meets"))
    assert (awaited(run), awaited(run), len(read)) == ({}, {}, 8)


def test_grades_wait_on_the_disk(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "BATCH_BYTES", 1000)
    reason, graded = "Long. " * 20_000, answered_run(tmp_path)
    for grader in ("first", "second"):
        let_model_grade(graded, grader, verdict(reason, accuracy="meets", scope="meets"))
    run = RunFolder(graded.path)
    tracemalloc.start()
    book = Gradebook.read(run)
    lengths = [len(sheet.views("scope")[1]["reason"]) for sheet in book.sheets.values()]
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert lengths == [len(reason)] * 8
    assert held < 4 * len(reason)  # of 32 reasons


@given(st.lists(st.tuples(st.integers(0, 3), st.text() | st.none() | st.lists(st.integers(0, 9)))))
def test_a_spool_gives_each_group_back_in_its_order(added):
    spool = GroupedSpool(4)
    for group, value in added:
        spool.add(group, value)
        assert spool[group][-1] == value
    assert [spool[n] for n in range(4)] == [[v for g, v in added if g == n] for n in range(4)]


def test_unfinished_conversations_come_back_whole_from_the_disk(run, monkeypatch):
    monkeypatch.setattr("panelist.warehouse.records.ledger._MOST_CONVERSATIONS_HELD", 2)
    monkeypatch.setattr(limits, "BATCH_BYTES", 100)
    ledger = Ledger(run)
    records = [one | {"continues": True, "response": "é\ud800"} for one in run.journal("panel*")]
    assert list(map(ledger.note, records)) == [None] * 24
    assert [ledger.turns_so_far(key_of(one)) for one in records] == [[one] for one in records]


def no_room_to_spill():
    with workspace() as connection:
        connection.execute("set memory_limit = '16MB'; set max_temp_directory_size = '1KB'")
        connection.execute("create table t as select hash(range) from range(9_000_000)")


def no_memory():
    bytearray(1 << 60)


def in_a_task_group():
    raise ExceptionGroup("calls", [OSError(errno.ENOSPC, "No space left on device")])


@pytest.mark.parametrize(
    ("command", "fault", "said"),
    [
        ("rebuild", no_memory, "Memory ran out"),
        ("rebuild", in_a_task_group, "Free some disk space"),
        ("publish", no_room_to_spill, "TMPDIR"),
    ],
)
def test_a_lack_of_memory_or_disk_exits_3(run, tmp_path, monkeypatch, command, fault, said):
    home = tmp_path / "home"
    shutil.copytree(run.path.parents[1], home)
    monkeypatch.setattr("panelist.tasks.aggregate.stage.materialise", lambda *_: fault())
    words = ["r", tmp_path / "site"] if command == "publish" else []
    outcome = panelist(command, *words, "--home", home)
    assert (outcome.code, said in outcome.err, "lost" in outcome.err) == (3, True, True)
    assert json.loads((home / "runs/r/run.json").read_text())["state"] != "failed"


def test_workers_on_other_hosts_do_without_a_prefect_server_on_loopback():
    near, far = "tcp://127.0.0.1:4000", "tcp://10.0.0.2:4000"
    assert can_reach_prefect([near], "http://127.0.0.1:4200/api")
    assert can_reach_prefect([near, far], "http://10.0.0.1:4200/api")
    assert not can_reach_prefect([near, far], "http://localhost:4200/api")


def test_a_cluster_without_workers_is_given_up(monkeypatch):
    now, workers = [0], {"one": 1}
    monkeypatch.setattr("panelist.flows.cluster.time", SimpleNamespace(monotonic=lambda: now[0]))
    has_workers = _watcher(SimpleNamespace(scheduler=True, nthreads=lambda: workers))
    now[0] = 100
    assert has_workers()
    workers.clear()
    now[0] = 110
    assert has_workers()
    now[0] = 120
    assert not has_workers()
