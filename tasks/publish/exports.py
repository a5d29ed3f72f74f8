"""A run's tables as CSV, JSON Lines and Parquet, and their Frictionless description."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import orjson
import pyarrow as pa
import pyarrow.parquet as pq

from ...schemas.text import spreadsheet_safe
from ...warehouse.catalog import TABLES
from ...warehouse.declaration import Table
from ...warehouse.parquet import arrow_schema, read_batches
from ...warehouse.run_folder import RunFolder
from .public_record import REDACTIONS

DATA = "data"
EXPORTS = {**TABLES, REDACTIONS.name: REDACTIONS}
MEDIA_TYPES = {
    "csv": "text/csv",
    "jsonl": "application/jsonl",
    "parquet": "application/vnd.apache.parquet",
}

# That these have no rows is itself a finding.
_ALWAYS = ("attempts", "checks", "redactions")
_IF_GRADED = ("grades", "adjudications")
_NUMERAL = re.compile(r"-[0-9]+(\.[0-9]+)?")
_FIELD_TYPES = {
    "varchar": "string",
    "varchar[]": "array",
    "bigint": "integer",
    "double": "number",
    "boolean": "boolean",
    "timestamptz": "datetime",
}


def export_tables(run: RunFolder, bundle: Path, tables: Iterable[Table]) -> dict[Table, int]:
    """Returns the rows of each table that was written."""
    (bundle / DATA).mkdir()
    even_if_empty = _ALWAYS + (_IF_GRADED if run.study.graders else ())
    written = {}
    for table in tables:
        rows = sum(map(len, read_batches(run, table, ["run_id"])))
        if rows or table.name in even_if_empty:
            _export(table, read_batches(run, table), bundle / DATA / table.name)
            written[table] = rows
    return written


def resources_of(table: Table) -> Iterator[dict[str, Any]]:
    fields = [
        {"name": column.name, "type": _FIELD_TYPES[column.type], "description": column.meaning}
        for column in table.columns
    ]
    for extension, media_type in MEDIA_TYPES.items():
        resource = {
            "name": table.name if extension == "csv" else f"{table.name}-{extension}",
            "path": f"{DATA}/{table.name}.{extension}",
            "description": table.row,
            "format": extension,
            "mediatype": media_type,
        }
        tabular = {
            "type": "table",
            "encoding": "utf-8",
            "dialect": {"delimiter": ",", "skipInitialSpace": False},
            "schema": {"fields": fields},
        }
        # Version 1 of the standard allows this type. Without it Frictionless guesses at a table.
        yield resource | (tabular if extension == "csv" else {"type": "file"})


def _export(table: Table, batches: Iterator[pa.RecordBatch], stem: Path) -> None:
    names, cells = table.column_names, [_CELLS.get(column.type, repr) for column in table.columns]
    with (
        stem.with_suffix(".csv").open("w", encoding="utf-8", newline="") as csv_file,
        stem.with_suffix(".jsonl").open("wb") as jsonl,
        pq.ParquetWriter(
            stem.with_suffix(".parquet"), arrow_schema(table), compression="zstd"
        ) as parquet,
    ):
        sheet = csv.writer(csv_file)
        sheet.writerow(names)
        for batch in batches:
            parquet.write_batch(batch)
            for row in zip(*map(_values, batch.columns), strict=True):
                jsonl.write(orjson.dumps(dict(zip(names, row, strict=True))) + b"\n")
                sheet.writerow(
                    [
                        None if value is None else cell(value)
                        for cell, value in zip(cells, row, strict=True)
                    ]
                )


def _values(column: pa.Array) -> list[Any]:
    if not pa.types.is_timestamp(column.type):
        return list(column.to_pylist())
    moments = column.cast(pa.timestamp("us")).to_pylist()
    return [moment and f"{moment.isoformat(timespec='microseconds')}Z" for moment in moments]


def _text_cell(text: str) -> str:
    """A survey's level `-2` is text, but no formula."""
    return text if _NUMERAL.fullmatch(text) else spreadsheet_safe(text)


_CELLS: dict[str, Callable[[Any], str]] = {
    "varchar": _text_cell,
    "varchar[]": lambda entries: orjson.dumps(entries).decode(),
    "boolean": lambda truth: "true" if truth else "false",
    "timestamptz": str,
}
