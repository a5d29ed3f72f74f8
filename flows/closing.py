"""Locks a run while stages work on it, and works out its final state and result."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import Field, TypeAdapter

from ..providers.budget.costs import available_usd
from ..providers.scheduling.outcome import StageOutcome
from ..providers.scheduling.stop_reasons import INTERRUPTED, budget_passed, over_budget
from ..schemas.errors import InputError, StorageError
from ..schemas.phrases import counted
from ..schemas.run import Finding, RunResult
from ..schemas.samples import AWAITING_READER
from ..tasks.classify.unread import unread_of
from ..tasks.collect.pasting import awaited_pastes
from ..tasks.judge.calls import awaited
from ..warehouse import state
from ..warehouse.failures import is_shortage, shortage_of
from ..warehouse.home import Home
from ..warehouse.next_command import command, resume_command
from ..warehouse.queries.database import connect_run
from ..warehouse.records.batch_jobs import BatchJob, open_jobs
from ..warehouse.records.pricing import cost_note
from ..warehouse.run_folder import RunFolder
from ..warehouse.stamps import current_state, stop_reasons_of
from ..warehouse.tables.catalog import table_named

if TYPE_CHECKING:
    from pandas import DataFrame


@contextmanager
def locked_run(run: RunFolder) -> Iterator[None]:
    """Locks the run, explains a lack of disk or memory, and removes a folder left with no run."""
    home = Home.of(run)
    home.create()
    try:
        with run.locked():
            try:
                yield
            finally:
                if not run.exists and not any(run.journal_dir.glob("*.jsonl")):
                    with suppress(OSError):
                        shutil.rmtree(run.path)
    except Exception as error:
        if not (shortage := shortage_of(error, home.path)):
            raise
        cause, remedy = shortage
        if not run.exists and not is_shortage(error):
            raise InputError.at(home.path, "", f"cannot be written to ({error})") from None
        then = command(run, "resume") if run.exists else "type the command again"
        raise StorageError(f"{cause}. No stored reply is lost. {remedy}, then: {then}") from None


def ending_of(run: RunFolder, outcome: StageOutcome, earlier: list[str]) -> dict[str, Any]:
    """Returns the run's final state if its last gate passes. `earlier` has old call reasons."""
    if outcome.short_of_money:
        run.update(stopped_by_budget=True)
    with connect_run(run, "replies") as connection:
        query = "select reason, count(*) from replies where status = 'pending' and not gradable"
        by_reason = dict(connection.execute(f"{query} group by all").fetchall())
    unread, pending = by_reason.pop(AWAITING_READER, 0), sum(by_reason.values())
    missing = {run.study.reader.id: unread} if run.study.reader and unread else {}
    missing |= awaited(run) if run.study.graded_framings else {}
    jobs = open_jobs(run)
    in_jobs = {job.endpoint_id for job in jobs if job.role != "panel"}
    missing = {name: count for name, count in missing.items() if name not in in_jobs}
    if not pending and not missing and not jobs:
        # What cut a retry of failed samples short is worth saying, though nothing is pending.
        reasons = [*reasons_of(run, replace(outcome, interrupted=False)), *_overspent(run)]
        return state.ending(run, complete=True, stop_reasons=reasons)
    count = [f"{pending:,} of {run.study.planned_samples:,} samples are pending."] * bool(pending)
    awaiting = [_awaiting(run, *entry) for entry in missing.items()]
    awaiting += [_to_paste(run, *entry) for entry in awaited_pastes(run).items()]
    awaiting += [_in_batch(run, jobs)] if jobs else []
    run.update(call_reasons=[*earlier, *reasons_of(run, outcome)])
    reasons = [*count, *run.record.call_reasons, *_overspent(run), *awaiting]
    return state.ending(run, complete=False, stop_reasons=reasons)


