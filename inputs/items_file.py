"""Items from a table, as the mappings that a study file would hold inline."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from ..schemas.base import Part, Text
from ..schemas.errors import InputError, Problem
from ..schemas.instrument import Item
from ..schemas.text import load_json, storable
from . import cells, limits
from .table_file import Row, TableFile
from .text_file import check_file
from .wording import listed, quoted, suggestion
from .yaml_file import KeyPath, dotted

_FIELDS = [name for name in Item.model_fields if name != "extra"]
_Mappable = Literal[(*_FIELDS, "reverse")]  # type: ignore[valid-type]
_LISTS = {"sources": ("s", "cite"), "claims": ("c", "text")}


class ItemSource(Part):
    """The long form of a study's `items` key."""

    file: Text
    sheet: Text | None = None
    columns: dict[_Mappable, Text] = {}


@dataclass
class FileItems:
    table: TableFile
    columns: dict[str, str]
    items: list[dict[str, Any]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)

    def problem(self, keys: KeyPath, cause: str) -> Problem:
        """`keys` start with the item's position."""
        at, *inside = keys
        if inside:
            inside[0] = self.columns.get(str(inside[0]), inside[0])
        place = self.table.place(self.lines[int(at)], dotted(tuple(inside)))
        return Problem(str(self.table.path), place, cause)


def read_items(path: Path, source: ItemSource, needed: list[str]) -> FileItems:
    """`needed` are the fields that no item of this study can do without."""
    check_file(path, limits.ITEM_FILE_BYTES)
    mapped = {name: cells.column_name(column) for name, column in source.columns.items()}
    table = TableFile(path, {*_FIELDS, *mapped.values()}, source.sheet)
    rows = []
    for numbered in table.rows():
        rows.append(numbered)
        if len(rows) > limits.ITEMS:
            raise table.stopped("", f"is over the limit of {limits.ITEMS:,} items")
    if not rows:
        raise table.stopped("", "has no items. It needs a header row, and a row for each item")
    taken = {*mapped.values(), *(["direction"] if "reverse" in mapped else [])}
    columns = {name: name for name in _FIELDS if name in table.columns and name not in taken}
    found = FileItems(table, columns | mapped)
    _check_columns(found, needed)
    for position, (number, row) in enumerate(rows, 1):
        found.items.append({"id": str(position)} | _item(found, number, row))
        found.lines.append(number)
    return found


def _check_columns(found: FileItems, needed: list[str]) -> None:
    table, have = found.table, set(found.columns)
    causes = [
        f"has no column {column}, which the study maps to {name}. "
        + suggestion(column, table.columns)
        for name, column in found.columns.items()
        if column not in table.columns
    ]
    have |= {"direction"} if "reverse" in have else set()
    if missing := [name for name in needed if name not in have]:
        mapping = ", ".join(f"{name}: COLUMN" for name in missing)
        cause = (
            f"has no column for {listed(missing)}. Its columns are {listed(table.columns)}. "
            "Add what is missing, or map it in the study: "
            f"items: {{file: {table.path.name}, columns: {{{mapping}}}}}"
        )
        if "direction" in missing:
            cause += (
                ". direction takes 1 and -1, or + and -. "
                "Map reverse instead to a column in which true or 1 marks a reversed item"
            )
        causes.append(cause)
    if causes:
        raise InputError([Problem(str(table.path), "", cause) for cause in causes])


def _item(found: FileItems, number: int, row: Row) -> dict[str, Any]:
    item: dict[str, Any] = {}
    for name, column in found.columns.items():
        text = cells.tidy(row.get(column))
        if name in _LISTS and text:
            item[name] = _entries(name, row[column])
        elif text or name in ("id", "text"):
            item[name] = text
    if "reverse" in found.columns:
        _apply_reverse(found, number, item)
    used = found.columns.values()
    extra = {name: value for name, value in row.items() if name not in used}
    if isinstance(extra.get("extra"), dict):
        extra |= extra.pop("extra")
    item["extra"] = {name: cells.tidy(value) for name, value in extra.items()}
    if storable(whole := cells.tidy(item)) != whole:
        found.table.refuse(number, "", "holds half of a surrogate pair, which is not a character")
    return item


def _apply_reverse(found: FileItems, number: int, item: dict[str, Any]) -> None:
    text, column = item.pop("reverse", "false"), found.columns["reverse"]
    reverse = True if text.lower() in ("r", "reverse", "reversed") else cells.truth(text)
    sign = -1 if reverse else 1
    if reverse is None:
        cause = f"{quoted(text)} is not true, false, 1 or 0. Map a column of signs to direction"
        found.table.refuse(number, column, cause)
    elif "direction" in item and cells.direction(item["direction"]) != sign:
        found.table.refuse(number, column, "contradicts the direction of this item")
    item["direction"] = str(sign)


def _entries(name: str, value: Any) -> Any:
    """A cell holds a JSON list, or one source or claim to a line."""
    if not isinstance(value, str):
        return value
    text = cells.tidy(value)
    if text.startswith("["):
        try:
            return load_json(text)
        except ValueError:
            if text[1:].lstrip().startswith("{"):
                return text
    prefix, key = _LISTS[name]
    lines = filter(None, map(cells.tidy, text.split("\n")))
    return [{"id": f"{prefix}{at}", key: line} for at, line in enumerate(lines, 1)]
