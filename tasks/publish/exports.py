"""Exports a run's tables as CSV, JSON Lines and Parquet, with a Frictionless description."""

import csv
import io
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import accumulate, groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

import orjson
import pyarrow as pa
import pyarrow.parquet as pq

from ...schemas import limits
from ...schemas.text import spreadsheet_safe
from ...warehouse.run_folder import RunFolder
from ...warehouse.tables.catalog import ATTEMPTS, TABLES
from ...warehouse.tables.declaration import Table
from ...warehouse.tables.parquet import arrow_schema, read_batches, row_sizes
from .packing import packed_file, part_bytes, part_name
from .redaction.public_record import REDACTIONS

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
# In a packed bundle, a table stays plain up to this share of a file's limit.
_PLAIN_SHARE = 0.04
_NUMERAL = re.compile(r"-[0-9]+(\.[0-9]+)?")
_FIELD_TYPES = {
    "varchar": "string",
    "varchar[]": "array",
    "bigint": "integer",
    "double": "number",
    "boolean": "boolean",
    "timestamptz": "datetime",
}


class Export(NamedTuple):
    rows: int
    # Its paths in the bundle, by format. A long table of a packed bundle lacks some formats.
    files: dict[str, list[str]]


def export_tables(
    run: RunFolder, bundle: Path, tables: Iterable[Table], packed: bool
) -> dict[Table, Export]:
    """Writes the tables' files, and returns the tables that were written."""
    (bundle / DATA).mkdir()
    even_if_empty = _ALWAYS + (_IF_GRADED if run.study.graders else ())
    written = {}
    for table in tables:
        rows = sum(map(len, read_batches(run, table, ["run_id"])))
        if packed and _is_longer(run, table, _PLAIN_SHARE * limits.BUNDLE_FILE_BYTES):
            written[table] = Export(rows, _export_in_parts(run, table, bundle))
        elif rows or table.name in even_if_empty:
            paths = {kind: f"{DATA}/{table.name}.{kind}" for kind in MEDIA_TYPES}
            _export(table, read_batches(run, table), bundle, paths)
            written[table] = Export(rows, {kind: [path] for kind, path in paths.items()})
    return written


def has_too_long_a_table(run: RunFolder) -> bool:
    """Returns whether a plain file would exceed the limit, judging by JSON Lines."""
    most = 0.96 * limits.BUNDLE_FILE_BYTES
    tables = (_json_lines(table, read_batches(run, table)) for table in EXPORTS.values())
    return any(size > most for lines in tables for size in accumulate(map(len, lines)))


def resources_of(table: Table, export: Export) -> Iterator[dict[str, Any]]:
    """Yields a resource for each file. A part is whole in itself, with its own header."""
    fields = [
        {"name": column.name, "type": _FIELD_TYPES[column.type], "description": column.meaning}
        for column in table.columns
    ]
    tabular = {
        "type": "table",
        "encoding": "utf-8",
        "dialect": {"delimiter": ",", "doubleQuote": True, "skipInitialSpace": False},
        "schema": {"fields": fields},
    }
    for kind, paths in export.files.items():
        for path in paths:
            stem = Path(path).name.partition(".")[0]
            resource = {
                "name": stem if kind == "csv" else f"{stem}-{kind}",
                "path": path,
                "description": table.row,
                "format": kind,
                "mediatype": MEDIA_TYPES[kind],
                **({"compression": "gz"} if path.endswith(".gz") else {}),
            }
            # Version 1 of the standard allows this type. Without it Frictionless guesses.
            yield resource | (tabular if kind == "csv" else {"type": "file"})


def _is_longer(run: RunFolder, table: Table, most: float) -> bool:
    sizes = (sum(row_sizes(batch)) for batch in read_batches(run, table))
    return any(size > most for size in accumulate(sizes))


def _export_in_parts(run: RunFolder, table: Table, bundle: Path) -> dict[str, list[str]]:
    # The wire bodies are the bulk of a bundle, and its record has them as text already.
    extensions = {} if table.name == ATTEMPTS.name else {"csv": "csv.gz"}
    extensions["parquet"] = "parquet"
    files: dict[str, list[str]] = {kind: [] for kind in extensions}
    for number, pieces in groupby(_in_parts(read_batches(run, table)), itemgetter(0)):
        paths = {k: part_name(f"{DATA}/{table.name}", number, e) for k, e in extensions.items()}
        _export(table, map(itemgetter(1), pieces), bundle, paths)
        for kind, path in paths.items():
            files[kind].append(path)
    return files


