"""Corrects and exports a stored run."""

from pathlib import Path

from ..flows import correct as correcting
from ..flows.rebuild import export_stored_run
from ..tasks.report.export import Exported
from ..warehouse.queries.views_file import opened_home
from .as_files import GivenRows, PathLike, temporary_files
from .logs import quiet_libraries


@quiet_libraries()
def correct(
    run_id: str, corrections: GivenRows, home: PathLike | None = None
) -> correcting.Corrected:
    """Stores your own readings of replies, and derives the run's figures again.

    If any row is invalid, none is stored.
    """
    with temporary_files() as files:
        run = opened_home(home).run(run_id)
        return correcting.correct(run, files.rows(corrections, "corrections"))


@quiet_libraries()
def export(run_id: str, folder: PathLike, home: PathLike | None = None) -> Exported:
    """Writes a run's charts, tables, methods paragraph and citation to a new or empty folder."""
    return export_stored_run(opened_home(home).run(run_id), Path(folder))
