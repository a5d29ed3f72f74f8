"""DuckDB connections to one run or to a whole home."""

import re
import secrets
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from ..home import Home
from ..run_folder import RunFolder
from ..tables.catalog import MACROS, STAGED_TABLES, TABLES, files_of
from ..tables.declaration import Table
from .memory import memory_setting
from .pool import DatabasePool

_WORKSPACES = DatabasePool(lambda: in_memory().execute(MACROS))


def connect(home: Home) -> DuckDBPyConnection:
    """Opens views over every run. They read the Parquet files, so no lock is needed."""
    return in_memory().execute(";".join(home_views(home)))


@contextmanager
def connect_run(run: RunFolder, *names: str) -> Iterator[DuckDBPyConnection]:
    """Opens the named tables of one run, or all of them. A table not yet written is empty."""
    tables = run_tables()
    with workspace() as connection:
        bind(connection, run, [tables[name] for name in names or tables])
        yield connection


class Binder:
    """Binds each of a run's tables when a query first mentions it, as binding all is slow."""

    def __init__(self, connection: DuckDBPyConnection, run: RunFolder) -> None:
        self._connection, self._run, self._unbound = connection, run, run_tables()

    def ready_for(self, sql: str) -> DuckDBPyConnection:
        if named := self._unbound.keys() & re.findall(r"\w+", sql.lower()):
            bind(self._connection, self._run, map(self._unbound.pop, named))
        return self._connection


@contextmanager
def workspace() -> Iterator[DuckDBPyConnection]:
    """Yields a database with only our macros. It uses one thread, so that sums are repeatable."""
    with _WORKSPACES.connection() as connection:
        hide_progress(connection)
        connection.execute(f"set threads = 1; {memory_setting()}")
        yield connection


def open_workspaces() -> None:
    """Fills the pool of workspaces before it is first used."""
    _WORKSPACES.fill()


def bind(
    connection: DuckDBPyConnection, run: RunFolder, tables: Iterable[Table], prefix: str = ""
) -> None:
    views = []
    for table in tables:
        paths = [run.path.absolute() / name for name in files_of(table)]
        rows = _rows_in(table, list(filter(Path.is_file, paths)))
        views.append(lazy_view(prefix + table.name, rows))
    connection.execute(";".join(views))


def lazy_view(name: str, query: str) -> str:
    """Returns SQL for a view whose query is not planned until it is used."""
    return f"create or replace view {name} with (defer_binding) as {query}"


def literal(text: str | Path) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def run_tables() -> dict[str, Table]:
    """Returns every table that a query on one run can read, by name."""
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
    connection.execute("set global TimeZone = 'UTC'")
    hide_progress(connection)
    return connection


def hide_progress(connection: DuckDBPyConnection) -> None:
    # In a notebook without ipywidgets, DuckDB shows no bar and refuses to change the setting.
    with suppress(duckdb.InvalidInputException):
        connection.execute("set enable_progress_bar = false")


def home_views(home: Home) -> list[str]:
    views = []
    for table in TABLES.values():
        present = [name for name in files_of(table) if any(home.runs_dir.glob(f"*/{name}"))]
        rows = _rows(table, [f"{_unglobbed(home.runs_dir)}/*/{name}" for name in present])
        views.append(f"create or replace view {table.name} as {rows}")
    return views


def _rows_in(table: Table, paths: list[Path]) -> str:
    """Returns a query for a run's files. Where it can, it uses a form that is quicker to plan."""
    import pyarrow.parquet as pq  # `panelist sql` starts sooner without it

    from ..tables.parquet import arrow_schema

    with suppress(OSError, ValueError):  # DuckDB reports a damaged file when it is read
        files = {path: pq.read_metadata(path) for path in paths}
        paths = [path for path in paths if files[path].num_rows]
        declared = arrow_schema(table)
        stored = [files[path].schema.to_arrow_schema() for path in paths]
        if [(one.names, one.types) for one in stored] == [(declared.names, declared.types)]:
            return f"from read_parquet({literal(_unglobbed(paths[0]))}, hive_partitioning = false)"
    return _rows(table, list(map(_unglobbed, paths)))


def _rows(table: Table, patterns: list[str]) -> str:
    """Returns a query for the files' rows. A column that an older file lacks is null."""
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
