"""Keeps an emptied in-memory database for its next user. Opening one outlasts most queries."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from duckdb import DuckDBPyConnection

# One that worked for longer is closed, which gives its memory back.
_BRIEF_SECONDS = 2
_MOST_SPARES = 2
_LEFTOVERS = """
    select format('drop view "{}"', view_name) from duckdb_views() where not internal
    union all select format('drop table "{}"', table_name) from duckdb_tables()"""


class SpareDatabases:
    def __init__(self, opened: Callable[[], DuckDBPyConnection]) -> None:
        self._opened = opened
        self._spares: list[DuckDBPyConnection] = []

    def fill(self) -> None:
        while len(self._spares) < _MOST_SPARES:
            self._spares.append(self._opened())

    @contextmanager
    def borrowed(self) -> Iterator[DuckDBPyConnection]:
        """Yields a database with no table or view. Macros stay, so write `create or replace`."""
        try:
            database = self._spares.pop()
        except IndexError:
            database = self._opened()
        began = time.thread_time()
        with ExitStack() as closing:
            closing.enter_context(database)
            # What is temporary or registered goes with the cursor.
            with database.cursor() as connection:
                yield connection
            if time.thread_time() - began < _BRIEF_SECONDS and len(self._spares) < _MOST_SPARES:
                database.execute(";".join(row[0] for row in database.sql(_LEFTOVERS).fetchall()))
                closing.pop_all()
                self._spares.append(database)
