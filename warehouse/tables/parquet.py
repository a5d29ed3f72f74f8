"""Writing a run's tables with their declared types, a batch at a time."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ...schemas import limits
from ...schemas.text import storable
from ..files import replacing
from ..run_folder import RunFolder
from .catalog import files_of
from .declaration import Table

Row = Mapping[str, Any]

_BATCH_ROWS = 8192
_READ_ROWS = 2048
# Columns whose text may be of any length.
_LONG_TEXTS = {"text", "rationale", "answer", "reason", "prompt", "request", "response"}
_ARROW_TYPES = {
    "varchar": pa.string(),
    "varchar[]": pa.list_(pa.string()),
    "bigint": pa.int64(),
    "double": pa.float64(),
    "boolean": pa.bool_(),
    "timestamptz": pa.timestamp("us", tz="UTC"),
}


def arrow_schema(table: Table) -> pa.Schema:
    return pa.schema([(column.name, _ARROW_TYPES[column.type]) for column in table.columns])


def table_path(run: RunFolder, table: Table) -> Path:
    return (run.staging_dir if table.staged else run.tables_dir) / f"{table.name}.parquet"


@contextmanager
def table_writer(run: RunFolder, table: Table) -> Iterator[Callable[[Row], None]]:
    """Yields a function that adds one row. An absent column is null; `run_id` is filled in.

    A time may be a datetime or seconds since 1970.
    """
    schema, names = arrow_schema(table), table.column_names[1:]
    long_texts = [name for name in names if name in _LONG_TEXTS]
    rows: list[list[Any]] = []
    size = 0
    with (
        replacing(table_path(run, table)) as draft,
        pq.ParquetWriter(draft, schema, compression="zstd") as writer,
    ):

        def flush() -> None:
            columns = [(run.record.run_id,) * len(rows), *zip(*rows, strict=True)]
            writer.write_batch(
                pa.record_batch(list(map(_array, columns, schema.types)), schema=schema)
            )
            rows.clear()

        def add(row: Row) -> None:
            nonlocal size
            rows.append(list(map(row.get, names)))
            for name in long_texts:
                size += len(row.get(name) or "")
            if len(rows) >= _BATCH_ROWS or size >= limits.BATCH_BYTES:
                flush()
                size = 0

        yield add
        if rows:
            flush()


def write_table(run: RunFolder, table: Table, rows: Iterable[Row]) -> None:
    with table_writer(run, table) as add:
        for row in rows:
            add(row)


def read_rows(run: RunFolder, table: Table, columns: list[str] | None = None) -> Iterator[Row]:
    for batch in read_batches(run, table, columns):
        yield from batch.to_pylist()


def read_batches(
    run: RunFolder, table: Table, columns: list[str] | None = None
) -> Iterator[pa.RecordBatch]:
    """The table as it is declared today. A column that the run lacks is null; a table, empty."""
    declared = arrow_schema(table)
    schema = pa.schema(map(declared.field, columns or table.column_names))
    for path in filter(Path.is_file, (run.path / name for name in files_of(table))):
        with pq.ParquetFile(path) as file:
            stored = [name for name in schema.names if name in file.schema_arrow.names]
            for batch in _batches(file, stored or ["run_id"]):
                arrays = [
                    batch[field.name] if field.name in stored else pa.nulls(len(batch), field.type)
                    for field in schema
                ]
                yield pa.record_batch(arrays, schema=schema)


def _batches(file: pq.ParquetFile, columns: list[str]) -> Iterator[pa.RecordBatch]:
    """One group of rows at a time, and a part of it if its rows are long."""
    for number in range(file.num_row_groups):
        group = file.metadata.row_group(number)
        fitting = group.num_rows * limits.BATCH_BYTES // (group.total_byte_size or 1)
        rows = min(_READ_ROWS, fitting + 1)
        yield from file.iter_batches(rows, [number], columns, use_threads=False)


def row_sizes(batch: pa.RecordBatch) -> list[int]:
    """About how many bytes each row takes: those of its text, and eight for each value."""
    sizes = pa.repeat(8 * batch.num_columns, len(batch))
    for column in batch.columns:
        text = pc.binary_join(column, "    ") if pa.types.is_list(column.type) else column
        if pa.types.is_string(text.type):
            sizes = pc.add(sizes, pc.binary_length(text).fill_null(0))
    return list(sizes.to_pylist())


def _array(values: Sequence[Any], arrow_type: pa.DataType) -> pa.Array:
    if values[0] is None and values.count(None) == len(values):
        return pa.nulls(len(values), arrow_type)
    if pa.types.is_timestamp(arrow_type):
        values = [round(v * 1e6) if isinstance(v, int | float) else v for v in values]
    try:
        return pa.array(values, arrow_type)
    except UnicodeEncodeError:
        return pa.array([_storable(value) for value in values], arrow_type)


def _storable(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_storable(entry) for entry in value]
    return storable(value) if isinstance(value, str) else value
