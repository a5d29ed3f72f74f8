"""Publishes a stored run, if every gate has passed on its current journal."""

import shutil
import tempfile
from pathlib import Path

from ..schemas.errors import CheckError, InputError, Problem
from ..schemas.protocol import hash_of, protocol_of
from ..tasks.freeze.amend import amend
from ..tasks.judge.calls import awaited
from ..tasks.judge.tables import write_grading_tables
from ..tasks.publish.bundle import Published, write_bundle
from ..tasks.publish.site import Derive
from ..tasks.report.compare.diff import refuse_incomparable
from ..warehouse import stamps
from ..warehouse.home import Home
from ..warehouse.next_command import command, rebuild_command
from ..warehouse.queries.memory import with_enough_memory
from ..warehouse.records.journal import checksum_of
from ..warehouse.run_folder import RunFolder, refuse_unknown_method
from ..warehouse.tables.moved_figures import moved_figures
from ..warehouse.tables.parquet import table_path
from ..warehouse.tables.record_tables import REPLIES
from .stages import derive_tables
from .walk import bring_up_to_date


def publish_stored_run(
    run: RunFolder,
    folder: Path,
    study_path: Path | None = None,
    compare_with: str | None = None,
    unblind: bool = False,
) -> Published:
    """Takes the run's lock, and first amends the run from a study file, if one is given."""
    with run.locked() if study_path else run.locked_for_reading():
        if study_path:
            _refuse_unpublishable(run)
            if amend(run, study_path):
                bring_up_to_date(run)
        if not compare_with:
            return publish_run(run, folder, unblind)
        refuse_incomparable(baseline := Home.of(run).run(compare_with), run)
        with run.previewing(compare_with=baseline.id, no_compare=False):
            return publish_run(run, folder, unblind)


def publish_run(
    run: RunFolder, folder: Path, unblind: bool = False, derive: Derive = derive_tables
) -> Published:
    """Writes the run's bundle. The caller holds the run's lock."""
    # A grade that is saved from here on has passed no gate, and stays out.
    with run.snapshot():
        _refuse_unpublishable(run)
        if not unblind:
            _refuse_unblinding(run)
        return with_enough_memory(lambda: write_bundle(run, folder, derive))


def _refuse_unblinding(run: RunFolder) -> None:
    if (second := run.study.sampled_grader) and second.human and second.id in awaited(run):
        cause = (
            f"{second.id} has not finished the sample, and a bundle would show them the first "
            "grader's grades and each answer's model. Publish when they have finished or, if "
            "they will grade no more, add --unblind"
        )
        raise InputError.at("", repr(run), cause)


def _refuse_unpublishable(run: RunFolder) -> None:
    record, place = run.record, repr(run)
    if record.pilot is not None:
        cause = "is a pilot, which cannot be published. Run the study without --pilot"
        raise InputError.at("", place, cause)
    failed = [check for check in record.checks if check.is_error]
    if failed or record.state == "failed":
        gates = [Problem("", f"{check.stage}: {check.name}", check.detail) for check in failed]
        raise CheckError([Problem("", place, "failed a gate, so it cannot be published"), *gates])
    refuse_unknown_method(run)
    if unchecked := _why_unchecked(run):
        raise InputError.at("", place, unchecked)
    if hash_of(protocol_of(run.study)) != record.protocol_hash:
        raise CheckError.at(run.path / "study.json", "", "is not the protocol that the run froze")


def _why_unchecked(run: RunFolder) -> str | None:
    resume, checksum = command(run, "resume"), run.record.stamps.checksum
    if not stamps.passed_every_gate(run):
        return f"stopped before its figures were checked. Type: {resume}"
    if missing := stamps.missing_files(run):
        return f"lacks {missing[0]}. Type: {rebuild_command(run)}"
    if stamps.journal_has_changed(run) or (not checksum and _has_untabled_grades(run)):
        return f"has grades or replies that no gate has checked. Type: {resume}"
    if checksum and checksum != checksum_of(run.journal_dir, run.position()):
        return f"has a journal that was edited after its figures were checked. Type: {resume}"
    return None


def _has_untabled_grades(run: RunFolder) -> bool:
    """Compares people's grades with the stored tables, for a run that has no checksum."""
    if not run.position("people*"):
        return False
    with tempfile.TemporaryDirectory(prefix="panelist-") as scratch:
        fresh = RunFolder(Path(scratch))
        fresh.create(run.record, run.study)
        fresh.journal_dir = run.journal_dir
        fresh.staging_dir.mkdir()
        shutil.copyfile(table_path(run, REPLIES), table_path(fresh, REPLIES))
        write_grading_tables(fresh)
        return bool(moved_figures(run, fresh))
