"""DuckDB connections to one run or to a whole home."""

import re
import secrets
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from .catalog import MACROS, STAGED_TABLES, TABLES, files_of
from .declaration import Table
from .home import Home
from .memory import memory_setting
from .run_folder import RunFolder
from .spare_database import SpareDatabases

# Such a query, or one of several statements, may need a view that it does not name.
# One that reads a pipe cannot be tried first.
_USES_CATALOG = re.compile(
    r";|/dev/|\b(show|describe|pragma\w*|information_schema"
    r"|(duckdb|sqlite|pg)_\w+|query\w*|json_\w*sql)\b",
    re.IGNORECASE,
)
_WORKSPACES = SpareDatabases(lambda: in_memory().execute(MACROS))


def connect(home: Home, only_for: str | None = None) -> DuckDBPyConnection:
    """Views over every run. It reads the Parquet files, so it neither holds nor needs a lock.

    `only_for` is a query, and spares the time of binding the views that it does not need.
    """
    connection = in_memory()
    if only_for is not None and not _USES_CATALOG.search(only_for):
        named = TABLES.keys() & re.findall(r"\w+", only_for.lower())
        connection.execute(";".join(home_views(home, named)))
        with suppress(duckdb.Error):  # an error's hint needs the other views' names
            connection.execute(f"describe {only_for}")
            return connection
    connection.execute(";".join(home_views(home)))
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


def open_workspaces() -> None:
    """Does the slow part of `workspace` ahead of its first use."""
    _WORKSPACES.fill()


def bind(
    connection: DuckDBPyConnection, run: RunFolder, tables: Iterable[Table], prefix: str = ""
) -> None:
    views = []
    for table in tables:
        paths = [run.path.absolute() / name for name in files_of(table)]
        rows = _rows(table, [_unglobbed(path) for path in paths if path.is_file()])
        views.append(unchecked_view(prefix + table.name, rows))
    connection.execute(";".join(views))


def unchecked_view(name: str, query: str) -> str:
    """A view whose query is first looked at when it is used. Each use plans it again anyway."""
    return f"create or replace view {name} with (defer_binding) as {query}"


def literal(text: str | Path) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def _tables_of_a_run() -> dict[str, Table]:
    return TABLES | {table.name: table for table in STAGED_TABLES}


def in_memory() -> DuckDBPyConnection:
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


def home_views(home: Home, names: Iterable[str] = TABLES) -> list[str]:
    views = []
    for table in map(TABLES.__getitem__, names):
        present = [name for name in files_of(table) if any(home.runs_dir.glob(f"*/{name}"))]
        rows = _rows(table, [f"{_unglobbed(home.runs_dir)}/*/{name}" for name in present])
        views.append(f"create or replace view {table.name} as {rows}")
    return views


def _rows(table: Table, patterns: list[str]) -> str:
    """A query for the files' rows. A column that an earlier release did not write is null."""
    if patterns:
        schema = ", ".join(
            f"'{c.name}': {{name: '{c.name}', type: '{c.type}', default_value: null}}"
            for c in table.columns
        )
        files = ", ".join(map(literal, patterns))
        return f"from read_parquet([{files}], hive_partitioning = false, schema = map {{{schema}}})"
    columns = ", ".join(f'null::{column.type} as "{column.name}"' for column in table.columns)
    return f"select {columns} where false"


def _unglobbed(path: Path) -> str:
    return re.sub(r"[*?\[]", r"[\g<0>]", path.as_posix())
