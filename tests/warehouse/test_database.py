import shutil
import subprocess
import sys
from dataclasses import replace
from datetime import UTC, datetime

import duckdb
import pytest

from panelist.schemas.errors import InputError
from panelist.schemas.versions import HOME_FORMAT
from panelist.tasks.aggregate.stage import aggregate, write_run_tables
from panelist.tasks.publish import exports
from panelist.warehouse import upgrades
from panelist.warehouse.home import Home
from panelist.warehouse.queries.database import connect, connect_run, lazy_view, literal, workspace
from panelist.warehouse.queries.views_file import rebind_if_moved, refresh_warehouse
from panelist.warehouse.tables.catalog import TABLES
from panelist.warehouse.tables.declaration import declare
from panelist.warehouse.tables.parquet import read_rows, write_table
from panelist.warehouse.tables.record_tables import GRADING_ATTEMPTS, PANEL_ATTEMPTS, REPLIES
from support.aggregated import aggregated, picked, row_of, rows_of
from support.studies import benchmark, make_run, survey

HOLD_OPEN = """import duckdb, sys
held = duckdb.connect(sys.argv[1], read_only=sys.argv[2] == "read")
if sys.argv[2] == "write": held.execute("create table notes as select 7 as n")
print("open", flush=True)
sys.stdin.read()"""


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    path = tmp_path_factory.mktemp("home")
    aggregated(path, survey(), lambda key: "declined", run_id="a-silent")
    aggregated(path, survey(), lambda key: 1, run_id="normal")
    aggregated(path, benchmark(), lambda key: "answered", lambda *_: ["meets"] * 2, run_id="quiz")
    refresh_warehouse(Home(path))
    return path


@pytest.fixture
def home(prepared, tmp_path):
    copy = Home(shutil.copytree(prepared, tmp_path / "home"))
    rebind_if_moved(copy)
    return copy


def attached(path, query):
    with duckdb.connect() as analyst:
        analyst.execute(f"attach {literal(path)} as w (read_only); use w")
        return analyst.execute(query).fetchall()


def test_every_view_has_its_declared_columns_with_or_without_runs(home, tmp_path):
    for connection in (connect(home), connect(Home(tmp_path / "none"))):
        for table in TABLES.values():
            found = [row[:2] for row in connection.execute(f"describe {table.name}").fetchall()]
            declared = [(c.name, str(duckdb.sqltype(c.type))) for c in table.columns]
            assert found == declared
            connection.execute(f"from {table.name}").fetchall()
    assert not (tmp_path / "none").exists()


def test_a_later_releases_columns_are_null_and_its_views_empty(home, monkeypatch, tmp_path):
    view = declare("later", "A later view.\n\ntags varchar[]: Tags.\nseen_at timestamptz: When.")
    old = TABLES["samples"].columns
    samples = replace(TABLES["samples"], columns=(*old[:2], *view.columns[1:], *old[2:]))
    monkeypatch.setitem(TABLES, "samples", samples)
    monkeypatch.setitem(TABLES, "later", view)
    run = home.run("normal")
    query = """select count(*), sum(score), count(tags), any_value(typeof(seen_at)),
        (select count(seen_at) from later) from samples where run_id = 'normal'"""
    wanted = [(24, 24, 0, "TIMESTAMP WITH TIME ZONE", 0)]
    assert connect(home).execute(query).fetchall() == wanted
    with connect_run(run) as connection:
        assert connection.execute(query).fetchall() == wanted
    rebind_if_moved(home)
    assert attached(home.warehouse_path, query) == wanted
    assert list(home.path.glob("warehouse-kept*")) == []
    assert list(read_rows(run, samples, ["tags", "score"])) == [{"tags": None, "score": 1}] * 24
    assert list(read_rows(run, samples, ["seen_at"])) == [{"seen_at": None}] * 24
    assert list(read_rows(run, view)) == []
    written = exports.export_tables(run, tmp_path, TABLES.values(), packed=False)
    assert written[samples].rows == 24 and view not in written
    assert (tmp_path / "data/samples.jsonl").read_text().count('"tags":null') == 24

    write_table(home.run("quiz"), samples, [{"tags": ["new"]}])
    tagged = "select run_id, tags from samples where tags is not null"
    assert attached(home.warehouse_path, tagged) == [("quiz", ["new"])]


def test_every_format_has_its_step():
    assert list(upgrades.STEPS) == list(range(2, HOME_FORMAT + 1))


