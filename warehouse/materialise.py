"""Computes one run's views and stores them as its tables."""

import errno
import re
from functools import partial

import duckdb
from duckdb import DuckDBPyConnection

from .catalog import TABLES, VIEWS, View, scopes_of
from .database import Binder, literal, unchecked_view, workspace
from .declaration import Table
from .files import replacing
from .memory import memory_setting, with_enough_memory
from .parquet import table_path, write_table
from .run_folder import RunFolder

# A group of rows is held in memory until it is written, and replies can be long.
_ROWS_PER_GROUP = 8192
_ROWS_PER_PART = 750_000
_UNSORTED = {"samples": "session", "turns": "session, turn"}


def materialise(run: RunFolder) -> None:
    """Needs the record tables, the protocol tables and `runs`."""
    scopes = scopes_of(run.study)
    needed = _steps_for(scopes)
    with workspace() as connection:
        binder = Binder(connection, run)
        for view in VIEWS:
            if view.table is None:
                if view.name in needed:
                    with_enough_memory(partial(_define, binder.ready_for(view.sql), run, view))
                continue
            if view.scope in scopes:
                with_enough_memory(
                    partial(_store, binder.ready_for(view.sql), run, view.table, view.sql)
                )
            else:
                write_table(run, view.table, [])
            binder.forget(view.table)


def put_in_design_order(run: RunFolder) -> None:
    """Sorts the views that are stored in no order, because sorting all replies is slow."""
    with workspace() as connection:
        binder = Binder(connection, run)
        for name, last_keys in _UNSORTED.items():
            sql = f"""select {name}.* from {name}
                left join models using (model_id)
                left join items using (item_id)
                left join framings using (framing_id)
                order by models.ordinal, items.ordinal, framings.ordinal, {last_keys}"""
            with_enough_memory(partial(_store, binder.ready_for(sql), run, TABLES[name], sql))


def _define(connection: DuckDBPyConnection, run: RunFolder, step: View) -> None:
    """A step that would hold too many rows at once is made in parts, which its SQL picks out."""
    parts = _IN_PARTS[step.name](connection, run) if step.name in _IN_PARTS else 1
    connection.execute(f"{memory_setting()}; set variable parts = 1; set variable part = 0")
    if parts == 1:
        connection.execute(unchecked_view(step.name, step.sql))
        return
    connection.execute(f"set variable parts = {parts}")
    connection.execute(f"create or replace table {step.name} as {step.sql}")
    for part in range(1, parts):
        connection.execute(f"set variable part = {part}; insert into {step.name} {step.sql}")
    connection.execute("set variable parts = 1; set variable part = 0")


def _parts_of_samples(_: DuckDBPyConnection, run: RunFolder) -> int:
    return min(run.study.planned_samples // _ROWS_PER_PART + 1, len(run.study.items))


def _parts_of_pairs(connection: DuckDBPyConnection, run: RunFolder) -> int:
    """There is a row for each item and each pair of models, or of one model's levels."""
    models, conditions = len(run.study.models), len(run.study.design.conditions)
    query = "select count(distinct (factor, first_no, second_no)) from _condition_pairs"
    [(pairs,)] = connection.execute(query).fetchall()
    rows = len(run.study.items) * (models * (models - 1) // 2 + (models + 1) * int(pairs))
    return min(rows // _ROWS_PER_PART + 1, max(models, conditions))


_IN_PARTS = {
    "_cell_counts": _parts_of_samples,
    "_option_shares": _parts_of_samples,
    "_differences": _parts_of_pairs,
}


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
