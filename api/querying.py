"""Opens a home's warehouse for queries."""

import os
import warnings
from collections.abc import Callable

from duckdb import DuckDBPyConnection

from ..schemas.errors import InputError, PanelistError
from ..warehouse.home import Home
from ..warehouse.queries import database
from ..warehouse.queries.views_file import rebind_if_moved
from ..warehouse.stamps import stale_tables_warning


def connect(home: str | os.PathLike[str] | None = None) -> DuckDBPyConnection:
    """Returns a DuckDB connection with views over every run in the home. It never blocks a run.

    It warns about each run whose tables are missing or older than its journal.
    """
    return open_warehouse(home, lambda text: warnings.warn(text, stacklevel=4))


def open_warehouse(
    home: str | os.PathLike[str] | None, warn: Callable[[str], None]
) -> DuckDBPyConnection:
    found = Home(home)
    if not found.exists:
        raise InputError.at(found.path, "", "is not a panelist home. Name one with --home")
    for run in found.runs():
        try:
            warning = stale_tables_warning(run)
        except PanelistError as damage:
            warning = str(damage)
        if warning:
            warn(warning)
    rebind_if_moved(found)
    return database.connect(found)
