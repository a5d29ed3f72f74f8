"""Stores a run's batch jobs on disk, with the lines of each job that is still open."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from ...schemas.errors import CheckError
from ...schemas.journal import BatchEnded, BatchEnding, BatchPlanned, BatchRecord, Call, key_of
from ...schemas.samples import SampleKey
from ...schemas.text import dump_json, load_json
from ...warehouse.files import write_durably
from ...warehouse.records.batch_jobs import JOBS_JOURNAL, BatchJob, jobs_in
from ...warehouse.records.journal import JournalWriter, read_journal
from ..endpoint import Endpoint


class BatchLine(NamedTuple):
    """One call of a job, with the request exactly as it was sent."""

    key: SampleKey
    attempt: int
    turn: int | None
    grade_revision: dict[str, str] | None
    request: str

    @property
    def call(self) -> Call:
        return Call(self.key, (), self.attempt - 1, self.grade_revision, self.turn)


def line_id(label: str, number: int) -> str:
    return f"{label}-{number}"


class JobStore:
    """Reads and durably writes job records. The caller must have the run's lock."""

    def __init__(self, journal_path: Path) -> None:
        """`journal_path` is where the stage stores its attempts."""
        self._folder, self._attempts = journal_path.parent, journal_path.stem
        self.jobs = {job.label: job for job in jobs_in(read_journal(self._folder, JOBS_JOURNAL))}

    def of(self, endpoint: Endpoint) -> list[BatchJob]:
        owner = (endpoint.role, endpoint.id)
        return [job for job in self.jobs.values() if (job.role, job.endpoint_id) == owner]

    def has_open(self, endpoint: Endpoint | None = None) -> bool:
        return not all(job.ended for job in (self.of(endpoint) if endpoint else self.jobs.values()))

    def plan(self, planned: BatchPlanned, lines: Sequence[BatchLine]) -> BatchJob:
        rows = b"".join(dump_json([[*line.key], *line[1:]]) + b"\n" for line in lines)
        write_durably(self._lines_path(planned["label"]), rows)
        self._append(planned)
        return self.jobs.setdefault(planned["label"], BatchJob(planned))

    def created(self, job: BatchJob, job_id: str) -> None:
        self._append({"kind": "batch_created", "label": job.label, "job_id": job_id})
        job.job_id = job_id

    def end(
        self, job: BatchJob, how: BatchEnding, replies: int, lost_usd: float, *, probed: bool
    ) -> None:
        ended: BatchEnded = {
            "kind": "batch_ended",
            "label": job.label,
            "at": time.time(),
            "how": how,
            "replies": replies,
            "lost_usd": lost_usd,
            "probed": probed,
        }
        self._append(ended)
        job.ended = ended
        self._lines_path(job.label).unlink(missing_ok=True)

    def lines(self, job: BatchJob) -> dict[str, BatchLine]:
        """Returns all of the job's lines, by id."""
        with self._reading(job) as path, path.open("rb") as file:
            lines = [BatchLine(SampleKey(*key), *rest) for key, *rest in map(load_json, file)]
            if len(lines) != job.lines:
                raise ValueError
        return {line_id(job.label, number): line for number, line in enumerate(lines)}

    def stored(self, job: BatchJob) -> set[SampleKey]:
        """Returns the samples of this job whose results are already in the journal."""
        records = read_journal(self._folder, self._attempts)
        return {
            key_of(r) for r in records if r["kind"] == "attempt" and r.get("batch") == job.label
        }

    def _append(self, record: BatchRecord) -> None:
        with JournalWriter(self._folder / f"{JOBS_JOURNAL}.jsonl") as journal:
            journal.append(record)

    def _lines_path(self, label: str) -> Path:
        return self._folder / JOBS_JOURNAL / f"{label}.jsonl"

    @contextmanager
    def _reading(self, job: BatchJob) -> Iterator[Path]:
        try:
            yield (path := self._lines_path(job.label))
        except (FileNotFoundError, TypeError, ValueError):
            cause = (
                "is missing or damaged, and lists the calls of an open batch job. "
                "Restore it from a copy, or give the job up with: panelist cancel RUN --abandon"
            )
            raise CheckError.at(path, "", cause) from None
