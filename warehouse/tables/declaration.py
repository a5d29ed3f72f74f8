"""Declares a table's columns once, for Parquet, DuckDB and the data dictionary."""

import re
from dataclasses import dataclass
from pathlib import Path

from ...schemas.samples import KEY_COLUMNS

_COLUMN = re.compile(r"(\w+) (varchar\[\]|varchar|bigint|double|boolean|timestamptz): (.+)")


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    meaning: str


SAMPLE_KEY = (
    Column("model_id", "varchar", "The panel model."),
    Column("item_id", "varchar", "The statement or question."),
    Column("framing_id", "varchar", "The framing or, with factors, the condition."),
    Column("session", "bigint", "The fresh conversation, counted from 1."),
)
RUN_ID = Column("run_id", "varchar", "The run.")


@dataclass(frozen=True)
class Table:
    name: str
    row: str
    columns: tuple[Column, ...]
    # A staged table is an input of the views, and not itself in the warehouse.
    staged: bool = False

    @property
    def column_names(self) -> list[str]:
        return [column.name for column in self.columns]


def declare(name: str, text: str, *, staged: bool = False) -> Table:
    """Reads a description, a blank line, and then `name type: meaning` or `sample key` per line.

    Every table gets `run_id` as its first column.
    """
    row, _, listing = text.strip().partition("\n\n")
    columns = [RUN_ID]
    for line in map(str.strip, listing.splitlines()):
        if line == "sample key":
            columns += SAMPLE_KEY
        elif match := _COLUMN.fullmatch(line):
            columns.append(Column(*match.groups()))
        else:
            raise ValueError(f"table {name}: {line!r} does not declare a column")
    return Table(name, " ".join(row.split()), tuple(columns), staged)


def query_in(path: Path) -> str:
    """Reads an SQL file, and replaces `{sample_key}` with the columns that identify a sample."""
    return path.read_text(encoding="utf-8").replace("{sample_key}", KEY_COLUMNS)
