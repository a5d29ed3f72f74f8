"""Every table of the warehouse, and the SQL that computes those that are views.

`views/<scope>/<name>.sql` computes one run's rows. The comment at its top declares its columns and
its inputs. A file whose name starts with `_` is a step that other views use, and is not stored.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from graphlib import TopologicalSorter
from itertools import takewhile
from pathlib import Path

from ...schemas.errors import InputError
from ...schemas.parts.presets import SCORERS
from ...schemas.phrases import quoted, suggestion
from ...schemas.study import Study
from .declaration import Table, declare, query_in
from .protocol_tables import PROTOCOL_TABLES, RUN_TABLES
from .record_tables import GRADING_ATTEMPTS, PANEL_ATTEMPTS, READER_ATTEMPTS, RECORD_TABLES

_FOLDER = Path(__file__).parent.parent / "views"
_INPUTS = "inputs:"


@dataclass(frozen=True)
class View:
    name: str
    # Its folder, which says in which runs it has rows: see `scopes_of`.
    scope: str
    sql: str
    table: Table | None
    # The tables, views and steps that its query can read.
    inputs: tuple[str, ...]


def scopes_of(study: Study) -> set[str]:
    """Returns the folders whose views are computed for a study. Other views have no rows."""
    scorers = {study.preset.scorer, *map(study.design.scorer_of, study.items)}
    folders = {"common", "findings", "grading", "followups", "attributes"}
    folders.update(*(SCORERS[name].views for name in scorers))
    applies = {
        "grading": study.graders,
        "factors": len(study.design.conditions) > 1,
        "followups": study.design.has_followups,
        "populations": study.populations,
        "attributes": study.factors or study.attributes,
    }
    return {folder for folder in folders if applies.get(folder, True)}


def with_inputs(names: Iterable[str], scopes: set[str]) -> list[View]:
    """Returns the named views and all views that they need, each after its inputs."""
    needed = set(names)
    for view in reversed(VIEWS):
        # A view of another scope is stored without rows, so it needs no inputs.
        if view.name in needed and (view.table is None or view.scope in scopes):
            needed.update(view.inputs)
    return [view for view in VIEWS if view.name in needed]


def read_view(path: Path) -> View:
    lines = query_in(path).splitlines()
    header = [line[2:].strip() for line in takewhile(lambda line: line.startswith("--"), lines)]
    listed = " ".join(line.removeprefix(_INPUTS) for line in header if line.startswith(_INPUTS))
    description = "\n".join(line for line in header if not line.startswith(_INPUTS))
    table = None if path.stem.startswith("_") else declare(path.stem, description)
    inputs = tuple(listed.replace(",", " ").split())
    return View(path.stem, path.parent.name, "\n".join(lines[len(header) :]), table, inputs)


def _inputs_first(views: dict[str, View]) -> tuple[View, ...]:
    order = TopologicalSorter({name: view.inputs for name, view in views.items()}).static_order()
    return tuple(views[name] for name in order if name in views)


MACROS = (_FOLDER / "macros.sql").read_text(encoding="utf-8")
VIEWS = _inputs_first({path.stem: read_view(path) for path in sorted(_FOLDER.glob("*/*.sql"))})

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
    """Returns the table's files in a run. `attempts` is large, so it is read from staging."""
    exchanges = (PANEL_ATTEMPTS, READER_ATTEMPTS, GRADING_ATTEMPTS)
    parts = exchanges if table.name == ATTEMPTS.name else (table,)
    return [f"{'staging' if part.staged else 'tables'}/{part.name}.parquet" for part in parts]


def table_named(name: str) -> Table:
    """Returns the view that a user named, or suggests one."""
    if name not in TABLES:
        raise InputError.at("", "", f"There is no view {quoted(name)}. {suggestion(name, TABLES)}")
    return TABLES[name]
