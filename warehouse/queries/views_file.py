"""Maintains the home's `warehouse.duckdb`, which gives other programs views over every run."""

import hashlib
import json
import secrets
import tempfile
from contextlib import suppress
from datetime import UTC, datetime
from os import PathLike
from pathlib import Path

import duckdb

from ..files import replacing, write_durably
from ..home import Home
from ..tables.catalog import TABLES
from .database import home_views, in_memory, literal


def refresh_warehouse(home: Home) -> None:
    """Replaces an outdated `warehouse.duckdb`. Programs that have it open can still read it."""
    home.create()
    with home.lock("warehouse"):
        with suppress(OSError):
            if _stamp_path(home).read_bytes() == _stamp(home):
                return
        with replacing(home.warehouse_path) as draft:
            draft.write_bytes(_database_of_views(home))
            if home.warehouse_path.exists() and not _holds_only_our_views(home.warehouse_path):
                _set_aside(home.warehouse_path)
        write_durably(_binding_path(home), _binding(home))
        write_durably(_stamp_path(home), _stamp(home))


def rebind_if_moved(home: Home) -> None:
    """Upgrades the home, and replaces a `warehouse.duckdb` of another folder or other columns.

    The file's views name absolute paths, which a move or a copy leaves pointing elsewhere.
    """
    home.upgrade()
    if not home.exists or not home.warehouse_path.exists():
        return
    with suppress(OSError):
        if _binding_path(home).read_text(encoding="utf-8") == _binding(home):
            return
    # A home on a read-only disk can still be queried through `connect`.
    with suppress(OSError, duckdb.IOException):
        refresh_warehouse(home)


def _database_of_views(home: Home) -> bytes:
    # Built elsewhere, since DuckDB cannot write to a database with a `?` in its path.
    with tempfile.TemporaryDirectory(prefix="panelist-") as folder:
        path = Path(folder) / "views.duckdb"
        with in_memory() as connection:
            connection.execute(f"attach {literal(path)}; use views; begin")
            connection.execute(";".join(home_views(home)))
            for table in TABLES.values():
                connection.execute(f"comment on view {table.name} is {literal(table.row)}")
            connection.execute("commit")
        return path.read_bytes()


def _holds_only_our_views(path: Path) -> bool:
    """Returns whether the file has only our views. A redefined view has lost our comment."""
    try:
        with in_memory() as connection:
            connection.execute(f"attach {literal(path)} as old (type duckdb, read_only)")
            found = connection.execute(
                """select 'table', table_name from duckdb_tables() where database_name = 'old'
                union all select 'macro', function_name from duckdb_functions()
                    where database_name = 'old'
                union all select schema_name, if(comment is null, '', view_name) from duckdb_views()
                    where database_name = 'old'"""
            ).fetchall()
    except duckdb.Error:  # it is locked or damaged, so its contents are unknown
        return False
    return all(place == "main" and name in TABLES for place, name in found)


def _set_aside(path: Path) -> None:
    stamp = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
    kept = path.with_name(f"warehouse-kept-{stamp}.duckdb")
    path.rename(kept)
    with suppress(FileNotFoundError):
        Path(f"{path}.wal").rename(f"{kept}.wal")


def _binding_path(home: Home) -> Path:
    return home.path / ".warehouse.json"


def _binding(home: Home) -> str:
    catalog = hashlib.sha256(repr(TABLES).encode()).hexdigest()
    return json.dumps({"bound_to": str(home.path), "catalog": catalog})


def _stamp_path(home: Home) -> Path:
    return home.path / ".warehouse.stamp"


def _stamp(home: Home) -> bytes:
    """Returns a digest that changes with the wanted views, and with any write to the file."""
    wanted = repr((_binding(home), home_views(home), duckdb.__version__))
    digest = hashlib.sha256(wanted.encode() + _binding_path(home).read_bytes())
    for path in sorted(home.path.glob(f"{home.warehouse_path.name}*")):
        digest.update(repr((path.name, path.stat().st_size, path.stat().st_mtime_ns)).encode())
    return digest.hexdigest().encode()


def opened_home(path: str | PathLike[str] | None) -> Home:
    """Returns the home at a path, upgraded if it is older or has moved."""
    rebind_if_moved(home := Home(path))
    return home
