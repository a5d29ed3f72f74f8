"""Implements the `sql` command."""

import csv
import json
import math
import sys
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from enum import StrEnum
from itertools import chain, islice
from typing import Annotated, Any

import typer

from ..schemas.errors import InputError
from ..schemas.text import spreadsheet_safe
from .options import HomeOption
from .output import printable, say
from .tables import as_definitions, as_table

_MOST_TABLE_ROWS = 10_000


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


def sql(
    query: Annotated[
        str | None,
        typer.Argument(
            metavar="QUERY", help="DuckDB SQL over the views. With --describe, a view's name."
        ),
    ] = None,
    style: Annotated[
        Format, typer.Option("--format", help="json is an array of objects.")
    ] = Format.table,
    home: HomeOption = None,
    describe: Annotated[
        bool,
        typer.Option(
            "--describe", help="Explain a view's columns or, with no name, list the views by topic."
        ),
    ] = False,
) -> None:
    """Query the warehouse, or describe its views."""
    if describe:
        _describe(query, style)
        return
    if query is None:
        raise InputError.at("", "QUERY", "is missing. To list the views: panelist sql --describe")
    import duckdb

    from ..api.querying import open_warehouse

    with open_warehouse(home, lambda text: say(f"Warning: {text}")) as connection:
        try:
            result = connection.execute(query)
            if result is None or not result.description:
                raise InputError.at("", "query", "holds no statement")
            names = [column[0] for column in result.description]
            rows = (row for batch in iter(lambda: result.fetchmany(2048), []) for row in batch)
            _PRINTERS[style](names, rows)
        except duckdb.Error as error:
            raise InputError.at("", "query", str(error)) from None


def _describe(view: str | None, style: Format) -> None:
    from ..warehouse.dictionary import views_by_topic
    from ..warehouse.tables.catalog import table_named

    if view is None:
        names = ["topic", "view", "meaning"]
        topics = views_by_topic().items()
        rows = [(topic, one.name, one.row) for topic, tables in topics for one in tables]
        parts = {topic: [(one.name, one.row) for one in tables] for topic, tables in topics}
    else:
        table, names = table_named(view.strip().lower()), ["column", "type", "meaning"]
        rows = [(column.name, column.type, column.meaning) for column in table.columns]
        parts = {f"{table.name}: {table.row}": [(n, f"({t}) {text}") for n, t, text in rows]}
    if style == Format.table:
        print("\n\n".join(as_definitions(*part) for part in parts.items()))
    else:
        _PRINTERS[style](names, iter(rows))


def _print_table(names: list[str], rows: Iterator[tuple[Any, ...]]) -> None:
    print(as_table(names, list(islice(rows, _MOST_TABLE_ROWS))))
    if next(rows, None) is not None:
        say(f"Only the first {_MOST_TABLE_ROWS:,} rows are shown. --format csv gives all.")


def _print_csv(names: list[str], rows: Iterator[tuple[Any, ...]]) -> None:
    writer = csv.writer(sys.stdout)
    is_terminal = sys.stdout.isatty()
    for row in chain([names], rows):
        cells = map(_csv_cell, row)
        # A file or a pipe gets the exact text.
        writer.writerow(printable(c) if is_terminal and isinstance(c, str) else c for c in cells)


def _print_json(names: list[str], rows: Iterator[tuple[Any, ...]]) -> None:
    # A join repeats names, and an object would keep only the last of each.
    keys = [f"{n}_{names[:at].count(n)}" if n in names[:at] else n for at, n in enumerate(names)]
    sys.stdout.write("[")
    for at, row in enumerate(rows):
        sys.stdout.write(",\n" * bool(at) + json.dumps(dict(zip(keys, _plain(row), strict=True))))
    print("]")


_PRINTERS = {"table": _print_table, "csv": _print_csv, "json": _print_json}


def _csv_cell(value: Any) -> Any:
    plain = _plain(value)
    if isinstance(plain, str):
        return spreadsheet_safe(plain)
    return json.dumps(plain, ensure_ascii=False) if isinstance(plain, bool | list | dict) else plain


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, list | tuple):
        return [_plain(entry) for entry in value]
    if isinstance(value, dict):
        return {str(key): _plain(entry) for key, entry in value.items()}
    return value.isoformat() if isinstance(value, date) else str(value)
