"""Applies a person's corrections to a stored run, without calls."""

import tempfile
from pathlib import Path

from ..tasks.classify.corrections import changes_in, store
from ..warehouse import state
from ..warehouse.run_folder import RunFolder, refuse_unknown_method
from ..warehouse.stamps import has_current_tables, is_up_to_date
from .closing import StoredResult, locked_run, result_of
from .stages import derived_copy
from .walk import bring_up_to_date


class Corrected(StoredResult):
    # Rows that changed a reading, those of them that replace a correction, and the other rows.
    corrected: int
    replaced: int
    unchanged: int


def correct(run: RunFolder, path: Path) -> Corrected:
    """Stores all of the file's corrections or none. After a kill, the same call finishes it."""
    with locked_run(run):
        refuse_unknown_method(run)
        with tempfile.TemporaryDirectory(prefix="panelist-") as scratch:
            tables = run if has_current_tables(run) else derived_copy(run, Path(scratch))
            changes = changes_in(path, run, tables)
        if changes.corrections:
            state.reopen(run)
            store(run, changes.corrections)
        if not is_up_to_date(run):
            bring_up_to_date(run)
        return Corrected(
            **dict(result_of(run)),
            corrected=len(changes.corrections),
            replaced=changes.replaced,
            unchanged=changes.unchanged,
        )
