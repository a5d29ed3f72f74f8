"""Reads items from a table, into the mappings that a study file would have inline."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ...schemas import limits
from ...schemas.errors import InputError, Problem
from ...schemas.parts.base import Text
from ...schemas.parts.instrument import Item
from ...schemas.phrases import listed, quoted, suggestion
from ...schemas.rules.keys import PLAIN_QUESTIONS
from ...schemas.rules.mappings import KeyPath, dotted
from ...schemas.text import storable
from ..tables import cells
from ..tables.table_file import Row, TableFile
from .list_cells import by_position, numbered_in, scale_in, texts_in
from .question_column import TEXT_COLUMNS
from .table_source import FieldSource
from .variant_columns import LevelIds, Spread, dotted_bases, expected_names, gathered, spread_of

_FIELDS = [name for name in Item.model_fields if name != "extra"]
_Mappable = Literal[(*_FIELDS, "reverse")]  # type: ignore[valid-type]
_READERS: dict[str, Callable[[Any], Any]] = {
    "sources": partial(numbered_in, prefix="s", key="cite"),
    "claims": partial(numbered_in, prefix="c", key="text"),
    "options": texts_in,
    "scale": scale_in,
    "answer": texts_in,
    "followups": texts_in,
}
# The fields that a model sees, which may have a column for each level.
_WORDED = ("text", "options", "answer", "followups")
# Names that item files also use for other things, such as `scale` for a questionnaire's subscale.
_AMBIGUOUS = ("options", "ordered", "scale", "answer", "match", "tolerance", "followups")


class ItemSource(FieldSource):
    """The long form of a study's `items` key. `options` may list a column for each option."""

    # Null says that the column of this name is not that field.
    columns: dict[_Mappable, Text | tuple[Text, ...] | None] = {}
    # A file with a row for each option.
    options: Text | FieldSource | None = None


class ItemNeeds(NamedTuple):
    """What the rest of the study says about its items."""

    required: list[str]
    # Fields that are required too, unless the file gives its items options or a scale.
    without_options: list[str]
    factors: LevelIds


@dataclass
class FileItems:
    source: ItemSource
    table: TableFile
    # The column of each field. With variants, it is the stem of their names.
    columns: dict[str, str]
    # Each field's columns, those of each option that has its own, and those of extra fields.
    fields: dict[str, Spread]
    options: dict[str, Spread]
    extras: dict[str, Spread] = field(default_factory=dict)
    items: list[dict[str, Any]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)

    def problem(self, keys: KeyPath, cause: str) -> Problem:
        """Locates a problem in the file. `keys` start with the item's position."""
        at, *inside = keys
        if inside:
            cause += self.how_to_ignore(str(inside[0]))
            inside[0] = self.columns.get(str(inside[0]), inside[0])
        place = self.table.place(self.lines[int(at)], dotted(tuple(inside)))
        return Problem(str(self.table.path), place, cause)

    def how_to_ignore(self, name: str) -> str:
        """Returns advice for a column that was taken as this field by its name alone."""
        if name not in _AMBIGUOUS or name not in self.fields or name in self.source.columns:
            return ""
        return (
            f". If the column {name} means something else, write "
            f"items: {{file: {self.source.file}, columns: {{{name}: null}}}}"
        )


