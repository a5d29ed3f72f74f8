"""Opening a home's warehouse."""

import os

from duckdb import DuckDBPyConnection

from ..schemas.errors import InputError
from ..warehouse import database
from ..warehouse.home import Home


def connect(home: str | os.PathLike[str] | None = None) -> DuckDBPyConnection:
    """A DuckDB connection with the views of every run in the home. It never blocks a run."""
    found = Home(home)
    if not found.exists:
        raise InputError.at(found.path, "", "is not a panelist home. Name one with --home")
    database.rebind_if_moved(found)
    return database.connect(found)
