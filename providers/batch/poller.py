"""Polls one job from its creation until its results are stored."""

import time
from collections.abc import Callable

from ...schemas.errors import CheckError
from ...schemas.journal import BatchEnding
from ...schemas.options import CANCELLING, BatchMode
from ...warehouse.records.batch_jobs import BatchJob
from ..requests.route import Route
from . import messages
from .api import JobState, UndecidedError
from .client import BatchError
from .remote import NotListedError, OtherAccountError, Remote
from .results import JobResults
from .store import JobStore

FIRST_POLL_SECONDS = 1.0
_MAX_POLL_SECONDS = 60.0
_POLL_BACKOFF = 1.5
# Results that fall short of the provider's count are downloaded at most this many times.
_MAX_DOWNLOADS = 3


class JobPoller:
    def __init__(
        self, job: BatchJob, results: JobResults, route: Route, remote: Remote, store: JobStore
    ) -> None:
        self.job, self.results = job, results
        self._route, self._remote, self._store = route, remote, store
        self._interval, self._due_at = FIRST_POLL_SECONDS, 0.0
        self._faults, self._faulty_since, self._unread = 0, 0.0, 0
        self._cancelled = False
        self.state = JobState(None, 0, 0)
        # Set once there is nothing more to read.
        self.ending: BatchEnding | None = None
        # Set if the job has to be left open.
        self.stop_reason: str | None = None

    @property
    def lost_usd(self) -> float:
        """Returns the worst-case cost of the lines that may have been billed but gave no result."""
        lost = min(self._unread, self.state.succeeded)
        if self.ending == "abandoned":
            lost = self.job.lines - len(self.results.stored)
        return lost / self.job.lines * self.job.planned["usd"]

    def is_due(self, mode: BatchMode) -> bool:
        """Returns whether to poll now.

        With `--no-wait`, only earlier jobs are polled, and only once.
        """
        return not self._due_at or (mode != "leave" and self._due_at <= time.monotonic())

    def postpone(self) -> None:
        self._due_at = time.monotonic() + self._interval
        self._interval = min(_MAX_POLL_SECONDS, self._interval * _POLL_BACKOFF)

    async def poll(self, mode: BatchMode, stopping: Callable[[], bool]) -> None:
        """Polls the job once, and stores its results if it has ended."""
        try:
            await self._advance(mode, stopping)
            self._faults = 0
        except UndecidedError as uncertainty:
            if mode in CANCELLING and uncertainty.until_it_ends:
                self.stop_reason = messages.not_recognised(self.job)
        except NotListedError:
            self.stop_reason = messages.not_listed(self._route, self.job)
        except OtherAccountError:
            self.stop_reason = messages.other_account(self._route, self.job)
        except BatchError as error:
            if not error.is_transient or mode == "leave" or self._has_failed_too_long():
                self.stop_reason = messages.unreachable(self._route, self.job, error)
        except CheckError as damage:
            self.stop_reason = str(damage)
        if self.stop_reason and mode == "abandon":
            self.stop_reason, self.ending = None, "abandoned"
        self.postpone()

    async def _advance(self, mode: BatchMode, stopping: Callable[[], bool]) -> None:
        patiently = mode not in CANCELLING
        job_id = self.job.job_id or await self._remote.find(self.job, patiently=patiently)
        self.state = await self._remote.api.state(job_id)
        if self.state.ending:
            await self._read(stopping)
        elif mode in CANCELLING and not self._cancelled:
            await self._remote.cancel(job_id)
            self._cancelled, self._interval = True, FIRST_POLL_SECONDS

    async def _read(self, stopping: Callable[[], bool]) -> None:
        state, lines = self.state, self._store.lines(self.job)
        for _ in range(_MAX_DOWNLOADS):
            is_damaged = False
            for path in state.files:
                async for result in self._remote.api.results(path):
                    is_damaged |= result.line_id is None
                    if line := lines.pop(str(result.line_id), None):
                        self.results.take(line, result, state.ended_at)
                    if stopping():
                        return
            self._unread = max(0, state.succeeded + state.failed - (self.job.lines - len(lines)))
            if not self._unread:
                break
            if is_damaged:
                raise BatchError("its results are damaged")
        self.ending = state.ending

    def _has_failed_too_long(self) -> bool:
        if not self._faults:
            self._faulty_since = time.monotonic()
        self._faults += 1
        provider = self._route.provider
        waited = time.monotonic() - self._faulty_since
        return self._faults >= provider.max_attempts and waited >= provider.patience
