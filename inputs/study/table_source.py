"""Describes a table that a study file names."""

from collections.abc import Collection
from pathlib import Path

from ...schemas import limits
from ...schemas.parts.base import Part, Text
from ...schemas.phrases import suggestion
from ..tables.cells import column_name
from ..tables.table_file import TableFile
from ..tables.text_file import check_file


class TableSource(Part):
    file: Text
    sheet: Text | None = None

    def opened(self, study_path: Path, expected: set[str]) -> TableFile:
        path = study_path.parent / self.file.replace("\\", "/")
        check_file(path, limits.ITEM_FILE_BYTES)
        return TableFile(path, expected, self.sheet)


class FieldSource(TableSource):
    """A table of items or levels, whose other columns are fields for templates."""

    # Columns that stay in the protocol though no prompt uses them.
    keep: tuple[Text, ...] = ()

    @property
    def kept(self) -> list[str]:
        return [column_name(name) for name in self.keep]

    def check_kept(self, table: TableFile, fields: Collection[str]) -> None:
        for name in self.kept:
            if name not in fields:
                raise table.stopped("", f"has no column {name} to keep. {suggestion(name, fields)}")
