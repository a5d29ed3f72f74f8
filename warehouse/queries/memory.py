"""Sets DuckDB's memory limit for a run's queries.

DuckDB spills to disk above its limit, so a low limit keeps memory flat. Some operators cannot
spill, and work that runs out of memory is retried with a higher limit.
"""

from collections.abc import Callable
from contextvars import ContextVar
from functools import cache
from typing import TypeVar

import duckdb

from ..failures import is_disk_fault

T = TypeVar("T")

_FIRST_MEGABYTES = 400
# We use this share of DuckDB's default. The rest is for the libraries and the Prefect server.
_SHARE = 0.7
_factor = ContextVar("factor", default=1)


def memory_setting() -> str:
    return f"set memory_limit = '{_megabytes()}MB'"


def with_enough_memory(work: Callable[[], T]) -> T:
    """Runs `work`, and retries with twice the limit whenever DuckDB runs out of memory.

    The work must be safe to repeat, and must open its own connections or apply `memory_setting`.
    """
    try:
        return work()
    except duckdb.OutOfMemoryException as error:
        if is_disk_fault(error):
            raise
        if _megabytes() >= _most_megabytes():
            raise MemoryError(str(error).splitlines()[0]) from error
    token = _factor.set(2 * _factor.get())
    try:
        return with_enough_memory(work)
    finally:
        _factor.reset(token)


def _megabytes() -> int:
    if (factor := _factor.get()) == 1:
        return _FIRST_MEGABYTES
    return min(factor * _FIRST_MEGABYTES, _most_megabytes())


@cache
def _most_megabytes() -> int:
    """Returns our share of DuckDB's default, which is 80% of the available memory."""
    with duckdb.connect() as connection:
        query = "select parse_formatted_bytes(current_setting('memory_limit'))"
        [(default,)] = connection.execute(query).fetchall()
    return int(_SHARE * default / 1e6)
