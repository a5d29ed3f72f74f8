"""Makes one endpoint's calls as batch jobs, in rounds, and takes up jobs that were left open."""

import asyncio
import math
import time
from collections.abc import Callable, Iterable

from ...schemas.errors import CheckError
from ...schemas.journal import Attempt, Call
from ...schemas.options import CANCELLING
from ...schemas.samples import SampleKey
from ...warehouse.batch_jobs import BatchJob
from ..budget.reservations import Claim
from ..requests.route import Route
from ..scheduling.backlog import Backlog
from ..scheduling.dispatcher import CallDispatcher
from ..scheduling.limiter import LONGEST_WAIT_SECONDS, backoff
from . import messages
from .client import BatchError
from .intake import Intake
from .packing import Pack, Packer, has_been_full, most_lines
from .remote import Remote
from .store import JobStore
from .watch import Watch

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
        """`call_for` gives the call of a line that is not among `calls`.

        `among` is the number of models that share the budget.
        """
        self._dispatcher, self._store, self.route = dispatcher, store, route
        self._context, self._accept, self._among = dispatcher.context, accept, among
        self._remote = Remote(dispatcher.session, route, store)
        self._watches: list[Watch] = []
        self._backlog = Backlog(self._take_up_open_jobs(calls, call_for))
        self._bound = dispatcher.bound_of(route)
        self._packer = Packer(route, self._bound, self._backlog)
        ended = [job.ended for job in self._jobs if job.ended]
        # Unless a job is under way, earlier refusals are forgotten: the queue may have room by now.
        self._forgotten = 0 if self._watches else len(self._jobs)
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
            while not self._is_leaving():
                for watch in [one for one in self._watches if one.is_due(self._context.batches)]:
                    await self._look_at(watch)
                is_done = not await self._send_what_fits()
                self._show()
                if is_done and (not self._watches or self._context.batches == "leave"):
                    break
                await asyncio.sleep(_TICK_SECONDS)
        except BatchError as error:
            self._stop(messages.not_submitted(self.route, error))
        except OSError as error:
            self._dispatcher.disk_failed(error)
        finally:
            for watch in list(self._watches):
                self._release(watch, still_held=watch.job.planned["usd"])

    @property
    def _jobs(self) -> list[BatchJob]:
        return self._store.of(self.route.endpoint)

    def _is_leaving(self) -> bool:
        return self._context.stop_requested() or self._dispatcher.disk_error is not None

    def _stop(self, reason: str) -> None:
        """Sends no more jobs. Those that are open are still waited for."""
        self._sending = False
        self._reasons.append(reason)

    def _take_up_open_jobs(
        self, calls: Iterable[Call], call_for: Callable[[SampleKey], Call] | None
    ) -> Iterable[Call]:
        """Returns the calls that are in none of them."""
        if not (jobs := [job for job in self._jobs if not job.ended]):
            return calls
        free = {call.key: call for call in calls}
        for job in jobs:
            stored, held = self._store.stored(job), {}
            try:
                keys = {line.key for line in self._store.lines(job).values()} - stored
            except CheckError:  # any call may be in it. Its watch says so
                keys, free = set(), {}
            for key in keys:
                if call := free.pop(key, None) or (call_for and call_for(key)):
                    held[key] = call
            self._watch(job, held).intake.stored = stored
            if budget := self._dispatcher.budget:
                budget.take_over(job.planned["usd"])
        return free.values()

    def _watch(self, job: BatchJob, calls: dict[SampleKey, Call]) -> Watch:
        intake = Intake(self._dispatcher, self.route, job, calls, self._accept)
        self._watches.append(watch := Watch(job, intake, self.route, self._remote, self._store))
        return watch

    async def _send_what_fits(self) -> bool:
        """Sends at most one job. Returns whether another may follow before an open one ends."""
        call = self._packer.first() if self._sending else None
        if call is None or self._is_leaving() or self._dispatcher.stopped(self.route):
            return False
        budget, usd = self._dispatcher.budget, self._packer.worst_case(call)
        jobs = self._jobs[self._forgotten :]
        # Under a budget, one line shows what the model's calls really cost.
        is_probe = budget is not None and not self._bound.probed
        must_wait = budget is not None and not budget.fits(Claim(usd))
        if self._watches and (must_wait or is_probe or has_been_full(jobs)):
            return False
        if budget and must_wait:
            self.short_of_money = not budget.could_afford(usd)
            return not self.short_of_money  # another model's calls may leave some
        if time.monotonic() >= self._send_at:
            # No job takes all that is left of a budget, so that the models advance together.
            most = min(budget.room, budget.unspent / self._among) if budget else math.inf
            api = self._remote.api
            lines = 1 if is_probe else most_lines(api, jobs)
            await self._send(await self._packer.pack(lines, api.most_bytes, most))
        return True

    async def _send(self, pack: Pack) -> None:
        budget, watch = self._dispatcher.budget, None
        if budget and not budget.reserve(pack.usd):
            self._backlog.deferred.extendleft(reversed(pack.calls))
            return
        try:
            planned, encoded = await self._remote.prepare(pack.lines, pack.usd)
            is_late = planned["at"] > (self._context.closes_at or math.inf)
            if not (is_late or self._context.is_early(planned["at"]) or self._is_leaving()):
                job = self._store.plan(planned, pack.lines)
                watch = self._watch(job, {call.key: call for call in pack.calls})
                await self._remote.create(job, encoded)
                self._failures = 0
                watch.postpone()
        except BatchError as error:
            self._not_sent(error, watch)
        finally:
            if watch is None:
                self._backlog.deferred.extendleft(reversed(pack.calls))
                if budget:
                    budget.settle(pack.usd, 0.0)

    def _not_sent(self, error: BatchError, watch: Watch | None) -> None:
        # A first 429 may be a limit on requests, which passes. A second is taken for a full queue.
        if watch and (error.status == 413 or (error.is_limit and self._failures)):
            watch.ending, watch.state = "full", watch.state._replace(words=str(error))
            self._close(watch)
            return
        if watch and error.had_no_effect:
            watch.ending = "not_created"
            self._close(watch)
        self._failures += 1
        self._wait_to_send(self._failures, error.wait_seconds)
        if not error.may_pass or self._failures >= self.route.provider.max_attempts:
            self._stop(messages.not_submitted(self.route, error))

    def _wait_to_send(self, failures: int, told_wait: float | None = None) -> None:
        seconds = min(LONGEST_WAIT_SECONDS, max(told_wait or 0, backoff(failures)))
        self._send_at = time.monotonic() + seconds

    async def _look_at(self, watch: Watch) -> None:
        await watch.look(self._context.batches, self._is_leaving)
        if watch.ending:
            self._close(watch)
        elif watch.stop_reason:
            self._stop(watch.stop_reason)
            self._release(watch, still_held=watch.job.planned["usd"])

    def _close(self, watch: Watch) -> None:
        job, intake, how = watch.job, watch.intake, watch.ending or "finished"
        self._has_replied |= bool(intake.replies)
        if reason := intake.settle_failures(has_replied=self._has_replied):
            self._stop(reason)
        self._dispatcher.sync()
        self._store.end(job, how, intake.replies, watch.lost_usd, probed=self._bound.probed)
        self._release(watch, still_held=watch.lost_usd)
        self._backlog.deferred.extendleft(reversed(intake.next_calls))
        if how in ("full", "not_created"):
            self._backlog.deferred.extendleft(reversed(intake.calls.values()))
        if how == "full":
            self._wait_to_send(1)
            if job.lines == 1 and not self._watches:
                self._stop(messages.queue_full(self.route, watch.state.words))
        elif how == "abandoned":
            self._stop(messages.abandoned(job))
        elif how != "not_created" and (unrun := job.lines - len(intake.stored)):
            self._stop(messages.unfinished(self.route, job, watch.state, unrun))

    def _release(self, watch: Watch, *, still_held: float) -> None:
        self._watches.remove(watch)
        if budget := self._dispatcher.budget:
            budget.settle(watch.job.planned["usd"], watch.intake.charged_usd + still_held)

    def _show(self) -> None:
        sent = sum(watch.job.lines for watch in self._watches)
        answered = sum(watch.state.succeeded + watch.state.failed for watch in self._watches)
        self._context.on_batch(self.route.endpoint.id, answered, sent)
