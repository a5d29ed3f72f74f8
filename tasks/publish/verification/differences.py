"""Finds where a published page or table first differs from the one that its record gives.

Tables are compared whatever the order of their rows.
"""

import csv
import filecmp
import gzip
import hashlib
import io
import json
import math
from collections.abc import Iterator
from itertools import takewhile, zip_longest
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from ....schemas.samples import SampleKey
from ....warehouse.failures import is_shortage
from ....warehouse.tables.declaration import Table
from ..packing import UNREADABLE, unpacked_script

_SHOWN = 60


class Difference(NamedTuple):
    place: str
    found: str
    derived: str


def text_difference(published: Path, derived: Path) -> Difference | None:
    with _text(published) as ours, _text(derived) as theirs:
        for number, (found, wanted) in enumerate(zip_longest(ours, theirs, fillvalue=b""), 1):
            if found != wanted:
                texts = (line.decode(errors="replace") for line in (found, wanted))
                return Difference(f"line {number}", *around_difference(*texts))
    return None


def _text(path: Path) -> BinaryIO:
    return (
        io.BytesIO(unpacked_script(path.read_bytes())) if path.suffix == ".js" else path.open("rb")
    )


def around_difference(one: Any, other: Any) -> tuple[str, str]:
    """Returns both values as short texts, around the first place where they differ."""
    first, second = repr(one), repr(other)
    same = next((at for at, (a, b) in enumerate(zip_longest(first, second)) if a != b), 0)
    start = max(0, same - _SHOWN // 2)

    def cut(text: str) -> str:
        end = start + _SHOWN
        return ("..." if start else "") + text[start:end] + ("..." if len(text) > end else "")

    return cut(first), cut(second)


# Processors and maths libraries differ in the last bits of a float, and so do orders of summing.
_TOLERANCE = 1e-9
_LONGEST_FIELD = 2**31 - 1
_BATCH_ROWS = 256
_BROKEN = (
    *(*UNREADABLE, ValueError, TypeError, OSError, RecursionError),
    *(csv.Error, pa.ArrowException),
)

Cells = list[tuple[str, Any]]


class _Row(NamedTuple):
    path: Path
    number: int
    cells: Cells


class _DifferenceError(Exception):
    """Ends the comparison of a file that cannot be read, or has the wrong header."""


def table_difference(
    published: list[Path], derived: list[Path], table: Table
) -> tuple[Path, Difference] | None:
    """Returns the first file that is wrong, and where. Each list is one file, or its parts."""
    if len(published) == len(derived) and all(
        filecmp.cmp(*pair, shallow=False) for pair in zip(published, derived, strict=True)
    ):
        return None
    header = next(_lines(derived[0]))
    floats = {column.name for column in table.columns if column.type == "double"}
    surplus, lacking = _Unmatched(floats), _Unmatched(floats)
    try:
        for found, wanted in zip_longest(_rows(published, header), _rows(derived, header)):
            if found and not lacking.take(found):
                surplus.add(found)
            if wanted is None:  # a small file can hold any number of further rows
                break
            if not surplus.take(wanted):
                lacking.add(wanted)
    except _DifferenceError as error:
        return error.args[0], error.args[1]
    found, wanted = surplus.first(_rows(published, header)), lacking.first(_rows(derived, header))
    if found and wanted:
        return found.path, _between(found, wanted, floats)
    if found:
        return found.path, Difference(_place(found), "a row", "no such row")
    if wanted:
        return published[-1], Difference(_place(wanted), "no row", "a row")
    return None


class _Unmatched:
    """The rows of one side that the other has not had yet. It keeps a hash in place of the text."""

    def __init__(self, floats: set[str]) -> None:
        self._floats = floats
        self._rows: dict[bytes, list[_Row]] = {}

    def add(self, row: _Row) -> None:
        key, numbers = self._split(row)
        self._rows.setdefault(key, []).append(row._replace(cells=numbers))

    def take(self, row: _Row) -> bool:
        """Removes one row that equals this one, and returns whether there was one."""
        if not self._rows:
            return False
        key, numbers = self._split(row)
        for candidate in (alike := self._rows.get(key, [])):
            if all(_close(a, b) for (_, a), (_, b) in zip(numbers, candidate.cells, strict=True)):
                alike.remove(candidate)
                if not alike:
                    del self._rows[key]
                return True
        return False

    def first(self, rows: Iterator[_Row]) -> _Row | None:
        """Returns the first of the rows that is still unmatched."""
        places = {row[:2] for alike in self._rows.values() for row in alike}
        return next(row for row in rows if row[:2] in places) if places else None

    def _split(self, row: _Row) -> tuple[bytes, Cells]:
        exact = [name if name in self._floats else (name, value) for name, value in row.cells]
        key = hashlib.sha256(ascii(exact).encode()).digest()
        return key, [cell for cell in row.cells if cell[0] in self._floats]


def _rows(paths: list[Path], header: Cells) -> Iterator[_Row]:
    for path in paths:
        try:
            lines = _lines(path)
            if (found := next(lines)) != header:
                difference = Difference("header", *around_difference(found, header))
                raise _DifferenceError(path, difference)
            yield from (_Row(path, number, cells) for number, cells in enumerate(lines, 1))
        except _BROKEN as error:
            if is_shortage(error):
                raise
            difference = Difference("", f"something unreadable ({error})", "a table")
            raise _DifferenceError(path, difference) from None


def _lines(path: Path) -> Iterator[Cells]:
    """Yields the header, and then each row."""
    if path.suffix == ".parquet":
        with pq.ParquetFile(path) as file:
            yield [(field.name, str(field.type)) for field in file.schema_arrow]
            for batch in file.iter_batches(_BATCH_ROWS):
                yield from (list(row.items()) for row in batch.to_pylist())
    elif ".csv" in path.suffixes:
        csv.field_size_limit(_LONGEST_FIELD)
        opened: Any = gzip.open if path.suffix == ".gz" else open
        with opened(path, "rt", encoding="utf-8", newline="") as text:
            lines = csv.reader(text, strict=True)
            header = next(lines, [])
            yield [(name, "") for name in header]
            yield from (list(zip(header, line, strict=True)) for line in lines)
    else:
        yield []
        with path.open("rb") as binary:
            for line in binary:
                if not line.lstrip().startswith(b"{"):
                    raise ValueError("a line is not a JSON object")
                yield json.loads(line, object_pairs_hook=list)


def _between(found: _Row, wanted: _Row, floats: set[str]) -> Difference:
    names, expected = ([name for name, _ in row.cells] for row in (found, wanted))
    if names != expected:
        return Difference(f"row {found.number}", *around_difference(names, expected))
    name, value, right = next(
        (name, value, right)
        for (name, value), (_, right) in zip(found.cells, wanted.cells, strict=True)
        if not (_close(value, right) if name in floats else repr(value) == repr(right))
    )
    return Difference(f"{_place(found)}, column {name}", *around_difference(value, right))


def _close(one: Any, other: Any) -> bool:
    try:
        return repr(one) == repr(other) or (
            type(one) is type(other)
            and math.isclose(float(one), float(other), rel_tol=_TOLERANCE, abs_tol=_TOLERANCE)
        )
    except (ValueError, TypeError, OverflowError):
        return False


def _place(row: _Row) -> str:
    """Returns the row's number and ids. Ids after `status` are results, and are left out."""
    named = [
        f"{name.removesuffix('_id')} {value!s:.60}"
        for name, value in takewhile(lambda cell: cell[0] != "status", row.cells[1:])
        if (name.endswith("_id") or name in SampleKey._fields) and value
    ]
    return f"row {row.number}" + (f" ({', '.join(named)})" if named else "")
