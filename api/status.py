"""Reads a run's status from its journal, so that it is current while the run is in progress."""

from collections import Counter
from datetime import UTC, datetime

from pydantic import BaseModel, Field

from ..providers.budget.costs import Tariffs, spent_in
from ..schemas.run import State
from ..tasks.classify.rereading import count_read_otherwise
from ..warehouse.next_command import resume_command
from ..warehouse.records.batch_jobs import BatchJob, open_jobs
from ..warehouse.records.ledger import Ledger
from ..warehouse.records.pricing import cost_note
from ..warehouse.run_folder import RunFolder
from ..warehouse.stamps import current_state, stop_reasons_of


class Overview(BaseModel):
    run_id: str
    study_id: str
    study_version: str
    kind: str
    origin: str
    pilot: int | None
    state: State
    started_at: datetime
    protocol_hash: str
    report: str | None


class ModelStatus(BaseModel):
    model_id: str
    planned: int
    replied: int
    transport: int
    pending: int
    cost_usd: float | None


class OpenJob(BaseModel):
    """A batch job whose results have yet to be stored."""

    # The provider's id; null until the job's creation is confirmed.
    job_id: str | None
    label: str
    provider: str
    model_id: str
    role: str
    calls: int
    sent_at: datetime


class Status(Overview):
    budget_usd: float | None
    # It covers the panel and the graders. A call of unknown cost counts at its worst case.
    budget_used_usd: float | None
    cost_note: str | None = Field(exclude_if=lambda note: not note)
    # For a run of an earlier method, the number of replies that the current one reads differently.
    read_otherwise: int | None = Field(exclude_if=lambda count: count is None)
    models: list[ModelStatus]
    batch_jobs: list[OpenJob] = Field(exclude_if=lambda jobs: not jobs)
    problems: list[str]
    next_command: str | None


def overview_of(run: RunFolder) -> Overview:
    record, study = run.record, run.study
    return Overview(
        run_id=run.id,
        study_id=study.id,
        study_version=study.version,
        kind=study.kind,
        origin=record.origin,
        pilot=record.pilot,
        state="running" if run.is_locked else current_state(run),
        started_at=record.started_at,
        protocol_hash=record.protocol_hash,
        report=str(run.report_path) if run.report_path.exists() else None,
    )


def status_of(run: RunFolder) -> Status:
    overview, ledger, study = overview_of(run), Ledger.read(run), run.study
    budget = run.record.budget_usd
    standings = Counter((key.model_id, ledger.standing(key)[0]) for key in ledger.without_reply())
    models = [
        ModelStatus(
            model_id=model.id,
            planned=study.planned_samples // len(study.models),
            replied=ledger.replies(model.id),
            transport=standings[model.id, "transport"],
            pending=standings[model.id, "pending"],
            cost_usd=None if run.record.imported else ledger.cost_usd(model.id),
        )
        for model in study.models
    ]
    return Status(
        **dict(overview),
        budget_usd=budget,
        budget_used_usd=None if budget is None else spent_in(run.journal(), Tariffs(run)),
        cost_note=cost_note(run),
        read_otherwise=count_read_otherwise(run),
        models=models,
        batch_jobs=list(map(_open_job, open_jobs(run))),
        problems=stop_reasons_of(run),
        next_command=resume_command(run) if overview.state == "incomplete" else None,
    )


def _open_job(job: BatchJob) -> OpenJob:
    return OpenJob(
        job_id=job.job_id,
        label=job.label,
        provider=job.planned["provider"],
        model_id=job.endpoint_id,
        role=job.role,
        calls=job.lines,
        sent_at=datetime.fromtimestamp(int(job.planned["at"]), UTC),
    )