def _in_parts(batches: Iterable[pa.RecordBatch]) -> Iterator[tuple[int, pa.RecordBatch]]:
    """Yields the rows with their part number, which does not depend on the batches."""
    number, used, most = 1, 0, part_bytes()
    for batch in batches:
        start = 0
        for at, size in enumerate(row_sizes(batch)):
            if used and used + size > most:
                yield number, batch.slice(start, at - start)
                number, used, start = number + 1, 0, at
            used += size
        yield number, batch.slice(start)


def _export(
    table: Table, batches: Iterable[pa.RecordBatch], bundle: Path, paths: dict[str, str]
) -> None:
    with ExitStack() as stack:
        writers = [_WRITERS[kind](table, bundle / path, stack) for kind, path in paths.items()]
        for batch in batches:
            for write in writers:
                write(batch)


_Write = Callable[[pa.RecordBatch], object]


def _csv_writer(table: Table, path: Path, stack: ExitStack) -> _Write:
    file: Any = packed_file(path) if path.suffix == ".gz" else path.open("wb")
    sheet = csv.writer(stack.enter_context(io.TextIOWrapper(file, encoding="utf-8", newline="")))
    sheet.writerow(table.column_names)
    cells = [_CELLS.get(column.type, repr) for column in table.columns]
    return lambda batch: sheet.writerows(
        [None if value is None else cell(value) for cell, value in zip(cells, row, strict=True)]
        for row in _rows(batch)
    )


def _jsonl_writer(table: Table, path: Path, stack: ExitStack) -> _Write:
    file = stack.enter_context(path.open("wb"))
    return lambda batch: file.writelines(_json_lines(table, [batch]))


def _parquet_writer(table: Table, path: Path, stack: ExitStack) -> _Write:
    writer = stack.enter_context(pq.ParquetWriter(path, arrow_schema(table), compression="zstd"))
    return lambda batch: len(batch) and writer.write_batch(batch)


_WRITERS = {"csv": _csv_writer, "jsonl": _jsonl_writer, "parquet": _parquet_writer}


def _json_lines(table: Table, batches: Iterable[pa.RecordBatch]) -> Iterator[bytes]:
    names = table.column_names
    for batch in batches:
        for row in _rows(batch):
            yield orjson.dumps(dict(zip(names, row, strict=True))) + b"\n"


def _rows(batch: pa.RecordBatch) -> Iterator[tuple[Any, ...]]:
    return zip(*map(_values, batch.columns), strict=True)


def _values(column: pa.Array) -> list[Any]:
    if not pa.types.is_timestamp(column.type):
        return list(column.to_pylist())
    moments = column.cast(pa.timestamp("us")).to_pylist()
    return [moment and f"{moment.isoformat(timespec='microseconds')}Z" for moment in moments]


def _text_cell(text: str) -> str:
    """Escapes a text cell for spreadsheets. A survey's level `-2` is not a formula."""
    return text if _NUMERAL.fullmatch(text) else spreadsheet_safe(text)


_CELLS: dict[str, Callable[[Any], str]] = {
    "varchar": _text_cell,
    "varchar[]": lambda entries: orjson.dumps(entries).decode(),
    "boolean": lambda truth: "true" if truth else "false",
    "timestamptz": str,
}


EXCEL = "excel"
# Of the limit on a file. A longer table gets no copy, so that a large bundle hardly grows.
_LARGEST_SHARE = 0.2


def write_excel_copies(bundle: Path, tables: Iterable[Table]) -> dict[str, str]:
    """Writes copies for Excel, without the wire bodies, and returns their paths by table."""
    paths = {}
    for name in (table.name for table in tables if table.name != ATTEMPTS.name):
        plain = bundle / DATA / f"{name}.csv"
        if plain.is_file() and plain.stat().st_size <= _LARGEST_SHARE * limits.BUNDLE_FILE_BYTES:
            paths[name] = f"{EXCEL}/{name}.csv"
            (bundle / EXCEL).mkdir(exist_ok=True)
            (bundle / paths[name]).write_bytes(BOM_UTF8 + plain.read_bytes())
    return paths
