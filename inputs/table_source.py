"""How a study file names a table beside it."""

from pathlib import Path

from ..schemas import limits
from ..schemas.base import Part, Text
from .table_file import TableFile
from .text_file import check_file


class TableSource(Part):
    file: Text
    sheet: Text | None = None

    def opened(self, study_path: Path, expected: set[str]) -> TableFile:
        path = study_path.parent / self.file.replace("\\", "/")
        check_file(path, limits.ITEM_FILE_BYTES)
        return TableFile(path, expected, self.sheet)
