"""Changes a run's state, checks, finish time and stop reasons. No other module does.

    reopen ─▶ store_checks, for each gate ─▶ stamp_tables ─▶ finish
                 └─▶ fail

Each change is one write of `run.json`, so a kill leaves the state before it or the state after it.
The caller holds the run's lock.
"""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

import pyarrow as pa

from ..schemas.run import Check, Finish, Stage, Stamps
from .records.journal import checksum_of
from .run_folder import RunFolder
from .stamps import journal_has_changed
from .tables.parquet import read_rows, table_path, write_table
from .tables.protocol_tables import CHECKS, RUNS


def reopen(run: RunFolder, *, keep_reasons: bool = True) -> None:
    """Makes a run incomplete and unchecked, before its journal, study or tables change."""
    record = run.record
    is_kept = keep_reasons and record.state == "incomplete"
    reasons: dict[str, Any] = {} if is_kept else {"stop_reasons": [], "call_reasons": []}
    # The last finish stays, so that an unchanged run gets its finish time back.
    stamps = Stamps(last_finish=record.stamps.last_finish)
    _withdraw_results(run)
    run.write_record(state="incomplete", checks=[], finished_at=None, stamps=stamps, **reasons)


def store_checks(run: RunFolder, stage: Stage, checks: list[Check]) -> None:
    kept = [check for check in run.record.checks if check.stage != stage]
    run.write_record(checks=[*kept, *checks])


def stamp_tables(run: RunFolder) -> None:
    """Notes that every table has been derived from the journal's snapshot."""
    paths = [*run.staging_dir.glob("*.parquet"), *run.tables_dir.glob("*.parquet")]
    files = sorted(path.relative_to(run.path).as_posix() for path in paths)
    run.write_record(stamps=_stamps(run, tables=run.position(), files=files))


def ending(run: RunFolder, *, complete: bool, stop_reasons: list[str]) -> dict[str, Any]:
    """Returns the fields that the report is rendered with, and that `finish` then stores."""
    return {
        "state": "complete" if complete else "incomplete",
        "finished_at": _finish_time(run) if complete else None,
        "stop_reasons": stop_reasons,
    }


def finish(run: RunFolder, fields: dict[str, Any]) -> None:
    """Stores an `ending` and the method that was used, once every gate has passed."""
    position, method = run.position(), run.record.method_version
    stamps = _stamps(run, gates=position, checksum=checksum_of(run.journal_dir, position))
    if fields["finished_at"]:
        stamps.last_finish = Finish(at=fields["finished_at"], journal=position)
    run.write_record(**fields, stamps=stamps, method_version=method, release=run.record.release)


def fail(run: RunFolder, problems: Iterable[object]) -> None:
    """Marks a run as failed, and deletes its report."""
    _withdraw_results(run)
    run.report_path.unlink(missing_ok=True)
    stamps, reasons = _stamps(run, gates=None, checksum=None), list(map(str, problems))
    run.write_record(state="failed", stop_reasons=reasons, finished_at=None, stamps=stamps)


def note_late_records(run: RunFolder) -> None:
    """Makes `runs` say incomplete, as `status` does, if the journal has grown since the gates.

    It needs no lock. Whoever appends without one calls it, and so does a flow after its last write.
    """
    stored = RunFolder(run.path)
    if stored.record.state == "complete" and journal_has_changed(stored):
        _withdraw_completion(stored)


def _stamps(run: RunFolder, **fields: Any) -> Stamps:
    return run.record.stamps.model_copy(update=fields)


def _finish_time(run: RunFolder) -> datetime:
    """Returns the earlier finish time if the journal is unchanged, or else the current time."""
    last = run.record.stamps.last_finish
    return last.at if last and last.journal == run.position() else datetime.now(UTC)


def _withdraw_results(run: RunFolder) -> None:
    """Rewrites `runs` and `checks` before `run.json`, so that they never claim more than it."""
    if table_path(run, RUNS).exists():
        _withdraw_completion(run)
        write_table(run, CHECKS, [])


def _withdraw_completion(run: RunFolder) -> None:
    try:
        rows = list(read_rows(run, RUNS))
    except pa.ArrowInvalid:
        table_path(run, RUNS).unlink()
        return
    if any(row["state"] != "incomplete" for row in rows):
        write_table(run, RUNS, [{**r, "state": "incomplete", "finished_at": None} for r in rows])
