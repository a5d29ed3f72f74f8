"""A factor whose levels are the rows of a table, such as personas."""

from pathlib import Path

from ..schemas import limits
from ..schemas.phrases import quoted
from .cells import tidy
from .spellings import name_key
from .table_file import TableFile
from .table_source import FieldSource


def read_levels(study_path: Path, source: FieldSource) -> tuple[list[dict[str, str]], TableFile]:
    """An `id` and the other columns for each row. Faults of single rows are the table's."""
    table = source.opened(study_path, {"id"})
    rows = list(table.rows())
    if not rows:
        raise table.stopped("", "has no levels. It needs a header row, and a row for each level")
    if len(rows) > limits.CONDITIONS:
        raise table.stopped("", f"is over the limit of {limits.CONDITIONS:,} conditions")
    source.check_kept(table, table.columns)
    levels, first_line = [], dict[str, int]()
    for position, (number, row) in enumerate(rows, 1):
        level = {"id": str(position)} | {name: tidy(row.get(name)) for name in table.columns}
        if not level["id"]:
            table.refuse(number, "id", "is empty")
        elif level["id"].startswith("```") or level["id"].casefold() in ("total", "totals"):
            table.refuse(number, "id", f"{quoted(level['id'])} is no level. Delete this row")
        elif (first := first_line.setdefault(name_key(level["id"]), number)) != number:
            cause = f"{quoted(level['id'])} is already the id of {table.place(first)}"
            table.refuse(number, "id", cause)
        else:
            levels.append(level)
    return levels, table
