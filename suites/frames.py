"""Builds data frames for the suites, in parts if there are many rows."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

from ..schemas import limits
from ..schemas.findings import CheckFinding
from ..warehouse.queries.database import Binder, bind, workspace
from ..warehouse.run_folder import RunFolder
from ..warehouse.tables.declaration import Table
from ..warehouse.tables.parquet import Row, write_table

PART_ROWS = 200_000
_ROWS_AT_A_TIME = 512


@dataclass(frozen=True, eq=False)
class Parts:
    """Rows that are checked one part at a time. There is always at least one, which may be empty.

    An expectation on them must judge each row alone, or with rows that are kept in the same part.
    """

    frames: Callable[[], Iterator[Any]]


class Query:
    """Runs SQL on the run's tables."""

    def __init__(self, connection: DuckDBPyConnection, run: RunFolder) -> None:
        self._connection, self._run, self._binder = connection, run, Binder(connection, run)

    def __call__(self, sql: str, **values: object) -> Any:
        return self._relation(sql, values).to_arrow_table().to_pandas()

    def parts(self, sql: str, **values: object) -> Parts:
        return Parts(lambda: map(_frame, _by_size(self._batches(sql, values))))

    def parts_by(self, columns: Sequence[str], sql: str) -> Parts:
        """Keeps rows that are equal in these columns in one part, so that uniqueness can be
        checked.
        """
        names = ", ".join(f'"{name}"' for name in columns)

        def frames() -> Iterator[Any]:
            size = " + ".join(f'coalesce(sum(strlen("{name}"::varchar)), 0)' for name in columns)
            [(rows, length)] = self._relation(
                f"select count(*), {size} from ({sql})", {}
            ).fetchall()
            count = max(rows // PART_ROWS, length // _part_bytes()) + 1
            if count == 1:
                return iter([self(sql)])
            numbered = f"select *, hash({names}) % {count} as _part from ({sql}) order by _part"
            return map(_frame, _by_number(self._batches(numbered, {})))

        return Parts(frames)

    @contextmanager
    def temporary_table(self, table: Table, rows: Iterable[Row]) -> Iterator[None]:
        """Makes these rows available to queries as a temporary table."""
        with tempfile.TemporaryDirectory(prefix="panelist-") as folder:
            scratch = RunFolder(Path(folder))
            scratch.record = self._run.record
            write_table(scratch, table, rows)
            bind(self._connection, scratch, [table])
            yield

    def _relation(self, sql: str, values: dict[str, object]) -> Any:
        """Runs a query.

        `$name` becomes a variable, as DuckDB cannot stream a query with parameters.
        """
        for name, value in values.items():
            self._connection.execute(f"set variable {name} = ?", [value])
            sql = sql.replace(f"${name}", f"getvariable('{name}')")
        return self._binder.ready_for(sql).sql(sql)

    def _batches(self, sql: str, values: dict[str, object]) -> Iterator[pa.RecordBatch]:
        """Yields the result in batches, after an empty one so that there is at least one."""
        reader = self._relation(sql, values).to_arrow_reader(min(_ROWS_AT_A_TIME, PART_ROWS))
        yield pa.RecordBatch.from_pylist([], reader.schema)
        yield from reader


@contextmanager
def querying(run: RunFolder) -> Iterator[Query]:
    """Opens the run for queries. Any `Parts` must be checked before the block ends."""
    with workspace() as connection:
        yield Query(connection, run)


def one_row(**values: object) -> Any:
    return pd.DataFrame([values])


def findings(found: Iterable[CheckFinding]) -> Any:
    """Returns a frame with one row for each problem, or with one null if there are none."""
    rows = [{"finding": one.kind, **one.values} for one in found]
    return pd.DataFrame(rows or [{"finding": None}])


def _part_bytes() -> int:
    return 8 * limits.BATCH_BYTES


def _frame(batches: list[pa.RecordBatch]) -> Any:
    return pa.Table.from_batches(batches).combine_chunks().to_pandas()


def _by_size(batches: Iterator[pa.RecordBatch]) -> Iterator[list[pa.RecordBatch]]:
    part: list[pa.RecordBatch] = []
    rows = size = 0
    for batch in batches:
        if rows >= PART_ROWS or size >= _part_bytes():
            yield part
            part, rows, size = [], 0, 0
        part.append(batch)
        rows, size = rows + len(batch), size + batch.get_total_buffer_size()
    yield part


def _by_number(batches: Iterator[pa.RecordBatch]) -> Iterator[list[pa.RecordBatch]]:
    """Groups batches, which must be sorted by their `_part` column, into parts."""
    pieces = (
        (number, batch.filter(pc.equal(batch["_part"], number)).drop_columns("_part"))
        for batch in batches
        for number in batch["_part"].unique()
    )
    return ([piece for _, piece in part] for _, part in groupby(pieces, itemgetter(0)))
