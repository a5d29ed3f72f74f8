"""Formats rows as aligned plain text. Rich's `Table` takes seconds for a few thousand rows."""

import shutil
import textwrap
from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal

from rich.cells import cell_len

from .output import printable

_WIDEST_CELL = 80


def as_table(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    cells = [[_cell(value) for value in row] for row in (headings, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    numeric = [any(_is_number(row[at]) for row in rows) for at in range(len(headings))]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(
        "  ".join(
            _padded(cell, width, right=right)
            for cell, width, right in zip(row, widths, numeric, strict=True)
        ).rstrip()
        for row in cells
    )


def as_definitions(heading: str, entries: Sequence[tuple[str, str]]) -> str:
    """Lists names with their explanations, wrapped to the terminal."""
    width, indent = shutil.get_terminal_size((100, 24)).columns, max(len(n) for n, _ in entries) + 4
    lines = [textwrap.fill(heading, width)]
    for name, text in entries:
        first = f"  {name}".ljust(indent)
        lines.append(
            textwrap.fill(text, width, initial_indent=first, subsequent_indent=" " * indent)
        )
    return "\n".join(lines)


def dollars(usd: float | None) -> str:
    if usd is None:
        return "unknown"
    return f"${usd:,.2f}" if usd >= 0.1 or not usd else f"${usd:.4f}"


def _padded(cell: str, width: int, *, right: bool) -> str:
    padding = " " * (width - cell_len(cell))
    return padding + cell if right else cell + padding


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.6g}" if abs(value) < 1e6 else f"{value:.0f}"
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M:%S}"
    text = "null" if value is None else str(value).replace("\n", "\\n").replace("\t", "\\t")
    return printable(text if len(text) <= _WIDEST_CELL else text[: _WIDEST_CELL - 3] + "...")
