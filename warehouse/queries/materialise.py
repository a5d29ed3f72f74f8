"""Computes one run's views and stores them as its tables."""

import errno
from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import partial
from graphlib import TopologicalSorter

import duckdb
from duckdb import DuckDBPyConnection

from ..files import replacing
from ..run_folder import RunFolder
from ..tables.catalog import TABLES, VIEWS, View, scopes_of, with_inputs
from ..tables.declaration import Table
from ..tables.parquet import table_path, write_table
from .database import bind, connect_run, hide_progress, lazy_view, literal, run_tables, workspace
from .memory import memory_setting, with_enough_memory

# A group of rows is held in memory until it is written, and replies can be long.
_ROWS_PER_GROUP = 8192
_ROWS_PER_PART = 750_000
# About how many outcomes a sample has.
_OUTCOMES = 10
# Relations are bound under this prefix, so that a query can name only its declared inputs.
_HIDDEN = "input_"
_WHOLE = "set variable parts = 1; set variable part = 0"
# Most of a small run's time goes on planning queries, which DuckDB does on one core for each.
_THREADS = 2
_UNSORTED = {"samples": "session", "turns": "session, turn"}


def materialise(run: RunFolder, only: Iterable[str] | None = None) -> None:
    """Stores all views, or `only` those named and their inputs. The other tables must exist."""
    scopes = scopes_of(run.study)
    names = [view.name for view in VIEWS if view.table] if only is None else only
    views = {view.name: view for view in with_inputs(names, scopes)}
    for view in list(views.values()):
        if view.table and view.scope not in scopes:
            write_table(run, view.table, [])
            del views[view.name]
    order = TopologicalSorter({name: views.keys() & view.inputs for name, view in views.items()})
    order.prepare()
    unbound, running = run_tables(), set[Future[str]]()
    with workspace() as connection, ThreadPoolExecutor(_THREADS) as threads:
        while order.is_active():
            for view in (views[name] for name in sorted(order.get_ready())):
                inputs = [unbound.pop(name) for name in view.inputs if name in unbound]
                bind(connection, run, inputs, _HIDDEN)
                if _is_small(run):
                    running.add(threads.submit(_build_apart, connection.cursor(), run, view))
                else:
                    order.done(_build(connection, run, view))
            done, running = wait(running, return_when=FIRST_COMPLETED)
            order.done(*(future.result() for future in done))


def _build(connection: DuckDBPyConnection, run: RunFolder, view: View) -> str:
    """Stores a view or defines a step, and returns its name."""
    if view.table:
        with_enough_memory(partial(_store, connection, run, view.table, _query_of(view)))
    else:
        with_enough_memory(partial(_define_step, connection, run, view))
    return view.name


def _build_apart(cursor: DuckDBPyConnection, run: RunFolder, view: View) -> str:
    with cursor:
        hide_progress(cursor)
        return _build(cursor.execute(_WHOLE), run, view)


def _is_small(run: RunFolder) -> bool:
    study = run.study
    pairs_per_sample = len(study.models) + len(study.design.conditions)
    return study.planned_samples * pairs_per_sample < _ROWS_PER_PART


def put_in_design_order(run: RunFolder) -> None:
    """Sorts the views that are stored unsorted, because sorting all replies is slow."""
    with connect_run(run, *_UNSORTED, "models", "items", "framings") as connection:
        for name, last_keys in _UNSORTED.items():
            sql = f"""select {name}.* from {name}
                left join models using (model_id)
                left join items using (item_id)
                left join framings using (framing_id)
                order by models.ordinal, items.ordinal, framings.ordinal, {last_keys}"""
            with_enough_memory(partial(_store, connection, run, TABLES[name], sql))


def _query_of(view: View) -> str:
    """Returns the view's query, with each declared input as a common table expression."""
    inputs = ", ".join(f"{name} as not materialized (from {_HIDDEN}{name})" for name in view.inputs)
    return f"with {inputs} from ({view.sql}\n)" if inputs else view.sql


def _define_step(connection: DuckDBPyConnection, run: RunFolder, step: View) -> None:
    """Makes a step available to later views.

    In a small run it is a table, since planning its query at each use takes longer than running it.
    In a large run it is a view, or a table filled in parts, which its SQL selects by two variables.
    """
    name, sql = _HIDDEN + step.name, _query_of(step)
    parts = _IN_PARTS[step.name](connection, run) if step.name in _IN_PARTS else 1
    connection.execute(f"{memory_setting()}; set variable parts = {parts}; set variable part = 0")
    if parts == 1 and not _is_small(run):
        connection.execute(lazy_view(name, sql))
        return
    connection.execute(f"create or replace table {name} as {sql}")
    for part in range(1, parts):
        connection.execute(f"set variable part = {part}; insert into {name} {sql}")
    connection.execute(_WHOLE)


def _parts_of_samples(_: DuckDBPyConnection, run: RunFolder) -> int:
    return min(run.study.planned_samples // _ROWS_PER_PART + 1, len(run.study.items))


def _parts_of_pairs(connection: DuckDBPyConnection, run: RunFolder) -> int:
    """There is a row for each item and each pair of models, or of one model's levels."""
    models, conditions = len(run.study.models), len(run.study.design.conditions)
    query = f"select count(distinct (factor, first_no, second_no)) from {_HIDDEN}_condition_pairs"
    [(pairs,)] = connection.execute(query).fetchall()
    rows = len(run.study.items) * (models * (models - 1) // 2 + (models + 1) * int(pairs))
    return min(rows // _ROWS_PER_PART + 1, max(models, conditions))


def _parts_of_models(_: DuckDBPyConnection, run: RunFolder) -> int:
    """A sample has a row for each outcome. A small run's inputs are whole tables, with no parts."""
    parts = run.study.planned_samples * _OUTCOMES // _ROWS_PER_PART + 1
    return 1 if _is_small(run) else min(parts, len(run.study.models))


_IN_PARTS = {
    "_item_flips": _parts_of_samples,
    "_item_outcomes": _parts_of_models,
    "_level_totals": _parts_of_models,
    "_effect_estimates": _parts_of_models,
    "_cell_counts": _parts_of_samples,
    "_option_shares": _parts_of_samples,
    "_differences": _parts_of_pairs,
}


def _store(connection: DuckDBPyConnection, run: RunFolder, table: Table, sql: str) -> None:
    columns = ", ".join(f'"{c.name}"::{c.type} as "{c.name}"' for c in table.columns[1:])
    query = f"select {literal(run.record.run_id)} as run_id, {columns} from ({sql}\n)"
    options = f"format parquet, compression zstd, row_group_size {_ROWS_PER_GROUP}"
    with replacing(table_path(run, table)) as draft:
        try:
            connection.execute(memory_setting())
            connection.execute(f"copy ({query}) to {literal(draft.absolute())} ({options})")
        except duckdb.IOException as error:
            # Callers handle a full disk in the same way whichever library ran into it.
            raise OSError(errno.EIO, str(error)) from error
