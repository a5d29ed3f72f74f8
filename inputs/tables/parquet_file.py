"""Reads the rows of a Parquet file. Numbers and times become text, as in any other table."""

import math
from collections.abc import Iterator
from datetime import date, time
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from ...schemas.errors import InputError


def parquet_rows(path: Path) -> Iterator[dict[str, Any]]:
    try:
        with pq.ParquetFile(path) as file:
            # pandas stores its index as a column, which is no part of the user's table.
            names = [name for name in file.schema_arrow.names if not name.startswith("__index_")]
            for batch in file.iter_batches(512, columns=names):
                yield from map(_as_typed, batch.to_pylist())
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError.at(path, "", f"is not a readable Parquet file ({error})") from None


def _as_typed(value: Any) -> Any:
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, dict):
        return {name: _as_typed(entry) for name, entry in value.items()}
    if isinstance(value, list | tuple):
        return [_as_typed(entry) for entry in value]
    if isinstance(value, float):
        return None if math.isnan(value) else f"{value:.15g}"
    if isinstance(value, bytes):
        return value.decode()
    return value.isoformat() if isinstance(value, date | time) else str(value)
