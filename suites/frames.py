"""Data frames for the suites. Queries leave out long text, which would fill the memory."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd

from ..warehouse.database import Binder, workspace
from ..warehouse.run_folder import RunFolder

Query = Callable[..., Any]


@contextmanager
def querying(run: RunFolder) -> Iterator[Query]:
    """Yields a function from SQL on the run's tables, and its parameters, to a frame."""
    with workspace() as connection:
        binder = Binder(connection, run)

        def query(sql: str, **values: object) -> Any:
            found = binder.ready_for(sql).sql(sql, params=values or None)
            return found.to_arrow_table().to_pandas()

        yield query


def one_row(**values: object) -> Any:
    return pd.DataFrame([values])


def findings(sentences: Iterable[str | None]) -> Any:
    """A row for each thing that is wrong, or one null."""
    return pd.DataFrame({"finding": list(sentences) or [None]})
