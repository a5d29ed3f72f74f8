"""How much memory DuckDB gets for a run's queries.

Past its limit it spills to disk, so a low limit keeps memory flat. Some steps cannot spill, and
work that meets one is done again with more.
"""

from collections.abc import Callable
from contextvars import ContextVar
from functools import cache
from typing import TypeVar

import duckdb

from .failures import is_disk_fault

T = TypeVar("T")

_FIRST_MEGABYTES = 400
# Of what DuckDB would take by itself. The rest is for the libraries and the Prefect server.
_SHARE = 0.7
_factor = ContextVar("factor", default=1)


def memory_setting() -> str:
    return f"set memory_limit = '{_megabytes()}MB'"


def with_enough_memory(work: Callable[[], T]) -> T:
    """Does the work, and again with twice the limit whenever DuckDB runs out.

    The work must be safe to repeat, and make its connections or apply `memory_setting` itself.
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
    """DuckDB's default is 80% of the machine's memory, or of its container's."""
    with duckdb.connect() as connection:
        query = "select parse_formatted_bytes(current_setting('memory_limit'))"
        [(default,)] = connection.execute(query).fetchall()
    return int(_SHARE * default / 1e6)