def read_items(study_path: Path, source: ItemSource, needs: ItemNeeds) -> FileItems:
    mapped = {
        name: cells.column_name(c) for name, c in source.columns.items() if isinstance(c, str)
    }
    per_option = {
        name: cells.column_name(name)
        for names in source.columns.values()
        if isinstance(names, tuple)
        for name in names
    }
    texts = expected_names(mapped.get("text", "text"), needs.factors)
    texts = {*texts, *TEXT_COLUMNS}
    table = source.opened(study_path, {*_FIELDS, *mapped.values(), *per_option.values(), *texts})
    rows = []
    for numbered in table.rows():
        rows.append(numbered)
        if len(rows) > limits.ITEMS:
            raise table.stopped("", f"is over the limit of {limits.ITEMS:,} items")
    if not rows:
        raise table.stopped("", "has no items. It needs a header row, and a row for each item")
    usual = [name for name in TEXT_COLUMNS if name in table.columns]
    if (
        len(usual) == 1
        and "text" not in source.columns
        and not spread_of(table, "text", needs.factors)
    ):
        mapped["text"] = usual[0]
    taken = {*mapped.values(), *per_option.values(), *(["direction"] * ("reverse" in mapped))}
    columns = {name: name for name in _FIELDS if name not in {*taken, *source.columns}} | mapped
    fields = {
        name: spread
        for name, column in columns.items()
        if (spread := spread_of(table, column, needs.factors if name in _WORDED else {}))
    }
    options = {name: spread_of(table, stem, needs.factors) for name, stem in per_option.items()}
    found = FileItems(source, table, columns, fields, options)
    absent = [(column, name) for name, column in mapped.items() if name not in fields]
    absent += [(per_option[name], "options") for name, spread in options.items() if not spread]
    has_options = options or fields.keys() & {"options", "scale"}
    required = needs.required + ([] if has_options else needs.without_options)
    if (
        not has_options
        and needs.without_options
        and not fields.keys() & {"axis", "direction"}
        and not mapped.keys() & {"axis", "direction", "reverse"}
        and "text" in fields
    ):
        cause = f"has plain questions. {PLAIN_QUESTIONS} "
        cause += "To place statements on a compass, add the columns axis and direction, "
        cause += "or name the file's own with columns: {axis: ..., direction: ...}"
        raise table.stopped("", f"{cause}. Its columns are {listed(table.columns)}")
    _check_columns(table, absent, [n for n in required if n not in {*fields, *mapped}], mapped)
    found.extras = _extra_columns(found, needs.factors)
    for position, (number, row) in enumerate(rows, 1):
        found.items.append({"id": str(position)} | _item(found, number, row))
        found.lines.append(number)
    source.check_kept(table, dict.fromkeys(n for item in found.items for n in item["extra"]))
    return found


def _check_columns(
    table: TableFile, absent: list[tuple[str, str]], lacking: list[str], mapped: Collection[str]
) -> None:
    causes = [
        f"has no column {column}, which the study maps to {name}. "
        + suggestion(column, table.columns)
        for column, name in absent
    ]
    if missing := [name for name in lacking if not (name == "direction" and "reverse" in mapped)]:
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


def _extra_columns(found: FileItems, factors: LevelIds) -> dict[str, Spread]:
    used = {name for spread in (*found.fields.values(), *found.options.values()) for name in spread}
    extras = {}
    for stem in dotted_bases(found.table) if factors else ():
        spread = spread_of(found.table, stem, factors, needs_dot=True)
        if any(spread.values()) and used.isdisjoint(spread):
            extras[stem] = spread
            used |= {stem, *spread}
    plain: dict[str, Spread] = {n: {n: ()} for n in found.table.columns if n not in used}
    return plain | extras


def _item(found: FileItems, number: int, row: Row) -> dict[str, Any]:
    item: dict[str, Any] = {}
    for spread in (*found.fields.values(), *found.options.values()):
        found.table.refuse_error_cells(number, row, spread)
    for name, spread in found.fields.items():
        if any(cells.tidy(row.get(column)) for column in spread) or name in ("id", "text"):
            item[name] = gathered(row, spread, _READERS.get(name, cells.tidy))
    for name in item.keys() & _WORDED[1:]:
        item[name] = by_position(item[name])
    if found.options:
        texts = {name: gathered(row, spread) for name, spread in found.options.items()}
        item["options"] = [{"id": name, "text": text} for name, text in texts.items() if text]
    if "reverse" in found.fields:
        _apply_reverse(found, number, item)
    extra = {name: gathered(row, spread, keep_empty=True) for name, spread in found.extras.items()}
    if "extra" in extra and isinstance(row.get("extra"), dict):
        del extra["extra"]
        extra |= {name: cells.tidy(value) for name, value in row["extra"].items()}
    item["extra"] = extra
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
