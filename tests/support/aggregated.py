"""Runs whose record tables are written directly, so that a test states the SQL's exact input."""

import re
from functools import partial

from panelist.schemas.grading_sample import draw
from panelist.tasks.aggregate.stage import aggregate
from panelist.tasks.classify.stage import classify
from panelist.tasks.judge.tables import write_grading_tables
from panelist.warehouse import state
from panelist.warehouse.queries.database import Binder, workspace
from panelist.warehouse.queries.materialise import materialise
from panelist.warehouse.tables import record_tables as records
from panelist.warehouse.tables.catalog import TABLES, VIEWS
from panelist.warehouse.tables.parquet import table_path, write_table

from .studies import make_run

_partly_built = set()


def aggregated(home, study, reply, grade=None, marks=None, run_id="r1", only=None, **record):
    """`reply(key)` gives a score, a status or a row of `replies`.

    `grade(key, criterion)` gives the two passes' levels and perhaps a ruling, or None;
    `marks(key)` gives the two graders' marks on claim `c1`.
    """
    run = make_run(home, study, run_id, **record)
    rows = {table: [] for table in records.RECORD_TABLES}
    for key in run.study.sample_keys():
        row = _reply_row(run.study, key, reply(key))
        rows[records.REPLIES].append(row)
        for criterion in run.study.criteria if grade and row["gradable"] else ():
            _add_grades(rows, run.study, key, criterion.id, grade(key, criterion.id) or ())
        for grader, made in zip(run.study.graders, marks(key) if marks else (), strict=False):
            mark = {"grader_id": grader.id, "claim_id": "c1", "made": made}
            rows[records.CLAIM_MARKS].append(key._asdict() | mark)
    drawn = draw(run.study, run.record.protocol_hash)
    rows[records.GRADING_SAMPLE] = [key._asdict() for key in drawn]
    for table, table_rows in rows.items():
        write_table(run, table, table_rows)
    build_views(run, only)
    return run


def build_views(run, only=None):
    """Builds all views, or `only` those named. `rows_of` then builds any other that it needs."""
    aggregate(run, only)
    if only is not None:
        _partly_built.add(run.path)
    else:
        state.stamp_tables(run)


def derive_on_demand(run, *needed):
    """Like `derive_tables`, but builds only the `needed` views. `rows_of` builds the rest."""
    classify(run)
    write_grading_tables(run)
    for view in VIEWS:
        if view.table:
            table_path(run, view.table).unlink(missing_ok=True)
    build_views(run, needed)


# Such a run has no views at first. `rows_of` builds those that a test reads, with their inputs.
views_on_demand = partial(aggregated, only=())


def rows_of(run, query):
    """The rows of a query, or of a whole view, as dictionaries."""
    sql = query if " " in query else f"from {query}"
    if run.path in _partly_built:
        named = TABLES.keys() & re.findall(r"\w+", sql)
        materialise(run, [name for name in named if not table_path(run, TABLES[name]).exists()])
    with workspace() as connection:
        cursor = Binder(connection, run).ready_for(sql).execute(sql)
        names = [column[0] for column in cursor.description]
        return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]


def row_of(run, view, **key):
    (row,) = [row for row in rows_of(run, view) if key.items() <= row.items()]
    return row


def picked(row, names):
    return [row[name] for name in names.split()]


def _reply_row(study, key, given):
    if isinstance(given, int):
        given = {"status": "answered", "score": given, "option_id": str(given)}
    elif isinstance(given, str):
        given = {"status": given}
    gradable = study.kind == "benchmark" and given["status"] in ("answered", "declined")
    return {**key._asdict(), "gradable": gradable, "answer_length": 10, **given}


def _add_grades(rows, study, key, criterion_id, levels):
    for judge, level in zip(study.judges, levels, strict=False):
        row = {
            **key._asdict(),
            "criterion_id": criterion_id,
            "grader_id": judge.id,
            "level": level,
            "points": study.levels[level],
            "first_level": levels[0],
            "second_level": levels[:2][-1],
        }
        rows[records.ADJUDICATIONS if judge is study.adjudicator else records.GRADES].append(row)
