"""Reads the rows of a Parquet file."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from ...schemas.errors import InputError
from .cells import as_typed


def parquet_rows(path: Path) -> Iterator[dict[str, Any]]:
    try:
        with pq.ParquetFile(path) as file:
            # pandas stores its index as a column, which is no part of the user's table.
            names = [name for name in file.schema_arrow.names if not name.startswith("__index_")]
            for batch in file.iter_batches(512, columns=names):
                yield from map(as_typed, batch.to_pylist())
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError.at(path, "", f"is not a readable Parquet file ({error})") from None
