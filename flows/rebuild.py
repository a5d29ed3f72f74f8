"""Derives a stored run's tables and report again, without calls."""

import shutil
import tempfile
from functools import partial
from pathlib import Path

from pydantic import BaseModel, Field

from ..schemas import versions
from ..schemas.errors import CheckError, InputError, Problem
from ..schemas.run import State
from ..tasks.freeze.amend import amend
from ..tasks.report.compare.diff import refuse_incomparable
from ..tasks.report.export import Exported, export_run, refuse_used_folder
from ..tasks.report.render import write_report
from ..warehouse.home import Home
from ..warehouse.queries.memory import with_enough_memory
from ..warehouse.run_folder import RunFolder, refuse_unknown_method
from ..warehouse.stamps import has_current_tables, is_up_to_date
from ..warehouse.tables.moved_figures import moved_figures
from .closing import locked_run
from .stages import derived_copy
from .walk import bring_up_to_date


class Rebuilt(BaseModel):
    run_id: str
    # None if its run.json or study.json cannot be read.
    state: State | None
    rebuilt: bool
    problems: list[str] = []
    changed: int = 0
    changes: list[str] = []
    exit_code: int = Field(default=0, exclude=True)


def rebuild(run: RunFolder, *, reclassify: bool) -> Rebuilt:
    """Rebuilds one run. One that is damaged, in use or of an unknown method is left as it is."""
    if damage := run.damage():
        return Rebuilt(run_id=run.id, state=None, rebuilt=False, problems=[damage], exit_code=2)
    result = Rebuilt(run_id=run.id, state=None, rebuilt=True)
    try:
        with locked_run(run):
            refuse_unknown_method(run)
            if reclassify:
                result.changes = _reclassify(run)
            else:
                bring_up_to_date(run)
    except InputError as error:
        result.rebuilt, result.problems = False, list(map(str, error.problems))
    except CheckError as error:
        result.problems, result.exit_code = list(map(str, error.problems)), error.exit_code
        result.rebuilt = run.record.state == "failed"
    result.state, result.changed = run.record.state, len(result.changes)
    return result


def render_again(
    run: RunFolder, study_path: Path | None, compare_with: str | None, no_compare: bool = False
) -> Path:
    """Renders a run's report, after bringing the run up to date if it is not."""
    with locked_run(run):
        _refuse_unreportable(run)
        baseline = Home.of(run).run(compare_with) if compare_with else None
        if no_compare:
            run.update(no_compare=True)
        if (study_path and amend(run, study_path)) or not has_current_tables(run):
            bring_up_to_date(run)
            if not baseline:
                return run.report_path
        if not baseline:
            return with_enough_memory(partial(write_report, run))
        refuse_incomparable(baseline, run)
        with run.previewing(compare_with=baseline.id, no_compare=False):
            path = with_enough_memory(partial(write_report, run))
        run.update(compare_with=baseline.id, no_compare=False)
        return path


def export_stored_run(run: RunFolder, folder: Path) -> Exported:
    """Exports a run's figures, after bringing the run up to date if it is not."""
    refuse_used_folder(folder)
    with run.locked_for_reading() if run.is_read_only and is_up_to_date(run) else locked_run(run):
        _refuse_unreportable(run)
        if not has_current_tables(run):
            if run.is_read_only:
                with tempfile.TemporaryDirectory(prefix="panelist-") as scratch:
                    return export_run(derived_copy(run, Path(scratch, "runs", run.id)), folder)
            bring_up_to_date(run)
        return export_run(run, folder)


def make_reportable(run: RunFolder) -> None:
    """Brings a run's tables up to date, or refuses one that has no report. The caller locks it."""
    _refuse_unreportable(run)
    if not has_current_tables(run):
        bring_up_to_date(run)


def _refuse_unreportable(run: RunFolder) -> None:
    if run.record.state == "failed":
        cause = "failed a gate, so it has no report. " + " ".join(run.record.stop_reasons)
        raise CheckError.at("", repr(run), cause)
    refuse_unknown_method(run)


def _reclassify(run: RunFolder) -> list[str]:
    """Moves a run to the newest method, and lists the figures that the method moves."""
    old_method = run.record.method_version
    newest = {"method_version": versions.METHOD_VERSION, "release": versions.RELEASE}
    with tempfile.TemporaryDirectory(prefix="panelist-") as scratch:
        before = _tables_by_own_method(run, Path(scratch))
        try:
            with run.previewing(**(newest if old_method < versions.METHOD_VERSION else {})):
                bring_up_to_date(run)
        except CheckError as error:
            if old_method == versions.METHOD_VERSION:
                raise
            bring_up_to_date(run)
            cause = f"keeps method {old_method}, as it fails a gate when read by the newest"
            raise CheckError([Problem("", repr(run), cause), *error.problems]) from None
        return with_enough_memory(partial(moved_figures, before, run))


def _tables_by_own_method(run: RunFolder, scratch: Path) -> RunFolder:
    """Returns a copy of the run's tables, or fresh ones if those are behind its journal or gone."""
    if not is_up_to_date(run):
        return derived_copy(run, scratch)
    copy = RunFolder(scratch)
    shutil.copytree(run.tables_dir, copy.tables_dir)
    return copy
