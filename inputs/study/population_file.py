"""Reads people's answers by group, from a table with a row or a column for each option."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple
from unicodedata import normalize

from ...schemas.design import Design
from ...schemas.errors import InputError
from ...schemas.parts.base import LONGEST_ID, Id, Text
from ...schemas.parts.choices import Population
from ...schemas.parts.variants import every_variant
from ...schemas.phrases import listed, quoted, spelling, suggestion
from ..tables.cells import CountReader, KnownNames, column_name, tidy, usual_spellings, whole_number
from ..tables.sample_keys import require_columns
from ..tables.table_file import Row, TableFile
from .table_source import TableSource

_Role = Literal["item_id", "group", "option_id", "count"]
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_ROLES: tuple[_Role, ...] = ("item_id", "group", "option_id", "count")


class PopulationSource(TableSource):
    """An entry of `populations` that names a file."""

    id: Id
    label: str | None = None
    source: Text | None = None
    match: Text | None = None
    columns: dict[_Role, Text] = {}
    # Cells, or columns, that stand for no answer.
    missing: tuple[str | None, ...] = ()


class _Answer(NamedTuple):
    number: int
    column: str
    group: str
    item_id: str
    option_id: str
    # As typed; None where each row is one person's answer.
    count_text: str | None


def read_population(study_path: Path, source: PopulationSource, design: Design) -> Population:
    columns = {role: column_name(source.columns.get(role, role)) for role in _ROLES}
    table = source.opened(study_path, set(columns.values()))
    rows = list(table.rows())
    if rows:
        require_columns(
            table, [columns[r] for r in _ROLES if r == "item_id" or r in source.columns]
        )
    found = list(_Answers(table, columns, source, design).of(rows))
    answers = _added_up(table, found)
    if table.problems:
        raise InputError(table.problems)
    if not answers:
        raise table.stopped("", "has no answers. It needs item_id, group, and option_id or counts")
    stated = source.model_dump(include={"id", "label", "source", "match"}, exclude_unset=True)
    return Population(**stated, answers=answers)


class _Answers:
    def __init__(
        self, table: TableFile, columns: dict[_Role, str], source: PopulationSource, design: Design
    ) -> None:
        self._table, self._columns, self._design = table, columns, design
        self._whole_group = source.id
        self._missing = {"", *(spelling(word or "null") for word in source.missing)}
        self._names: dict[str, dict[str, str]] = {}

    def of(self, rows: list[tuple[int, Row]]) -> Iterator[_Answer]:
        table, columns = self._table, self._columns
        items, grouped = KnownNames(self._design.items), columns["group"] in table.columns
        typed_groups = [_group_name(row.get(columns["group"])) for _, row in rows]
        groups = usual_spellings(typed_groups)
        for (number, row), typed_group in zip(rows, typed_groups, strict=True):
            typed_item = tidy(row.get(columns["item_id"]))
            item_id = items.find(typed_item) or typed_item
            group = groups[typed_group] if grouped else self._whole_group
            if item_id not in self._design.items:
                cause = f"{quoted(item_id)} is not in the study. "
                table.refuse(
                    number, columns["item_id"], cause + suggestion(item_id, self._design.items)
                )
            elif not group or _CONTROL.search(group) or len(group) > LONGEST_ID:
                table.refuse(
                    number,
                    columns["group"],
                    f"takes one line of 1 to {LONGEST_ID} printable characters",
                )
            else:
                table.refuse_error_cells(number, row, [columns["group"]])
                for column, name, count in self._choices(row):
                    if option_id := self._option(number, column, item_id, name):
                        is_long = column == columns["option_id"]
                        place = columns["count"] if is_long else column
                        yield _Answer(number, place, group, item_id, option_id, count)

    def _choices(self, row: Row) -> Iterator[tuple[str, str, str | None]]:
        """Yields the column, the option's name and the count of each answer in a row."""
        table, chosen, counted = self._table, self._columns["option_id"], self._columns["count"]
        if chosen in table.columns:
            count = tidy(row.get(counted)) if counted in table.columns else None
            given = [(chosen, tidy(row.get(chosen)), count)]
        else:
            others = (name for name in table.columns if name not in self._columns.values())
            given = [(name, table.headers[name], tidy(row.get(name))) for name in others]
        for column, name, count in given:
            if count != "" and self._missing.isdisjoint(map(spelling, (name, count or "1"))):
                yield column, name, count

    def _option(self, number: int, column: str, item_id: str, name: str) -> str | None:
        """Returns the option with this id or, failing that, this text or alias."""
        options = self._design.options_of(self._design.items[item_id])
        if item_id not in self._names:
            worded = {
                spelling(text): option.id
                for option in options
                for wording in (option.text, *option.aliases)
                for _, text in every_variant(wording)
            }
            self._names[item_id] = (
                worded | {spelling(o.id): o.id for o in options} | {o.id: o.id for o in options}
            )
        names = self._names[item_id]
        if (
            found := names.get(name)
            or names.get(spelling(name))
            or names.get(str(whole_number(name)))
        ):
            return found
        ids = listed(option.id for option in options)
        cause = f"{quoted(name)} is not an option of {item_id}, which has {ids}. "
        cause += "If it stands for no answer, list it under missing"
        self._table.refuse(number, column, cause)
        return None


def _added_up(table: TableFile, found: list[_Answer]) -> dict[str, dict[str, dict[str, float]]]:
    read_count = CountReader(answer.count_text for answer in found if answer.count_text)
    answers: dict[str, dict[str, dict[str, float]]] = {}
    first_line: dict[tuple[str, str, str], int] = {}
    for number, column, group, item_id, option_id, text in found:
        if text is not None and (group, item_id, option_id) in first_line:
            first = table.place(first_line[group, item_id, option_id])
            table.refuse(
                number, column, f"repeats {group} on {item_id} and {option_id}, of {first}"
            )
            continue
        first_line[group, item_id, option_id] = number
        try:
            count = 1.0 if text is None else read_count(text)
        except ValueError as error:
            table.refuse(number, column, f"{quoted(text)} {error}")
            continue
        if count:
            counts = answers.setdefault(group, {}).setdefault(item_id, {})
            counts[option_id] = counts.get(option_id, 0) + count
    return answers


def _group_name(cell: object) -> str:
    """Returns the name with single spaces and composed accents."""
    return normalize("NFC", re.sub(r"[^\S\n]+", " ", tidy(cell)))
