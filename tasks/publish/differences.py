"""Where a published file first differs from the one that its bundle's record gives."""

import csv
import filecmp
import gzip
import io
import json
import math
from collections.abc import Iterator
from itertools import takewhile, zip_longest
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from ...schemas.samples import SampleKey
from ...warehouse.declaration import Table
from ...warehouse.failures import is_shortage
from .packing import UNREADABLE, unpacked_script

# Processors and maths libraries differ in the last bits of a float.
_TOLERANCE = 1e-9
_SHOWN = 60
_LONGEST_FIELD = 2**31 - 1
_BROKEN = (
    *UNREADABLE,
    ValueError,
    TypeError,
    OSError,
    RecursionError,
    csv.Error,
    pa.ArrowException,
)

Pairs = list[tuple[str, Any]]


class Difference(NamedTuple):
    place: str
    found: str
    derived: str


def text_difference(published: Path, derived: Path) -> Difference | None:
    with _text(published) as ours, _text(derived) as theirs:
        for number, (found, wanted) in enumerate(zip_longest(ours, theirs, fillvalue=b""), 1):
            if found != wanted:
                texts = (line.decode(errors="replace") for line in (found, wanted))
                return Difference(f"line {number}", *_around_difference(*texts))
    return None


def _text(path: Path) -> BinaryIO:
    return (
        io.BytesIO(unpacked_script(path.read_bytes())) if path.suffix == ".js" else path.open("rb")
    )


def table_difference(published: Path, derived: Path, table: Table) -> Difference | None:
    """Compares values, since libraries encode them differently."""
    if filecmp.cmp(published, derived, shallow=False):
        return None
    floats = {column.name for column in table.columns if column.type == "double"}
    try:
        for number, (found, wanted) in enumerate(zip_longest(_rows(published), _rows(derived))):
            place = f"row {number}" if number else "header"
            if found is None or wanted is None:
                return Difference(
                    place, *("no row" if r is None else "a row" for r in (found, wanted))
                )
            names, expected = ([name for name, _ in row] for row in (found, wanted))
            if names != expected:
                return Difference(place, *_around_difference(names, expected))
            for (name, value), (_, right) in zip(found, wanted, strict=True):
                if repr(value) != repr(right) and not (name in floats and _close(value, right)):
                    place += _key_of(wanted) if number else ""
                    return Difference(f"{place}, column {name}", *_around_difference(value, right))
    except _BROKEN as error:
        if is_shortage(error):
            raise
        return Difference("", f"something unreadable ({error})", "a table")
    return None


def _rows(path: Path) -> Iterator[Pairs]:
    """The header, and then each row."""
    if path.suffix == ".parquet":
        with pq.ParquetFile(path) as file:
            yield [(field.name, str(field.type)) for field in file.schema_arrow]
            for batch in file.iter_batches(2048):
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
            yield from (json.loads(line, object_pairs_hook=list) for line in binary)


def _close(one: Any, other: Any) -> bool:
    try:
        return type(one) is type(other) and math.isclose(
            float(one), float(other), rel_tol=_TOLERANCE, abs_tol=_TOLERANCE
        )
    except (ValueError, TypeError):
        return False


def _key_of(row: Pairs) -> str:
    """The ids that name a row. Those after its `status` are results, such as the option chosen."""
    named = [
        f"{name.removesuffix('_id')} {value}"
        for name, value in takewhile(lambda pair: pair[0] != "status", row[1:])
        if (name.endswith("_id") or name in SampleKey._fields) and value
    ]
    return f" ({', '.join(named)})" if named else ""


def _around_difference(one: Any, other: Any) -> tuple[str, str]:
    first, second = repr(one), repr(other)
    same = next((at for at, (a, b) in enumerate(zip_longest(first, second)) if a != b), 0)
    start = max(0, same - _SHOWN // 2)

    def cut(text: str) -> str:
        end = start + _SHOWN
        return ("..." if start else "") + text[start:end] + ("..." if len(text) > end else "")

    return cut(first), cut(second)
