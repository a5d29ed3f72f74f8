"""DuckDB connections to one run or to a whole home, and the home's `warehouse.duckdb`."""

import hashlib
import json
import re
import secrets
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from .catalog import MACROS, STAGED_TABLES, TABLES, files_of
from .declaration import Table
from .files import replacing, write_durably
from .home import Home
from .memory import memory_setting
from .run_folder import RunFolder
from .spare_database import SpareDatabases
from .upgrades import upgrade

# Such a query, or one of several statements, may need a view that it does not name.
# One that reads a pipe cannot be tried first.
_USES_CATALOG = re.compile(
    r";|/dev/|\b(show|describe|pragma\w*|information_schema"
    r"|(duckdb|sqlite|pg)_\w+|query\w*|json_\w*sql)\b",
    re.IGNORECASE,
)
_WORKSPACES = SpareDatabases(lambda: _in_memory().execute(MACROS))


def connect(home: Home, only_for: str | None = None) -> DuckDBPyConnection:
    """Views over every run. It reads the Parquet files, so it neither holds nor needs a lock.

    `only_for` is a query, and spares the time of binding the views that it does not need.
    """
    connection = _in_memory()
    if only_for is not None and not _USES_CATALOG.search(only_for):
        named = TABLES.keys() & re.findall(r"\w+", only_for.lower())
        connection.execute(";".join(_home_views(home, named)))
        with suppress(duckdb.Error):  # an error's hint needs the other views' names
            connection.execute(f"describe {only_for}")
            return connection
    connection.execute(";".join(_home_views(home)))
    return connection


@contextmanager
def connect_run(run: RunFolder, *names: str) -> Iterator[DuckDBPyConnection]:
    """Views over the named tables of one run, or over all. A table not yet written is empty."""
    tables = _tables_of_a_run()
    with workspace() as connection:
        bind(connection, run, map(tables.__getitem__, names or tables))
        yield connection


class Binder:
    """Binds a run's tables as queries come to name them. Binding all takes longer than most do."""

    def __init__(self, connection: DuckDBPyConnection, run: RunFolder) -> None:
        self._connection, self._run, self._unbound = connection, run, _tables_of_a_run()

    def ready_for(self, sql: str) -> DuckDBPyConnection:
        if named := self._unbound.keys() & re.findall(r"\w+", sql):
            bind(self._connection, self._run, map(self._unbound.pop, named))
        return self._connection

    def forget(self, table: Table) -> None:
        """For a table that has just been written."""
        self._unbound[table.name] = table


@contextmanager
def workspace() -> Iterator[DuckDBPyConnection]:
    """The statistical macros and no tables. One thread adds up floats in the same order always."""
    with _WORKSPACES.borrowed() as connection:
        connection.execute("set enable_progress_bar = false")
        connection.execute(f"set threads = 1; {memory_setting()}")
        yield connection


def bind(
    connection: DuckDBPyConnection, run: RunFolder, tables: Iterable[Table], prefix: str = ""
) -> None:
    views = []
    for table in tables:
        paths = [run.path.absolute() / name for name in files_of(table)]
        views.append(_view(table, [_unglobbed(path) for path in paths if path.is_file()], prefix))
    connection.execute(";".join(views))


def literal(text: str | Path) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def refresh_warehouse(home: Home) -> None:
    """Replaces an outdated `warehouse.duckdb`. Whoever has the old file open goes on reading it."""
    home.create()
    with home.lock("warehouse"):
        with suppress(OSError):
            if _stamp_path(home).read_bytes() == _stamp(home):
                return
        with replacing(home.warehouse_path) as draft:
            draft.write_bytes(_database_of_views(home))
            if home.warehouse_path.exists() and not _holds_only_our_views(home.warehouse_path):
                _set_aside(home.warehouse_path)
        write_durably(_binding_path(home), _binding(home))
        write_durably(_stamp_path(home), _stamp(home))


def rebind_if_moved(home: Home) -> None:
    """Upgrades the home, and replaces a `warehouse.duckdb` of another folder or other columns.

    The file's views name absolute paths, which a move or a copy leaves pointing elsewhere.
    """
    upgrade(home)
    if not home.exists or not home.warehouse_path.exists():
        return
    with suppress(OSError):
        if _binding_path(home).read_text(encoding="utf-8") == _binding(home):
            return
    # A home on a read-only disk can still be queried through `connect`.
    with suppress(OSError, duckdb.IOException):
        refresh_warehouse(home)


