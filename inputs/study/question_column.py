"""Finds the column of questions in a table that nobody has described."""

from itertools import islice
from pathlib import Path

from ...schemas import limits
from ...schemas.phrases import quoted
from ..tables.cells import tidy
from ..tables.table_file import TableFile
from ..tables.text_file import check_file

# The usual names for it, the surest first.
TEXT_COLUMNS = ("text", "question", "questions", "prompt", "prompts", "statement", "statements")
_ROWS_SAMPLED = 200
_FEWEST_WORDS = 4


def question_columns(path: Path) -> list[str]:
    """Returns the one column of questions, or else the columns to choose from."""
    check_file(path, limits.ITEM_FILE_BYTES)
    table = TableFile(path, {"id", *TEXT_COLUMNS})
    rows = [row for _, row in islice(table.rows(), _ROWS_SAMPLED)]
    if asked := next((one for one in table.headers.values() if _is_question(one)), None):
        cause = f"begins with {quoted(asked)}, which is no heading. "
        cause += "Add a first row that names each column, such as: question"
        raise table.stopped("", cause)
    if not rows:
        raise table.stopped("", "has no questions. It needs a header row, and a row for each")
    if len(named := [name for name in table.columns if name in TEXT_COLUMNS]) == 1:
        return named
    worded = [
        name
        for name in table.columns
        if 2 * sum(_is_sentence(tidy(row.get(name))) for row in rows) > len(rows)
    ]
    return worded if len(worded) == 1 and not named else table.columns


def _is_sentence(text: str) -> bool:
    return text.endswith(("?", "？", "؟", "。")) or len(text.split()) >= _FEWEST_WORDS


def _is_question(heading: str) -> bool:
    """A heading may be a short question, such as "Asked?", but is hardly ever a whole sentence."""
    is_closed = heading.strip().endswith(("?", "？", "؟", "。", "."))
    return len(heading.split()) > 2 * _FEWEST_WORDS or (is_closed and len(heading.strip()) > 10)
