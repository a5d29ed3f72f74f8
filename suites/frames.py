"""Data frames for the suites. Queries leave out long text, which would fill the memory."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd

from ..warehouse.database import STORED_TABLES, bind, workspace
from ..warehouse.run_folder import RunFolder

Query = Callable[..., Any]


@contextmanager
def querying(run: RunFolder) -> Iterator[Query]:
    """Yields a function from SQL on the run's tables, and its parameters, to a frame."""
    unbound = dict(STORED_TABLES)
    with workspace() as connection:

        def query(sql: str, **values: object) -> Any:
            # Binding every table would take longer than a gate's queries.
            named = unbound.keys() & re.findall(r"\w+", sql)
            bind(connection, run, map(unbound.pop, named))
            return connection.sql(sql, params=values or None).to_arrow_table().to_pandas()

        yield query


def one_row(**values: object) -> Any:
    return pd.DataFrame([values])


def findings(sentences: Iterable[str | None]) -> Any:
    """A row for each thing that is wrong, or one null."""
    return pd.DataFrame({"finding": list(sentences) or [None]})
