"""Pools in-memory databases, because opening one takes longer than most queries."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from duckdb import DuckDBPyConnection

# A database that was used for longer is closed, to free its memory.
_MAX_USE_SECONDS = 2
_POOL_SIZE = 2
_DROP_ALL = """
    select format('drop view "{}"', view_name) from duckdb_views() where not internal
    union all select format('drop table "{}"', table_name) from duckdb_tables()"""


class DatabasePool:
    def __init__(self, connect: Callable[[], DuckDBPyConnection]) -> None:
        self._connect = connect
        self._idle: list[DuckDBPyConnection] = []

    def fill(self) -> None:
        while len(self._idle) < _POOL_SIZE:
            self._idle.append(self._connect())

    @contextmanager
    def connection(self) -> Iterator[DuckDBPyConnection]:
        """Yields a database with no table or view. Macros stay, so write `create or replace`."""
        try:
            database = self._idle.pop()
        except IndexError:
            database = self._connect()
        start = time.process_time()
        with ExitStack() as closing:
            closing.enter_context(database)
            # Temporary and registered objects are dropped with the cursor.
            with database.cursor() as connection:
                yield connection
            if time.process_time() - start < _MAX_USE_SECONDS and len(self._idle) < _POOL_SIZE:
                database.execute(";".join(row[0] for row in database.sql(_DROP_ALL).fetchall()))
                closing.pop_all()
                self._idle.append(database)
