"""Computes one run's views and stores them as its tables."""

import errno

import duckdb
from duckdb import DuckDBPyConnection

from .catalog import ATTEMPTS, VIEWS, scopes_of
from .database import bind, literal, workspace
from .declaration import Table
from .files import replacing
from .parquet import table_path, write_table
from .protocol_tables import PROTOCOL_TABLES, RUNS
from .record_tables import RECORD_TABLES
from .run_folder import RunFolder

# A group of rows is held in memory until it is written, and replies can be long.
_ROWS_PER_GROUP = 8192


def materialise(run: RunFolder) -> None:
    """Needs the record tables, the protocol tables and `runs`."""
    scopes = scopes_of(run.study)
    with workspace() as connection:
        bind(connection, run, (RUNS, ATTEMPTS, *PROTOCOL_TABLES, *RECORD_TABLES))
        for view in VIEWS:
            if view.table is None:
                connection.execute(f"create view {view.name} as {view.sql}")
                continue
            if view.scope in scopes:
                _store(connection, run, view.table, view.sql)
            else:
                write_table(run, view.table, [])
            bind(connection, run, [view.table])


def _store(connection: DuckDBPyConnection, run: RunFolder, table: Table, sql: str) -> None:
    columns = ", ".join(f'"{c.name}"::{c.type} as "{c.name}"' for c in table.columns[1:])
    query = f"select {literal(run.record.run_id)} as run_id, {columns} from ({sql}\n)"
    options = f"format parquet, compression zstd, row_group_size {_ROWS_PER_GROUP}"
    with replacing(table_path(run, table)) as draft:
        try:
            connection.execute(f"copy ({query}) to {literal(draft.absolute())} ({options})")
        except duckdb.IOException as error:
            # Callers handle a full disk in the same way whichever library met it.
            raise OSError(errno.EIO, str(error)) from error