def test_an_upgrade_that_was_cut_short_goes_on_at_its_step(home, monkeypatch):
    taken = []

    def fails_once(_):
        taken.append("second")
        if taken.count("second") == 1:
            raise KeyboardInterrupt

    steps = {HOME_FORMAT + 1: lambda _: taken.append("first"), HOME_FORMAT + 2: fails_once}
    monkeypatch.setattr("panelist.warehouse.home.STEPS", steps)
    monkeypatch.setattr("panelist.warehouse.home.HOME_FORMAT", HOME_FORMAT + 2)
    with pytest.raises(KeyboardInterrupt):
        rebind_if_moved(home)
    rebind_if_moved(home)
    rebind_if_moved(home)
    assert taken == ["first", "second", "second"]


def test_a_run_of_null_scores_reads_beside_a_normal_one(home):
    query = "select run_id, sum(score) from samples group by all order by all"
    wanted = [("a-silent", None), ("normal", 24), ("quiz", None)]
    assert connect(home).execute(query).fetchall() == wanted
    assert attached(home.warehouse_path, query) == wanted


def test_times_are_utc_and_querying_imports_nothing_heavy(home, monkeypatch):
    monkeypatch.setenv("TZ", "Asia/Tokyo")
    script = f"""import sys
from panelist.warehouse.queries.database import connect
from panelist.warehouse.home import Home
from panelist.warehouse.queries.views_file import rebind_if_moved
from panelist.warehouse.queries.views_file import refresh_warehouse
print(connect(Home({str(home.path)!r})).execute("select started_at from runs").fetchone()[0].tzinfo)
print([name for name in ("pandas", "pyarrow", "prefect", "litellm") if name in sys.modules])"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == [
        "UTC",
        "[]",
    ]


@pytest.mark.parametrize("name", ['it\'s "mine" [1] *? {a,b} é', "score=9"])
def test_any_folder_name_can_be_a_home(prepared, tmp_path, name):
    shutil.copytree(prepared, tmp_path / 'it\'s "mine" 1 xx {a,b} é')
    home = Home(tmp_path / name)
    aggregated(home.path, survey(), lambda key: 1)
    refresh_warehouse(home)
    query = "select count(*), max(score) from samples"
    assert connect(home).execute(query).fetchall() == [(24, 1)]
    assert attached(home.warehouse_path, query) == [(24, 1)]
    refresh_warehouse(home)
    assert list(home.path.glob("warehouse-kept*")) == []


@pytest.mark.skipif(sys.platform == "win32", reason="there it separates folders")
def test_a_backslash_in_the_homes_name_is_refused(tmp_path):
    with pytest.raises(InputError, match="backslash"):
        Home(tmp_path / "back\\slash")


def test_a_moved_home_is_bound_again(home, tmp_path):
    moved = Home(home.path.rename(tmp_path / "moved"))
    rebind_if_moved(moved)
    assert attached(moved.warehouse_path, "select count(*) from runs") == [(3,)]
    written = moved.warehouse_path.stat().st_ino
    rebind_if_moved(moved)
    assert moved.warehouse_path.stat().st_ino == written
    assert list(moved.path.glob("warehouse-kept*")) == []


@pytest.mark.parametrize(
    ("made", "query"),
    [
        ("table mine as select 7", "from mine"),
        ("view mine as select 7", "from mine"),
        ("macro mine() as 7", "select mine()"),
        ("or replace view cells as select 7", "from cells"),
    ],
)
def test_someones_own_work_is_set_aside(home, made, query):
    with duckdb.connect(home.warehouse_path) as analyst:
        analyst.execute(f"create {made}")
    refresh_warehouse(home)
    (kept,) = home.path.glob("warehouse-kept-*.duckdb")
    assert attached(kept, query) == [(7,)]
    assert attached(home.warehouse_path, "select count(*) from cells") == [(16,)]


@pytest.mark.parametrize("mode", ["read", "write"])
def test_an_open_warehouse_blocks_nothing(home, mode):
    command = [sys.executable, "-c", HOLD_OPEN, str(home.warehouse_path), mode]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as analyst:
        assert analyst.stdout.readline() == b"open\n"
        write_run_tables(make_run(home.path, survey(), "later"))
        refresh_warehouse(home)
        assert connect(home).execute("select count(*) from runs").fetchall() == [(4,)]
        assert attached(home.warehouse_path, "select count(*) from runs") == [(4,)]
    kept = [attached(path, "from notes") for path in home.path.glob("warehouse-kept-*.duckdb")]
    assert kept == ([[(7,)]] if mode == "write" else [])
    assert attached(home.warehouse_path, "select count(*) from runs") == [(4,)]


def test_a_run_that_stopped_early_is_listed_with_its_checks(tmp_path):
    check = {"stage": "collect", "name": "n", "severity": "error", "passed": False, "detail": "d"}
    run = make_run(tmp_path, survey(), state="failed", checks=[check])
    write_run_tables(run)
    query = "select state, passed, (select count(*) from samples) from runs, checks"
    assert connect(Home(tmp_path)).execute(query).fetchall() == [("failed", False, 0)]


def test_figures_do_not_depend_on_the_order_of_the_journal(tmp_path):
    study = survey(scale={"min": 1, "max": 7})
    run = aggregated(tmp_path, study, lambda key: 1 + sum(map(ord, repr(key))) ** 2 % 7)
    before = {path.name: path.read_bytes() for path in run.tables_dir.iterdir()}
    write_table(run, REPLIES, list(read_rows(run, REPLIES))[::-1])
    aggregate(run)
    differing = [p.name for p in run.tables_dir.iterdir() if p.read_bytes() != before[p.name]]
    assert differing == ["samples.parquet"]


def test_odd_text_and_ids_are_stored_as_typed(tmp_path):
    items = [{"id": name, "text": "x", "axis": "tax", "direction": 1} for name in ("007", "NA")]
    reply = {"status": "malformed", "text": "a\x00b\ud83d'; --"}
    run = aggregated(tmp_path, survey(items=items), lambda key: reply)
    found = rows_of(run, "select distinct item_id, text from samples order by all")
    assert [tuple(row.values()) for row in found] == [
        (name, "a\x00b\ufffd'; --") for name in ("007", "NA")
    ]


def test_costs_leave_out_what_has_no_price_and_say_so(home):
    run = home.run("quiz")
    call = {"model_id": "a", "outcome": "reply", "input_tokens": 5, "started_at": datetime.now(UTC)}
    panel = [{**call, "role": "panel", "cost_usd": cost} for cost in (0.1, 0.2, None)]
    write_table(run, PANEL_ATTEMPTS, [*panel, {**call, "role": "panel", "outcome": "failed"}])
    write_table(run, GRADING_ATTEMPTS, [{**call, "role": "grader", "grader_id": "first"}])
    aggregate(run)
    names = "attempts replies unpriced cost_usd"
    assert picked(row_of(run, "costs", caller_id="a"), names) == [4, 3, 1, 0.3]
    assert picked(row_of(run, "costs", caller_id="first"), names) == [1, 1, 1, None]


def test_nothing_private_reaches_a_table(tmp_path):
    agreed = {"signed_memo": True, "written_consent": True}
    study = benchmark(
        providers={"secret-provider": {"api_base": "http://secret", "api_key_env": "secret"}},
        models=[{"id": "a", "model": "a", "provider": "secret-provider"}],
        redact={"patterns": {"x": "secret"}},
        graders=[
            {"id": "first", "human": True, "identity": {"name": "secret", **agreed}},
            {"id": "second", "human": True, "identity": {"name": "Shown", **agreed, "verified": 1}},
        ],
    )
    run = aggregated(tmp_path, study, lambda key: "answered", stop_reasons=["secret"])
    assert [row["name"] for row in rows_of(run, "graders")] == [None, "Shown", None]
    query = connect(Home(tmp_path)).execute
    assert [name for name in TABLES if "secret" in repr(query(f"from {name}").fetchall())] == []


def test_a_warehouse_is_replaced_only_if_it_or_its_views_have_changed(home):
    def is_replaced():
        before = home.warehouse_path.stat().st_ino
        refresh_warehouse(home)
        return home.warehouse_path.stat().st_ino != before

    refresh_warehouse(home)
    assert not is_replaced()
    for path in home.runs_dir.glob("*/tables/samples.parquet"):
        path.unlink()
    assert is_replaced()
    home.warehouse_path.write_text("Not a database.")
    assert is_replaced()


def test_a_workspace_holds_nothing_of_its_last_use():
    for _ in range(2):
        with workspace() as connection:
            assert connection.execute("show tables").fetchall() == []
            connection.execute("create table t as select 1; create temp table u as select 2")
            connection.execute(lazy_view("v", "from t"))
