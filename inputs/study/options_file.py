"""Reads items' options from a table with a row for each option."""

from pathlib import Path
from typing import Any

from ...schemas.phrases import listed, quoted, suggestion
from ...schemas.rules.mappings import Raw
from ..tables import cells
from ..tables.table_file import Row
from .list_cells import by_position, texts_in
from .table_source import FieldSource
from .variant_columns import LevelIds, Spread, expected_names, gathered, spread_of

_OWN_COLUMNS = ("item_id", "id", "value", "declines", "fixed", "aliases")


class OptionsFile:
    def __init__(self, study_path: Path, source: FieldSource, factors: LevelIds) -> None:
        self._source, self._factors = source, factors
        self.table = source.opened(study_path, {*_OWN_COLUMNS, *expected_names("text", factors)})
        # The columns that are options' fields. Known once the rows are read.
        self.fields: list[str] = []

    def add_to(self, items: list[Raw]) -> None:
        """Gives each item its options. Faults of single rows are the table's."""
        table, rows = self.table, list(self.table.rows())
        if not rows:
            raise table.stopped("", "has no options. It needs a header row, and a row for each")
        texts = spread_of(table, "text", self._factors)
        if missing := ["item_id"] * ("item_id" not in table.columns) + ["text"] * (not texts):
            cause = f"has no column {listed(missing)}. Its columns are {listed(table.columns)}"
            raise table.stopped("", cause)
        self.fields = [name for name in table.columns if name not in {*_OWN_COLUMNS, *texts}]
        self._source.check_kept(table, self.fields)
        spellings = {
            name: cells.usual_spellings(cells.tidy(row.get(name)) for _, row in rows)
            for name in self.fields
        }
        by_id, options = {str(item.get("id")): item for item in items}, dict[str, list[Raw]]()
        known = cells.KnownNames(by_id)
        for number, row in rows:
            table.refuse_error_cells(number, row, [*texts, *self.fields])
            if item_id := self._item_of(number, row, known, by_id):
                option = self._option(number, row, texts, options.setdefault(item_id, []))
                extra = {name: spellings[name][cells.tidy(row.get(name))] for name in self.fields}
                options[item_id].append(option | {"extra": {k: v for k, v in extra.items() if v}})
        for item_id, own in options.items():
            by_id[item_id]["options"] = own

    def _item_of(
        self, number: int, row: Row, known: cells.KnownNames, items: dict[str, Raw]
    ) -> str | None:
        given = cells.tidy(row.get("item_id"))
        if not (item_id := known.find(given)):
            cause = f"{quoted(given)} is not an item of the study. {suggestion(given, items)}"
            self.table.refuse(number, "item_id", cause if given else "is empty")
        elif items[item_id].get("options"):
            cause = f"item {item_id} has options in the item file too. Keep one of the two"
            self.table.refuse(number, "item_id", cause)
        return item_id

    def _option(self, number: int, row: Row, texts: Spread, earlier: list[Raw]) -> Raw:
        table, given = self.table, {name: cells.tidy(row.get(name)) for name in _OWN_COLUMNS}
        option: dict[str, Any] = {"id": given["id"] or str(len(earlier) + 1)}
        option["text"] = gathered(row, texts)
        if not option["text"]:
            table.refuse(number, "text", "is empty")
        if any(one["id"] == option["id"] for one in earlier):
            table.refuse(number, "id", f"{quoted(option['id'])} is already an option of this item")
        if given["aliases"]:
            option["aliases"] = by_position(texts_in(row["aliases"]))
        for name, read, forms in (
            ("value", cells.whole_number, "a whole number"),
            ("declines", cells.truth, "true or false"),
            ("fixed", cells.truth, "true or false"),
        ):
            if given[name] and (found := read(given[name])) is None:
                table.refuse(number, name, f"takes {forms}, not {quoted(given[name])}")
            elif given[name]:
                option[name] = found
        return option
