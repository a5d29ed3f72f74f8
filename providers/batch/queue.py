"""Sends one endpoint's calls as rounds of batch jobs, and resumes jobs that were left open."""

import asyncio
import math
import time
from collections.abc import Callable, Iterable

from ...schemas.errors import CheckError
from ...schemas.journal import Attempt, Call
from ...schemas.options import CANCELLING
from ...schemas.samples import SampleKey
from ...warehouse.records.batch_jobs import BatchJob
from ..budget.reservations import Reservation
from ..requests.route import Route
from ..scheduling.backlog import Backlog
from ..scheduling.dispatcher import CallDispatcher
from ..scheduling.limiter import MAX_WAIT_SECONDS, backoff
from . import messages
from .client import BatchError
from .packing import Pack, Packer, has_been_full, max_lines
from .poller import JobPoller
from .remote import Remote
from .results import JobResults
from .store import JobStore

_TICK_SECONDS = 0.05


class BatchQueue:
    def __init__(
        self,
        dispatcher: CallDispatcher,
        store: JobStore,
        route: Route,
        calls: Iterable[Call],
        *,
        has_replied: bool = False,
        accept: Callable[[Attempt], bool] | None = None,
        call_for: Callable[[SampleKey], Call] | None = None,
        among: int = 1,
    ) -> None:
        """`call_for` builds the call for a line that is not in `calls`.

        `among` is the number of models that share the budget.
        """
        self._dispatcher, self._store, self.route = dispatcher, store, route
        self._context, self._accept, self._among = dispatcher.context, accept, among
        self._remote = Remote(dispatcher.session, route, store)
        self._pollers: list[JobPoller] = []
        self._backlog = Backlog(self._resume_open_jobs(calls, call_for))
        self._bound = dispatcher.bound_of(route)
        self._packer = Packer(route, self._bound, self._backlog)
        ended = [job.ended for job in self._jobs if job.ended]
        # If no job is open, earlier full-queue errors are ignored, since there may be room by now.
        self._forgotten = 0 if self._pollers else len(self._jobs)
        self._bound.probed |= any(one["probed"] for one in ended)
        self._has_replied = has_replied or any(one["replies"] for one in ended)
        self._sending = route.provider.batch and self._context.batches not in CANCELLING
        self._failures, self._send_at = 0, 0.0
        self._reasons: list[str] = []
        self.short_of_money = False

    @property
    def stop_reason(self) -> str | None:
        return " ".join(dict.fromkeys(self._reasons)) or None

    async def run(self) -> None:
        try:
            await self._remote.connect()
            while not self._is_stopping():
                for poller in [one for one in self._pollers if one.is_due(self._context.batches)]:
                    await self._poll(poller)
                is_done = not await self._send_what_fits()
                self._show()
                if is_done and (not self._pollers or self._context.batches == "leave"):
                    break
                await asyncio.sleep(_TICK_SECONDS)
        except BatchError as error:
            self._stop(messages.not_submitted(self.route, error))
        except OSError as error:
            self._dispatcher.disk_failed(error)
        finally:
            for poller in list(self._pollers):
                self._release(poller, still_held=poller.job.planned["usd"])

    @property
    def _jobs(self) -> list[BatchJob]:
        return self._store.of(self.route.endpoint)

    def _is_stopping(self) -> bool:
        return self._context.stop_requested() or self._dispatcher.disk_error is not None

    def _stop(self, reason: str) -> None:
        """Stops sending jobs. Open jobs are still polled."""
        self._sending = False
        self._reasons.append(reason)

    def _resume_open_jobs(
        self, calls: Iterable[Call], call_for: Callable[[SampleKey], Call] | None
    ) -> Iterable[Call]:
        """Resumes polling the open jobs, and returns the calls that are in none of them."""
        if not (jobs := [job for job in self._jobs if not job.ended]):
            return calls
        free = {call.key: call for call in calls}
        for job in jobs:
            stored, held = self._store.stored(job), {}
            try:
                keys = {line.key for line in self._store.lines(job).values()} - stored
            except CheckError:  # any call may be in the job; its poller reports the damage
                keys, free = set(), {}
            for key in keys:
                if call := free.pop(key, None) or (call_for and call_for(key)):
                    held[key] = call
            self._add_poller(job, held).results.stored = stored
            if budget := self._dispatcher.budget:
                budget.take_over(job.planned["usd"])
        return free.values()

    def _add_poller(self, job: BatchJob, calls: dict[SampleKey, Call]) -> JobPoller:
        results = JobResults(self._dispatcher, self.route, job, calls, self._accept)
        self._pollers.append(
            poller := JobPoller(job, results, self.route, self._remote, self._store)
        )
        return poller

    async def _send_what_fits(self) -> bool:
        """Sends at most one job. Returns whether another may follow before an open one ends."""
        call = self._packer.first() if self._sending else None
        if call is None or self._is_stopping() or self._dispatcher.stopped(self.route):
            return False
        budget, usd = self._dispatcher.budget, self._packer.worst_case(call)
        jobs = self._jobs[self._forgotten :]
        # Under a budget, one line shows what the model's calls really cost.
        is_probe = budget is not None and not self._bound.probed
        must_wait = budget is not None and not budget.fits(Reservation(usd))
        if self._pollers and (must_wait or is_probe or has_been_full(jobs)):
            return False
        if budget and must_wait:
            self.short_of_money = not budget.could_afford(usd)
            return not self.short_of_money  # other models' calls may free some budget
        if time.monotonic() >= self._send_at:
            # No job takes all that is left of a budget, so that the models advance together.
            most = min(budget.room, budget.unspent / self._among) if budget else math.inf
            api = self._remote.api
            lines = 1 if is_probe else max_lines(api, jobs)
            await self._send(await self._packer.pack(lines, api.max_bytes, most))
        return True

    async def _send(self, pack: Pack) -> None:
        budget, poller = self._dispatcher.budget, None
        if budget and not budget.reserve(pack.usd):
            self._backlog.deferred.extendleft(reversed(pack.calls))
            return
        try:
            planned, encoded = await self._remote.prepare(pack.lines, pack.usd)
            is_late = planned["at"] > (self._context.closes_at or math.inf)
            if not (is_late or self._context.is_early(planned["at"]) or self._is_stopping()):
                job = self._store.plan(planned, pack.lines)
                poller = self._add_poller(job, {call.key: call for call in pack.calls})
                await self._remote.create(job, encoded)
                self._failures = 0
                poller.postpone()
        except BatchError as error:
            self._not_sent(error, poller)
        finally:
            if poller is None:
                self._backlog.deferred.extendleft(reversed(pack.calls))
                if budget:
                    budget.settle(pack.usd, 0.0)

    def _not_sent(self, error: BatchError, poller: JobPoller | None) -> None:
        # A first 429 may be a temporary rate limit. A second is treated as a full queue.
        if poller and (error.status == 413 or (error.is_limit and self._failures)):
            poller.ending, poller.state = "full", poller.state._replace(detail=str(error))
            self._close(poller)
            return
        if poller and error.had_no_effect:
            poller.ending = "not_created"
            self._close(poller)
        self._failures += 1
        self._wait_to_send(self._failures, error.wait_seconds)
        if not error.is_transient or self._failures >= self.route.provider.max_attempts:
            self._stop(messages.not_submitted(self.route, error))

    def _wait_to_send(self, failures: int, retry_after: float | None = None) -> None:
        seconds = min(MAX_WAIT_SECONDS, max(retry_after or 0, backoff(failures)))
        self._send_at = time.monotonic() + seconds

    async def _poll(self, poller: JobPoller) -> None:
        await poller.poll(self._context.batches, self._is_stopping)
        if poller.ending:
            self._close(poller)
        elif poller.stop_reason:
            self._stop(poller.stop_reason)
            self._release(poller, still_held=poller.job.planned["usd"])

    def _close(self, poller: JobPoller) -> None:
        job, results, how = poller.job, poller.results, poller.ending or "finished"
        self._has_replied |= bool(results.replies)
        if reason := results.settle_failures(has_replied=self._has_replied):
            self._stop(reason)
        self._dispatcher.sync()
        self._store.end(job, how, results.replies, poller.lost_usd, probed=self._bound.probed)
        self._release(poller, still_held=poller.lost_usd)
        self._backlog.deferred.extendleft(reversed(results.next_calls))
        if how in ("full", "not_created"):
            self._backlog.deferred.extendleft(reversed(results.calls.values()))
        if how == "full":
            self._wait_to_send(1)
            if job.lines == 1 and not self._pollers:
                self._stop(messages.queue_full(self.route, poller.state.detail))
        elif how == "abandoned":
            self._stop(messages.abandoned(job))
        elif how != "not_created" and (unrun := job.lines - len(results.stored)):
            self._stop(messages.unfinished(self.route, job, poller.state, unrun))

    def _release(self, poller: JobPoller, *, still_held: float) -> None:
        self._pollers.remove(poller)
        if budget := self._dispatcher.budget:
            budget.settle(poller.job.planned["usd"], poller.results.charged_usd + still_held)

    def _show(self) -> None:
        sent = sum(poller.job.lines for poller in self._pollers)
        answered = sum(poller.state.succeeded + poller.state.failed for poller in self._pollers)
        self._context.on_batch(self.route.endpoint.id, answered, sent)