def call_reasons(run: RunFolder) -> list[str]:
    """Returns the stored reasons why calls stopped, which a pass without calls cannot find."""
    return run.record.call_reasons if run.record.state == "incomplete" else []


class StoredResult(RunResult):
    """A result that knows its run's folder, and so can show the run's tables and findings."""

    folder: Path = Field(exclude=True, repr=False)

    def table(self, view: str) -> "DataFrame":
        """Returns this run's rows of a view, as a pandas data frame."""
        with connect_run(RunFolder(self.folder), table_named(view).name) as connection:
            return connection.table(view).df()

    def _repr_html_(self) -> str | None:
        """Returns HTML for a notebook, or None if there is no report to take figures from."""
        if not (self.report and Path(self.report).exists()):
            return None
        from ..tasks.report.render import notebook_html

        return notebook_html(RunFolder(self.folder), self)


def result_of(run: RunFolder) -> StoredResult:
    record, standing = run.record, current_state(run)
    with connect_run(run, "samples", "costs") as connection:
        counts = connection.execute(
            "select status, count(*) from samples group by all order by all"
        )
        samples = dict(counts.fetchall())
        ((cost,),) = connection.execute("select sum(cost_usd) from costs").fetchall()
    return StoredResult(
        folder=run.path.absolute(),
        run_id=run.id,
        state=standing,
        protocol_hash=record.protocol_hash,
        report=str(run.report_path) if run.report_path.exists() else None,
        samples=samples,
        cost_usd=cost,
        cost_note=cost_note(run) if cost else None,
        warnings=[c.detail for c in record.checks if c.severity == "warning" and c.passed is False],
        unread=unread_of(run),
        problems=stop_reasons_of(run),
        next_command=resume_command(run) if standing == "incomplete" else None,
        findings=stored_findings(run),
    )


def stored_findings(run: RunFolder) -> list[Finding]:
    if not (run.report_path.exists() and run.findings_path.exists()):
        return []
    return TypeAdapter(list[Finding]).validate_json(run.findings_path.read_bytes())


def reasons_of(run: RunFolder, outcome: StageOutcome) -> list[str]:
    """Returns why calls stopped."""
    reasons = [INTERRUPTED] * outcome.interrupted + [*outcome.stop_reasons]
    if outcome.short_of_money and (budget := run.record.budget_usd) is not None:
        reasons.append(over_budget(budget, resume_command(run)))
    return reasons


def _overspent(run: RunFolder) -> list[str]:
    budget = run.record.budget_usd
    if budget is not None and (excess := round(-(available_usd(run) or 0), 6)) > 0:
        return [budget_passed(budget, excess)]
    return []


def _in_batch(run: RunFolder, jobs: list[BatchJob]) -> str:
    models = ", ".join(dict.fromkeys(job.endpoint_id for job in jobs))
    lines = sum(job.lines for job in jobs)
    return (
        f"Waiting for batch jobs with {counted(lines, 'call')} to {models}. They continue "
        f"at the provider, and are billed. To end them: {command(run, 'cancel')}"
    )


def _awaiting(run: RunFolder, judge_id: str, responses: int) -> str:
    waiting = counted(responses, "response")
    if next(judge for judge in run.study.judges_and_reader if judge.id == judge_id).human:
        return f"Waiting for {judge_id} on {waiting}: {command(run, 'grade', '--grader', judge_id)}"
    with connect_run(run, "attempts") as connection:
        query = "select 1 from attempts where grader_id = ? limit 1"
        was_asked = connection.execute(query, [judge_id]).fetchall()
    if not was_asked:
        return f"{judge_id} has yet to be asked about {waiting}."
    return f"No readable verdict yet from {judge_id} on {waiting}. Resuming asks again."


def _to_paste(run: RunFolder, model_id: str, samples: int) -> str:
    export = command(run, "replies export", "replies.xlsx")
    return f"Waiting for pasted replies of {model_id} to {samples:,} of its samples: {export}"
