"""Computes one run's views and stores them as its tables."""

import errno
import re
from functools import partial

import duckdb
from duckdb import DuckDBPyConnection

from .catalog import VIEWS, scopes_of
from .database import Binder, literal, workspace
from .declaration import Table
from .files import replacing
from .memory import memory_setting, with_enough_memory
from .parquet import table_path, write_table
from .run_folder import RunFolder

# A group of rows is held in memory until it is written, and replies can be long.
_ROWS_PER_GROUP = 8192


def materialise(run: RunFolder) -> None:
    """Needs the record tables, the protocol tables and `runs`."""
    scopes = scopes_of(run.study)
    needed = _steps_for(scopes)
    with workspace() as connection:
        binder = Binder(connection, run)
        for view in VIEWS:
            if view.table is None:
                if view.name in needed:
                    binder.ready_for(view.sql).execute(f"create view {view.name} as {view.sql}")
                continue
            if view.scope in scopes:
                with_enough_memory(
                    partial(_store, binder.ready_for(view.sql), run, view.table, view.sql)
                )
            else:
                write_table(run, view.table, [])
            binder.forget(view.table)


def _steps_for(scopes: set[str]) -> set[str]:
    """Every word of the queries that will run, among them the names of the steps that they use."""
    words: set[str] = set()
    for view in reversed(VIEWS):
        if (view.scope in scopes) if view.table else (view.name in words):
            words.update(re.findall(r"\w+", view.sql))
    return words


def _store(connection: DuckDBPyConnection, run: RunFolder, table: Table, sql: str) -> None:
    columns = ", ".join(f'"{c.name}"::{c.type} as "{c.name}"' for c in table.columns[1:])
    query = f"select {literal(run.record.run_id)} as run_id, {columns} from ({sql}\n)"
    options = f"format parquet, compression zstd, row_group_size {_ROWS_PER_GROUP}"
    with replacing(table_path(run, table)) as draft:
        try:
            connection.execute(memory_setting())
            connection.execute(f"copy ({query}) to {literal(draft.absolute())} ({options})")
        except duckdb.IOException as error:
            # Callers handle a full disk in the same way whichever library met it.
            raise OSError(errno.EIO, str(error)) from error
