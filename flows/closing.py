"""Holding a run while stages work on it, and saying where it stands afterwards."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime

from ..providers.outcome import StageOutcome
from ..providers.stop_reasons import INTERRUPTED, over_budget
from ..schemas.errors import CheckError, InputError, StorageError
from ..schemas.run import RunResult
from ..tasks.aggregate import write_run_tables
from ..tasks.judge.calls import awaited
from ..warehouse.database import connect_run, refresh_warehouse
from ..warehouse.failures import is_disk_fault
from ..warehouse.home import Home
from ..warehouse.next_command import command
from ..warehouse.run_folder import RunFolder


@contextmanager
def locked_run(run: RunFolder) -> Iterator[None]:
    """Locks the run. A failed gate ends the block and leaves the run `failed`."""
    home = Home.of(run)
    home.create()
    try:
        with run.locked():
            try:
                yield
            except CheckError as error:
                run.report_path.unlink(missing_ok=True)
                run.update(
                    state="failed", stop_reasons=[str(problem) for problem in error.problems]
                )
            finally:
                _tidy(run, home)
    except Exception as error:
        if not is_disk_fault(error):
            raise
        cause = f"cannot be written to ({error})"
        if not run.exists:
            raise InputError.at(home.path, "", cause) from None
        remedy = "Allow it" if isinstance(error, PermissionError) else "Make room"
        raise StorageError(
            f"{home.path}: {cause}. No stored reply is lost. "
            f"{remedy}, then: {command(run, 'resume')}"
        ) from None


def conclude(run: RunFolder, outcome: StageOutcome) -> None:
    """Sets the state in memory, for the report. It is stored with the verdict of the last gate."""
    with connect_run(run) as connection:
        query = "select count(*) from replies where status = 'pending' and not gradable"
        ((pending,),) = connection.execute(query).fetchall()
    owed = awaited(run) if run.study.graded_framings else {}
    # What cut a retry of failed samples short is worth saying, though nothing is pending.
    stop_reasons = _stopped_by(run, replace(outcome, interrupted=False))
    fields: dict[str, object] = {
        "state": "complete",
        "stop_reasons": stop_reasons,
        "finished_at": _finished(run),
    }
    if pending or owed:
        stop_reasons = [
            *_stopped_by(run, outcome),
            *(_awaiting(run, *entry) for entry in owed.items()),
        ]
        if pending:
            stop_reasons.insert(
                0, f"{pending:,} of {run.study.planned_samples:,} samples are pending."
            )
        fields = {"state": "incomplete", "stop_reasons": stop_reasons, "finished_at": None}
    run.record = run.record.model_copy(update=fields)
    write_run_tables(run)


def result_of(run: RunFolder) -> RunResult:
    record = run.record
    with connect_run(run) as connection:
        counts = connection.execute(
            "select status, count(*) from samples group by all order by all"
        )
        samples = dict(counts.fetchall())
        ((cost,),) = connection.execute("select sum(cost_usd) from costs").fetchall()
    return RunResult(
        run_id=run.id,
        state=record.state,
        protocol_hash=record.protocol_hash,
        report=str(run.report_path) if run.report_path.exists() else None,
        samples=samples,
        cost_usd=cost,
        warnings=[c.detail for c in record.checks if c.severity == "warning" and c.passed is False],
        problems=record.stop_reasons,
        next_command=command(run, "resume") if record.state == "incomplete" else None,
    )


def _tidy(run: RunFolder, home: Home) -> None:
    if run.exists:
        write_run_tables(run)
        refresh_warehouse(home)
    elif not any(run.journal_dir.glob("*.jsonl")):
        with suppress(OSError):
            shutil.rmtree(run.path)


def _finished(run: RunFolder) -> datetime:
    """Taking up a complete run that has nothing new leaves its time alone."""
    before = run.record.finished_at
    written = [path.stat().st_mtime for path in run.journal_dir.glob("*.jsonl")]
    return before if before and before.timestamp() >= max(written, default=0) else datetime.now(UTC)


def _stopped_by(run: RunFolder, outcome: StageOutcome) -> list[str]:
    stop_reasons = (
        [INTERRUPTED, *outcome.stop_reasons] if outcome.interrupted else [*outcome.stop_reasons]
    )
    if outcome.short_of_money and (budget := run.record.budget_usd) is not None:
        stop_reasons.append(over_budget(budget, command(run, "resume", "--budget", "USD")))
    return stop_reasons


def _awaiting(run: RunFolder, judge_id: str, responses: int) -> str:
    owes = f"{responses:,} response{'s' * (responses != 1)}"
    if next(judge for judge in run.study.judges if judge.id == judge_id).human:
        return f"Waiting for {judge_id} on {owes}: {command(run, 'grade', '--grader', judge_id)}"
    return f"No readable verdict yet from {judge_id} on {owes}. Resuming asks again."
