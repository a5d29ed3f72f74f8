"""A released home opens, rebuilds, resumes and publishes with its own rows, dates included.

The archives are never remade: a failure here means that users' stored runs would change.
"""

import contextlib
import shutil
from pathlib import Path
from types import SimpleNamespace

import duckdb
import pytest

from panelist.schemas.samples import SampleKey
from panelist.warehouse.tables.catalog import TABLES
from support.command_line import panelist
from support.provider import Provider
from support.publishable import table_of
from support.release_data import columns_of, interface, key_paths, rows_of, simulated

pytestmark = pytest.mark.slow

HOME = "panelist-data"
UNFINISHED = ("budget", "people")
# Which statuses and kinds these count is data, and a new run is read by the newest method.
COUNTS = (".samples.", ".redactions.")


def assert_same_rows(found, wanted):
    """Checks may be added and reworded, but one that passed must still pass."""
    for view in wanted.keys() - {"checks"}:
        assert found[view] == wanted[view], view
    results, before = ({tuple(row[:3]): row[3:5] for row in r["checks"]} for r in (found, wanted))
    assert before.keys() <= results.keys()
    assert [key for key, result in before.items() if result[1] and results[key] != result] == []


def finished_runs(expected):
    return tuple({row[0] for row in expected["rows"]["runs"]} - set(UNFINISHED))


def rows_of_runs(expected, runs):
    return {view: [r for r in rows if r[0] in runs] for view, rows in expected["rows"].items()}


def drop_tables(home, runs):
    for run in runs:
        shutil.rmtree(home / "runs" / run / "tables")
        shutil.rmtree(home / "runs" / run / "staging")


def place_of(row):
    return SampleKey.of(row), row.get("turn")


def without_new_times(rows, expected):
    """Times that the archive does not hold are those of a resume, and depend on the clock."""
    masked = {}
    for view, columns in expected["columns"].items():
        times = [at for at, kind in enumerate(columns.values()) if kind.startswith("TIMESTAMP")]
        stored = {None, *(row[at] for row in expected["rows"][view] for at in times)}
        masked[view] = [
            [
                "new" if at in times and value not in stored else value
                for at, value in enumerate(row)
            ]
            for row in rows[view]
        ]
        masked[view].sort(key=repr)
    return masked


@pytest.fixture
def copy(archive, tmp_path):
    return shutil.copytree(archive / HOME, tmp_path / HOME)


@pytest.fixture(scope="module")
def replayed(archive, expected, tmp_path_factory, prefect):
    """The release's own commands, typed again on a copy of its home."""
    folder = shutil.copytree(archive, tmp_path_factory.mktemp("replayed") / "copy")
    provider, done = Provider(simulated), SimpleNamespace(folder=folder, printed={})
    for path in (*folder.glob("*.yaml"), *folder.glob(f"{HOME}/runs/*/study.json")):
        path.write_text(path.read_text().replace(expected["address"], provider.address))
    commands = [words for words, _, _ in expected["commands"]]
    starting = [words for words in commands if words[0] in ("run", "import")]

    def enter(words, *more):
        done.printed[tuple(words)] = panelist(*words, *more, "--json")

    with contextlib.chdir(folder), contextlib.closing(provider):
        for words in (words for words in commands if words not in starting):
            if words == ["rebuild"]:
                done.resumed = rows_of(HOME, expected["columns"], f"run_id in {UNFINISHED}")
                done.calls = len(provider.hits)
                drop_tables(Path(HOME), finished_runs(expected))
            enter(words)
        done.rebuilt = rows_of(HOME, expected["columns"], f"run_id in {UNFINISHED}")
        for words in (starting[0], starting[-1]):
            enter(words, "--run-id", f"new-{words[0]}")
    return done


def test_a_home_opens_with_its_rows_and_types(copy, expected):
    assert_same_rows(rows_of(copy, expected["columns"]), expected["rows"])
    found = columns_of(copy)
    for view, columns in expected["columns"].items():
        assert columns.items() <= found[view].items(), view


def test_every_view_of_today_can_be_read_in_it(copy, expected):
    whole_rows = " union all ".join(f"(select v::varchar from {view} v limit 1)" for view in TABLES)
    outcome = panelist("sql", whole_rows, "--home", copy)
    assert outcome.code == 0, outcome.err


def test_unfinished_runs_are_rebuilt_from_their_journals(copy, expected):
    for run in finished_runs(expected):
        shutil.rmtree(copy / "runs" / run)
    drop_tables(copy, UNFINISHED)
    wanted = rows_of_runs(expected, UNFINISHED)
    outcome = panelist("rebuild", "--home", copy, "--json")
    assert outcome.code == 0, outcome.err
    assert {run["rebuilt"] for run in outcome.json["runs"]} == {True}
    assert_same_rows(rows_of(copy, expected["columns"]), wanted)
    with duckdb.connect(copy / "warehouse.duckdb", read_only=True) as analyst:
        assert len(analyst.sql("from samples").fetchall()) == len(wanted["samples"])


@pytest.mark.parametrize("moment", ["resumed", "rebuilt"])
def test_unfinished_runs_end_as_they_did_in_their_release(replayed, expected, moment):
    found, wanted = getattr(replayed, moment), expected["finished_rows"]
    assert_same_rows(without_new_times(found, expected), without_new_times(wanted, expected))


def test_no_reply_is_bought_twice(replayed, expected):
    before = sum(row[0] in UNFINISHED for row in expected["rows"]["attempts"])
    assert replayed.calls == len(expected["finished_rows"]["attempts"]) - before > 0


def test_finished_runs_are_rebuilt_from_their_journals_beside_new_ones(replayed, expected):
    finished = finished_runs(expected)
    wanted = rows_of_runs(expected, finished)
    found = rows_of(replayed.folder / HOME, expected["columns"], f"run_id in {finished}")
    assert_same_rows(found, wanted)


def test_runs_are_published_again_with_the_same_tables(replayed, archive, expected):
    for name in expected["digests"]:
        old, new = (folder / "bundles" / name for folder in (archive, replayed.folder))
        outcome = panelist("verify", new, "--strict", "--json", "--no-limits")
        assert outcome.code == 0, outcome.err
        assert outcome.json["digest"] != expected["digests"][name]
        assert (new / "protocol.json").read_bytes() == (old / "protocol.json").read_bytes()
        for table in {path.stem for path in old.glob("data/*")} - {"checks"}:
            found, wanted = table_of(new, table), table_of(old, table)
            if table in ("samples", "turns"):
                found, wanted = (sorted(rows, key=place_of) for rows in (found, wanted))
            for row, before in zip(found, wanted, strict=True):
                for column, value in before.items():
                    same = pytest.approx(value, abs=1e-9) if isinstance(value, float) else value
                    assert row[column] == same, (name, table, column)


def test_commands_keep_their_exit_codes_and_json_keys(replayed, expected):
    recorded = {tuple(words): (code, keys) for words, code, keys in expected["commands"]}
    assert {words[0] for words in replayed.printed} == {words[0] for words in recorded}
    for words, outcome in replayed.printed.items():
        code, keys = recorded[words]
        assert outcome.code == code, (words, outcome.err)
        lost = set(keys) - key_paths(outcome.json)
        assert [key for key in lost if not key.startswith(COUNTS)] == [], words


def test_the_interface_has_lost_nothing(expected):
    # The docs always gave the study by position, and never showed this parameter's name.
    released = {line.replace(" 0 path", " 0 study") for line in expected["interface"]}
    assert sorted(released - interface()) == []
