"""Reads a run's batch jobs from its journal. Their records are never published."""

from collections.abc import Iterable
from dataclasses import dataclass

from ...schemas.journal import BatchEnded, BatchPlanned, Record, Role
from ..run_folder import RunFolder

JOBS_JOURNAL = "batches"


@dataclass
class BatchJob:
    planned: BatchPlanned
    # The provider's id. Without one, the job may or may not exist there.
    job_id: str | None = None
    ended: BatchEnded | None = None
    # When this process stopped waiting for the provider to confirm it.
    sent_at: float = 0.0

    @property
    def label(self) -> str:
        return self.planned["label"]

    @property
    def name(self) -> str:
        return self.job_id or self.label

    @property
    def role(self) -> Role:
        return self.planned["role"]

    @property
    def endpoint_id(self) -> str:
        return self.planned["endpoint_id"]

    @property
    def lines(self) -> int:
        return self.planned["lines"]


def jobs_in(records: Iterable[Record]) -> list[BatchJob]:
    """Returns the jobs in the order in which they were planned."""
    jobs: dict[str, BatchJob] = {}
    for record in records:
        if record["kind"] == "batch_planned":
            jobs[record["label"]] = BatchJob(record)
        elif record["kind"] == "batch_created" and record["label"] in jobs:
            jobs[record["label"]].job_id = record["job_id"]
        elif record["kind"] == "batch_ended" and record["label"] in jobs:
            jobs[record["label"]].ended = record
    return list(jobs.values())


def open_jobs(run: RunFolder, role: Role | None = None) -> list[BatchJob]:
    """Returns the jobs whose results have yet to be stored."""
    jobs = jobs_in(run.journal(JOBS_JOURNAL))
    return [job for job in jobs if not job.ended and role in (None, job.role)]


def with_open_jobs(run: RunFolder, role: Role) -> set[str]:
    """Returns the ids of the models in a role that have an open job."""
    return {job.endpoint_id for job in open_jobs(run, role)}
