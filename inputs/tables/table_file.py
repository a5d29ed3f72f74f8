"""Streams the rows of users' tables: CSV, TSV, TXT, XLSX, JSON, JSON Lines and Parquet."""

import csv
import json
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from ...schemas import limits
from ...schemas.errors import InputError, Problem
from ...schemas.phrases import quoted
from .cells import column_name, tidy
from .file_kinds import other_kind
from .header import ROWS_SEARCHED, NumberedCells, find_header, without_export_headers
from .text_file import check_file, open_text

Row = dict[str, Any]

# The file that a data frame was written to. Its lines are the frame's rows.
FRAME_SUFFIX = ".frame"
_DELIMITERS = ",\t;|"
_SPREADSHEET_ERRORS = ("#NAME?", "#VALUE!", "#REF!", "#DIV/0!", "#N/A", "#NUM!", "#ERROR!")
_QUOTING = "A cell that holds a quote is put in quotes, with its own quotes doubled"


class TableFile:
    """Reads rows by normalised column name. The `expected` names identify the header.

    Faults of single rows gather in `problems`; one that stops the reading raises InputError.
    """

    def __init__(self, path: Path, expected: Collection[str], sheet: str | None = None) -> None:
        self.path = path
        self.problems: list[Problem] = []
        # Known once the first row is read. JSON Lines adds to them as it goes.
        self.columns: list[str] = []
        # Each column's header as it was typed.
        self.headers: dict[str, str] = {}
        self.has_header = True
        self.is_json = False
        self._expected, self._sheet = expected, sheet
        self._unit = "row" if path.suffix == FRAME_SUFFIX else "line"

    def place(self, number: int, column: str = "") -> str:
        return f"{self._unit} {number}" + (f", {column}" if column else "")

    def refuse(self, number: int, column: str, cause: str) -> None:
        self.problems.append(Problem(str(self.path), self.place(number, column), cause, number))
        if len(self.problems) >= limits.PROBLEMS:
            raise self.stopped("", "has too many problems to read further")

    def refuse_error_cells(self, number: int, row: Row, columns: Iterable[str]) -> None:
        """Refuses an error that a spreadsheet saved in place of what the cell held."""
        for column in () if self.is_json else columns:
            if (text := row.get(column)) in _SPREADSHEET_ERRORS:
                cause = (
                    "is a spreadsheet's error. Restore the text, or use JSON Lines if it is meant"
                )
                self.refuse(number, column, f"{text} {cause}")

    def stopped(self, place: str, cause: str) -> InputError:
        return InputError([*self.problems, Problem(str(self.path), place, cause)])

    def rows(self) -> Iterator[tuple[int, Row]]:
        """Yields each row that holds anything, with the line on which it starts."""
        start = check_file(self.path)
        if kind := other_kind(self.path, start):
            raise self.stopped("", f"is {kind}")
        if start.startswith(b"PK\x03\x04"):
            from .workbook import sheet_rows

            self._unit = "row"
            yield from self._under_header(sheet_rows(self.path, self._expected, self._sheet))
            return
        if start.startswith(b"PAR1"):
            from .parquet_file import parquet_rows

            self._unit, self.is_json = "row", True
            yield from self._objects(parquet_rows(self.path))
            return
        with open_text(self.path) as file:
            opening = file.read(4096).lstrip()
            file.seek(0)
            self.is_json = opening.startswith(("{", "["))
            if opening.startswith("[") and opening[1:].lstrip().startswith("{"):
                yield from self._json_array(file)
            elif re.match(r"\{\s*\n", opening):
                cause = "is one JSON object. A table is a list of objects, or one object to a line"
                raise self.stopped("", cause)
            elif opening.startswith("{") or self.path.suffix.lower() in (".jsonl", ".ndjson"):
                yield from self._json_lines(file)
            else:
                yield from self._under_header(self._delimited(file))

    def _lines(self, file: TextIO) -> Iterator[str]:
        while line := file.readline(limits.ROW_CHARACTERS):
            if len(line) == limits.ROW_CHARACTERS:
                raise self.stopped("", f"has a line over {limits.ROW_CHARACTERS:,} characters")
            yield line

    def _delimited(self, file: TextIO) -> Iterator[NumberedCells]:
        csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_CHARACTERS))
        top = list(islice(self._lines(file), ROWS_SEARCHED))
        file.seek(0)
        headers = {
            mark: find_header(
                [next(csv.reader([line], delimiter=mark, skipinitialspace=True)) for line in top],
                self._expected,
            )
            for mark in _DELIMITERS
        }
        mark = max(headers, key=lambda mark: headers[mark].fit)
        header = headers[mark]
        # In a list of sentences, one that starts "Note, ..." is not a header.
        is_table = (
            header.matches > 1
            or header.matches == header.names == 1
            or (mark == "\t" and header.names > 1)
        )
        if self.path.suffix.lower() == ".txt" and not is_table:
            self.has_header = False
            yield 0, ["text"]
            yield from ((number, [line]) for number, line in enumerate(self._lines(file), 1))
            return
        padded = bool(top) and f"{mark} " in top[header.at]
        lines = islice(self._lines(file), header.at, None)
        reader = csv.reader(lines, delimiter=mark, skipinitialspace=padded, strict=not padded)
        number = header.at + 1
        try:
            for cells in reader:
                yield number, cells
                number = header.at + reader.line_num + 1
        except csv.Error as error:
            cause = f"has a stray or unclosed quote ({error}). {_QUOTING}"
            raise self.stopped(self.place(number), cause) from None

    def _under_header(self, rows: Iterator[NumberedCells]) -> Iterator[tuple[int, Row]]:
        header_number, header = next(rows, (1, []))
        names = [column_name(cell) for cell in header]
        while names and not names[-1]:
            names.pop()
        self.columns = [name for name in names if name]
        self.headers = dict(zip(names, map(tidy, header), strict=False))
        for name in {name for name in self.columns if names.count(name) > 1}:
            raise self.stopped(self.place(header_number), f"has two columns named {name}")
        for number, cells in without_export_headers(rows):
            if cells == header or not any(map(str.strip, cells)):
                continue
            if surplus := [cell for cell in cells[len(names) :] if cell.strip()]:
                cause = (
                    f"{quoted(surplus[0])} is in a column with no name. "
                    "Name the column, or put quotes around text that holds the separator"
                )
                self.refuse(number, "", cause)
                continue
            row = dict(zip(names, cells, strict=False))
            row.pop("", None)
            yield number, row

    def _json_lines(self, file: TextIO) -> Iterator[tuple[int, Row]]:
        for number, line in enumerate(self._lines(file), 1):
            try:
                value = _JSON.decode(line)
            except (ValueError, RecursionError) as error:
                if tidy(line):
                    self.refuse(number, "", f"{_json_fault(error)}. Each line is one JSON object")
                continue
            if row := self._named(number, value):
                yield number, row

    def _json_array(self, file: TextIO) -> Iterator[tuple[int, Row]]:
        if self.path.stat().st_size > limits.ITEM_FILE_BYTES:
            raise self.stopped("", "is too large for one JSON array. Write one object per line")
        try:
            values = _JSON.decode(file.read())
        except (ValueError, RecursionError) as error:
            place = self.place(error.lineno) if isinstance(error, json.JSONDecodeError) else ""
            raise self.stopped(place, _json_fault(error)) from None
        self._unit = "entry"
        yield from self._objects(values)

    def _objects(self, values: Iterable[Any]) -> Iterator[tuple[int, Row]]:
        for number, value in enumerate(values, 1):
            if row := self._named(number, value):
                yield number, row

    def _named(self, number: int, value: Any) -> Row | None:
        if not isinstance(value, dict):
            self.refuse(number, "", "is not a JSON object")
            return None
        if list(value) == self.columns:
            return value
        row = {column_name(key): entry for key, entry in value.items()}
        if len(row) < len(value):
            self.refuse(number, "", "has two keys that differ only in case or spacing")
        self.headers |= {column_name(key): key for key in value}
        self.columns += [name for name in row if name not in self.columns]
        return row


def _without_repeats(pairs: list[tuple[str, Any]]) -> Row:
    merged = dict(pairs)
    if len(merged) < len(pairs):
        for key, value in pairs:
            if merged[key] != value:
                raise ValueError(f"has the key {quoted(key)} twice")
    return merged


def _json_fault(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"is not valid JSON ({error.msg}, column {error.colno})"
    return "is nested too deeply" if isinstance(error, RecursionError) else str(error)


# Numbers stay as typed, like every cell of a CSV file. pandas writes an empty cell as NaN.
_JSON = json.JSONDecoder(
    object_pairs_hook=_without_repeats,
    parse_int=str,
    parse_float=str,
    parse_constant=lambda _: None,
)
