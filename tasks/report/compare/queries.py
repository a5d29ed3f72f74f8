"""The SQL of comparisons."""

from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from ....warehouse.tables.declaration import query_in


def sql(name: str) -> str:
    return query_in(Path(__file__).parent / "sql" / f"{name}.sql")


def rows(connection: DuckDBPyConnection, name: str, most: int | None = None) -> list[Any]:
    """The query's rows as dictionaries."""
    cursor = connection.execute(sql(name) + ("" if most is None else f" limit {most}"))
    names = [column[0] for column in cursor.description]
    return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]
