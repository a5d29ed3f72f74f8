"""Lists every value that differs between two derivations of a run."""

from collections.abc import Iterator
from itertools import takewhile

import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection

from ..queries.database import bind, workspace
from ..run_folder import RunFolder
from .catalog import TABLES
from .declaration import Table
from .parquet import table_path
from .protocol_tables import RUN_TABLES

# Sums of floats may differ in their last digits.
_DECIMALS = 9
_LONGEST_VALUE = 60


def moved_figures(before: RunFolder, after: RunFolder) -> list[str]:
    """Returns lines such as `axis_scores a tax pooled ci_low: -1.5 -> -2.0`.

    A view or a column that only one of them has is not compared.
    """
    lines: list[str] = []
    with workspace() as connection:
        for table in TABLES.values():
            in_both = all(table_path(run, table).is_file() for run in (before, after))
            if table in RUN_TABLES or not in_both:
                continue
            stored = pq.read_schema(table_path(before, table)).names
            bind(connection, before, [table], "old_")
            bind(connection, after, [table], "new_")
            names = [name for name in table.column_names[1:] if name in stored]
            lines += _moved_in(connection, table, names)
    return lines


def _moved_in(connection: DuckDBPyConnection, table: Table, names: list[str]) -> Iterator[str]:
    key = _key_of(connection, table, names)
    floats = {column.name for column in table.columns if column.type == "double"}
    values = [name for name in names if name not in key]
    # Adding zero makes 0.0 of -0.0.
    exact = [f'round("{n}", {_DECIMALS}) + 0' if n in floats else f'"{n}"' for n in values]
    texts = f"[{', '.join(f'({value})::varchar' for value in exact)}]::varchar[]"
    rows = f"select row({_listed(key)}) as key, {texts} as texts from"
    changed = connection.execute(
        f"""select key, old.texts, new.texts
        from ({rows} old_{table.name}) as old full join ({rows} new_{table.name}) as new using (key)
        where old.texts is distinct from new.texts order by key"""
    ).fetchall()
    for parts, old, new in changed:
        row = " ".join([table.name, *(_short(str(part)) for part in parts if part is not None)])
        if old is None or new is None:
            shown = zip(values, old or new or [], strict=True)
            held = ", ".join(f"{name} {_short(text)}" for name, text in shown if text is not None)
            yield f"{row}: {'added' if old is None else 'removed'}" + f" ({held})" * bool(held)
            continue
        for name, was, now in zip(values, old, new, strict=True):
            if was != now:
                yield f"{row} {name}: {_short(was)} -> {_short(now)}"


def _key_of(connection: DuckDBPyConnection, table: Table, names: list[str]) -> list[str]:
    """Returns the leading columns that identify a row: its ids, and more until it is unique."""
    ids = len(list(takewhile(lambda name: name.endswith("_id") or name == "session", names)))
    for length in range(max(ids, 1), len(names)):
        repeated = f"{table.name} group by {_listed(names[:length])} having count(*) > 1"
        query = f"select 1 from old_{repeated} union all select 1 from new_{repeated} limit 1"
        if not connection.execute(query).fetchall():
            return names[:length]
    return names


def _listed(names: list[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)


def _short(text: str | None) -> str:
    if text is None:
        return "none"
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST_VALUE else line[:_LONGEST_VALUE] + "…"
