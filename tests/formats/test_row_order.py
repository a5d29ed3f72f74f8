"""What a bundle holds does not depend on the order in which DuckDB reads or returns rows."""

import itertools
import random

import pyarrow.parquet as pq
import pytest

from panelist.flows.stages import derive_tables
from panelist.tasks.publish.site import derived_run
from panelist.warehouse.queries import database
from panelist.warehouse.tables.catalog import VIEWS
from panelist.warehouse.tables.parquet import read_rows


def rounded_rows(run, table):
    rows = (row.values() for row in read_rows(run, table))
    return [[round(v, 8) if isinstance(v, float) else v for v in row] for row in rows]


@pytest.mark.slow
@pytest.mark.parametrize("archive", ["0.2.0"], indirect=True)
@pytest.mark.parametrize("name", ["survey", "choices", "sampled", "keys", "followups"])
def test_each_view_is_written_in_one_order(archive, name, tmp_path, monkeypatch):
    bundle, rows_in, numbers = archive / "bundles" / name, database._rows_in, itertools.count()

    def shuffled(path):
        table, copy = pq.read_table(path), tmp_path / f"{next(numbers)}.parquet"
        order = random.Random(copy.name).sample(range(len(table)), len(table))
        pq.write_table(table.take(order) if order else table, copy)
        return copy

    plain = derived_run(bundle, tmp_path / "plain", derive_tables)
    monkeypatch.setattr(database, "_rows_in", lambda t, paths: rows_in(t, [*map(shuffled, paths)]))
    other = derived_run(bundle, tmp_path / "other", derive_tables)
    assert next(numbers) > 0
    tables = filter(None, (view.table for view in VIEWS))
    assert [t.name for t in tables if rounded_rows(other, t) != rounded_rows(plain, t)] == []
