"""Every table of the warehouse, and the SQL that computes those that are views.

`views/<scope>/<name>.sql` computes one run's rows, under a comment that declares them. A file
whose name starts with `_` is a step that several views share, and is not stored.
"""

import re
from dataclasses import dataclass, replace
from graphlib import TopologicalSorter
from itertools import takewhile
from pathlib import Path

from ..schemas.study import Study
from .declaration import Table, declare, query_in
from .protocol_tables import PROTOCOL_TABLES, RUN_TABLES
from .record_tables import GRADING_ATTEMPTS, PANEL_ATTEMPTS, READER_ATTEMPTS, RECORD_TABLES

_FOLDER = Path(__file__).parent / "views"
_INPUT = re.compile(r"\b(?:from|join)\s+(\w+)")


@dataclass(frozen=True)
class View:
    name: str
    # Its folder, which says in which runs it has rows: see `scopes_of`.
    scope: str
    sql: str
    table: Table | None


def scopes_of(study: Study) -> set[str]:
    """The folders whose views are computed for a study. All others have no rows."""
    applies = {
        "grading": study.graders,
        "factors": study.preset.scorer == "scale" and len(study.design.conditions) > 1,
        "keys": study.answer_key,
        "followups": study.design.has_followups,
        "populations": study.populations,
    }
    return {"common", study.kind, *(scope for scope, needed in applies.items() if needed)}


def _read_view(path: Path) -> View:
    lines = query_in(path).splitlines()
    header = [line[2:].strip() for line in takewhile(lambda line: line.startswith("--"), lines)]
    table = None if path.stem.startswith("_") else declare(path.stem, "\n".join(header))
    return View(path.stem, path.parent.name, "\n".join(lines[len(header) :]), table)


def _inputs_first(views: dict[str, View]) -> tuple[View, ...]:
    inputs = {
        name: [found for found in _INPUT.findall(view.sql) if found in views]
        for name, view in views.items()
    }
    return tuple(views[name] for name in TopologicalSorter(inputs).static_order())


MACROS = (_FOLDER / "macros.sql").read_text(encoding="utf-8")
VIEWS = _inputs_first({path.stem: _read_view(path) for path in sorted(_FOLDER.glob("*/*.sql"))})

ATTEMPTS = replace(
    PANEL_ATTEMPTS, name="attempts", row="One HTTP exchange with a model.", staged=False
)
STAGED_TABLES = tuple(table for table in RECORD_TABLES if table.staged)
TABLES = {
    table.name: table
    for table in (
        *RUN_TABLES,
        *PROTOCOL_TABLES,
        ATTEMPTS,
        *(table for table in RECORD_TABLES if not table.staged),
        *(view.table for view in VIEWS if view.table),
    )
}


def files_of(table: Table) -> list[str]:
    """Where a run keeps the table. Wire bodies are the bulk of a run, so they are not copied."""
    exchanges = (PANEL_ATTEMPTS, READER_ATTEMPTS, GRADING_ATTEMPTS)
    parts = exchanges if table.name == ATTEMPTS.name else (table,)
    return [f"{'staging' if part.staged else 'tables'}/{part.name}.parquet" for part in parts]
