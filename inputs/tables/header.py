"""Finds a table's header below any titles and notes."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from .cells import column_name

NumberedCells = tuple[int, list[str]]

ROWS_SEARCHED = 30
_LONGEST_NAME = 60


class Header(NamedTuple):
    at: int
    matches: int
    names: int

    @property
    def fit(self) -> tuple[int, bool, int, int]:
        """Orders the headers that different delimiters would give."""
        return self.matches, self.names > 1, -self.at, self.names


def find_header(top: Sequence[Sequence[str]], expected: Collection[str]) -> Header:
    """Finds the first row with the most expected names, or else the first of several cells."""
    rows = []
    for at, cells in enumerate(top):
        names = {column_name(cell) for cell in cells if len(cell) <= _LONGEST_NAME} - {""}
        rows.append(Header(at, len(names.intersection(expected)), len(names)))
    best = max(rows, key=lambda row: row.matches, default=Header(0, 0, 0))
    if best.matches:
        return best
    filled = [row for row in rows if row.names]
    return next((row for row in filled[:3] if row.names > 1), filled[0] if filled else best)


def without_export_headers(rows: Iterator[NumberedCells]) -> Iterator[NumberedCells]:
    """Yields the rows under a header, less the two further header rows of a Qualtrics export."""
    first = list(islice(rows, 2))
    marked = [
        at
        for at, (_, cells) in enumerate(first, 1)
        if any(cells) and all(cell.startswith('{"ImportId"') for cell in cells if cell)
    ]
    return chain(first[max(marked, default=0) :], rows)