def _tables_of_a_run() -> dict[str, Table]:
    return TABLES | {table.name: table for table in STAGED_TABLES}


def _in_memory() -> DuckDBPyConnection:
    spill = Path(tempfile.gettempdir()) / f"panelist-{secrets.token_hex(8)}"
    connection = duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            # Tables are replaced in place, so a cached copy could be stale.
            "enable_external_file_cache": False,
            "temp_directory": str(spill),
        }
    )
    connection.execute("set global TimeZone = 'UTC'; set enable_progress_bar = false")
    return connection


def _database_of_views(home: Home) -> bytes:
    # Built elsewhere, since DuckDB cannot write to a database with a `?` in its path.
    with tempfile.TemporaryDirectory(prefix="panelist-") as folder:
        path = Path(folder) / "views.duckdb"
        with _in_memory() as connection:
            connection.execute(f"attach {literal(path)}; use views; begin")
            connection.execute(";".join(_home_views(home)))
            for table in TABLES.values():
                connection.execute(f"comment on view {table.name} is {literal(table.row)}")
            connection.execute("commit")
        return path.read_bytes()


def _home_views(home: Home, names: Iterable[str] = TABLES) -> list[str]:
    views = []
    for table in map(TABLES.__getitem__, names):
        present = [name for name in files_of(table) if any(home.runs_dir.glob(f"*/{name}"))]
        views.append(_view(table, [f"{_unglobbed(home.runs_dir)}/*/{name}" for name in present]))
    return views


def _view(table: Table, patterns: list[str], prefix: str = "") -> str:
    """A column that a file lacks, since an earlier release wrote it, is null."""
    if patterns:
        schema = ", ".join(
            f"'{c.name}': {{name: '{c.name}', type: '{c.type}', default_value: null}}"
            for c in table.columns
        )
        files = ", ".join(map(literal, patterns))
        query = (
            f"from read_parquet([{files}], hive_partitioning = false, schema = map {{{schema}}})"
        )
    else:
        columns = ", ".join(f'null::{column.type} as "{column.name}"' for column in table.columns)
        query = f"select {columns} where false"
    return f"create or replace view {prefix}{table.name} as {query}"


def _unglobbed(path: Path) -> str:
    return re.sub(r"[*?\[]", r"[\g<0>]", path.as_posix())


def _holds_only_our_views(path: Path) -> bool:
    """A view of ours that someone has redefined has lost its comment."""
    try:
        with _in_memory() as connection:
            connection.execute(f"attach {literal(path)} as old (type duckdb, read_only)")
            found = connection.execute(
                """select 'table', table_name from duckdb_tables() where database_name = 'old'
                union all select 'macro', function_name from duckdb_functions()
                    where database_name = 'old'
                union all select schema_name, if(comment is null, '', view_name) from duckdb_views()
                    where database_name = 'old'"""
            ).fetchall()
    except duckdb.Error:  # open for writing, or not a database: there is no telling what it holds
        return False
    return all(place == "main" and name in TABLES for place, name in found)


def _set_aside(path: Path) -> None:
    stamp = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
    kept = path.with_name(f"warehouse-kept-{stamp}.duckdb")
    path.rename(kept)
    with suppress(FileNotFoundError):
        Path(f"{path}.wal").rename(f"{kept}.wal")


def _binding_path(home: Home) -> Path:
    return home.path / ".warehouse.json"


def _binding(home: Home) -> str:
    catalog = hashlib.sha256(repr(TABLES).encode()).hexdigest()
    return json.dumps({"bound_to": str(home.path), "catalog": catalog})


def _stamp_path(home: Home) -> Path:
    return home.path / ".warehouse.stamp"


def _stamp(home: Home) -> bytes:
    """It changes with the views that are wanted, and with any write to the file that holds them."""
    wanted = repr((_binding(home), _home_views(home), duckdb.__version__))
    digest = hashlib.sha256(wanted.encode() + _binding_path(home).read_bytes())
    for path in sorted(home.path.glob(f"{home.warehouse_path.name}*")):
        digest.update(repr((path.name, path.stat().st_size, path.stat().st_mtime_ns)).encode())
    return digest.hexdigest().encode()
