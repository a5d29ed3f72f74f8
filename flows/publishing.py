"""Publishing a stored run, if its state allows it."""

from pathlib import Path

from ..schemas.errors import CheckError, InputError, Problem
from ..schemas.protocol import hash_of, protocol_of
from ..schemas.versions import METHOD_VERSION
from ..tasks.freeze.amend import amend
from ..tasks.publish.bundle import Published, write_bundle
from ..tasks.report.compare.diff import has_tables
from ..tasks.report.render import write_report
from ..warehouse.next_command import command
from ..warehouse.run_folder import RunFolder
from .stages import derive_tables


def publish_stored_run(run: RunFolder, folder: Path, study_path: Path | None = None) -> Published:
    """Takes the run's lock, and first amends the run from a study file, if one is given."""
    with run.locked():
        _refuse_unpublishable(run)
        if study_path and amend(run, study_path):
            derive_tables(run)
            write_report(run)
        return publish_run(run, folder)


def publish_run(run: RunFolder, folder: Path) -> Published:
    """The caller holds the run's lock."""
    _refuse_unpublishable(run)
    return write_bundle(run, folder, derive_tables)


def _refuse_unpublishable(run: RunFolder) -> None:
    record, place = run.record, f"run {run.id}"
    if record.pilot is not None:
        cause = "is a pilot, which cannot be published. Run the study without --pilot"
        raise InputError.at("", place, cause)
    failed = [
        check for check in record.checks if check.severity == "error" and check.passed is False
    ]
    if failed or record.state == "failed":
        gates = [Problem("", f"{check.stage}: {check.name}", check.detail) for check in failed]
        raise CheckError([Problem("", place, "failed a gate, so it cannot be published"), *gates])
    if record.state == "running" or not has_tables(run):
        cause = f"stopped before its figures were checked. Type: {command(run, 'resume')}"
        raise InputError.at("", place, cause)
    if record.finished_at and _last_graded(run) > record.finished_at.timestamp():
        cause = f"was graded after it finished. Type: {command(run, 'resume')}"
        raise InputError.at("", place, cause)
    if record.method_version != METHOD_VERSION:
        cause = (
            f"was read by method {record.method_version}, and this release has {METHOD_VERSION}. "
            f"Publish with panelist {record.release}, or type: panelist rebuild --reclassify"
        )
        raise InputError.at("", place, cause)
    if hash_of(protocol_of(run.study)) != record.protocol_hash:
        raise CheckError.at(run.path / "study.json", "", "is not the protocol that the run froze")


def _last_graded(run: RunFolder) -> float:
    saves = (record for record in run.journal("people*") if record["kind"] == "grade")
    return max((save["saved_at"] for save in saves), default=0)
