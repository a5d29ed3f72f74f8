"""One model's limits and cost bound, and what each of its responses does to them."""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

import aiohttp

from ...schemas.journal import Attempt, Call, Message, Record
from ...schemas.options import BatchMode
from ...warehouse.journal import JournalWriter
from ...warehouse.pricing import cost_of
from ..budget.costs import Caller, CostBound, Excess, Tariff
from ..budget.reservations import Budget, Claim, Ramp
from ..exchange import Exchange
from ..keys import Scrubber
from ..requests.http import open_session, tls_settings
from ..requests.route import Route
from ..requests.sender import Sender
from ..responses.attempts import attempt_of
from ..responses.errors import message_in
from ..responses.faults import NO_QUOTA, Action, ResponseVerdict, assess
from .limiter import WHOLE, Limiter, WorkerSlice
from .stop_reasons import cost_unreported, endless_limit, no_quota, refusal

_ROUNDING = 1 + 1e-9
_POLL_SECONDS = 0.05
_SYNC_SECONDS = 1.0


class Lane:
    def __init__(self, route: Route, shared: Limiter, excess: Mapping[Caller, Excess]) -> None:
        """`shared` is the provider's limiter. The lane's own serves quotas for one model."""
        self._route, self._shared = route, shared
        self.limiter = Limiter(route.provider.concurrency, None, route.provider.patience)
        self.bound = CostBound(
            Tariff(route.price, route.facts.max_output_tokens),
            replace(excess.get((route.endpoint.role != "panel", route.endpoint.id), Excess())),
            unbounded=route.caveats.no_bound is not None,
        )
        self.ramp = Ramp(route.provider.concurrency)

    @property
    def is_suspended(self) -> bool:
        return self.limiter.suspended is not None or self._shared.suspended is not None

    @asynccontextmanager
    async def admission(self) -> AsyncIterator[None]:
        await self.limiter.acquire()
        try:
            await self._shared.acquire()
            try:
                yield
            finally:
                self._shared.release()
        finally:
            self.limiter.release()

    def heed(self, verdict: ResponseVerdict, sent_at: float, words: str) -> None:
        """Speeds up after a reply, and slows or suspends the model or its provider at a limit."""
        route, wait = self._route, verdict.wait_seconds
        if verdict.action is Action.KEEP:
            self.limiter.answered()
            self._shared.answered()
        elif verdict.action is Action.SUSPEND_PROVIDER:
            self._shared.suspend(refusal(route, verdict, words))
        elif verdict.reason == NO_QUOTA:
            self.limiter.suspend(no_quota(route, words))
        elif verdict.action is Action.WAIT:
            # A wait of hours is mostly one model's daily quota. Any other will meet its own.
            own = verdict.only == "model" or self._shared.is_too_long(wait or 0)
            limiter = self.limiter if own else self._shared
            if limiter.limited(sent_at, wait):
                limiter.suspend(endless_limit(route, verdict, words, of_model=own))

    def billed(self, attempt: Attempt, claim: Claim) -> float:
        """Learns from a call under a budget, and returns what counts against that."""
        self.bound.learn(attempt)
        charged = self.bound.tariff.charge(attempt, claim.usd)
        if charged > claim.usd * _ROUNDING + (0.0 if claim.is_probe else claim.margin):
            self.ramp.start_again()
        elif attempt["outcome"] == "reply" and self.bound.probed:
            self.ramp.step_up()
        is_uncounted = self._route.price is None and cost_of(None, attempt) is None
        if is_uncounted and attempt["outcome"] == "reply" and self.bound.probed and claim.is_probe:
            self.limiter.suspend(cost_unreported(self._route))
        return charged


class Halt(Enum):
    INTERRUPTED = auto()
    WINDOW_CLOSED = auto()
    CLOCK_SET_BACK = auto()
    DISK = auto()


class Unsent(Enum):
    STOPPED = auto()
    TOO_DEAR = auto()


class Sent(NamedTuple):
    attempt: Attempt
    verdict: ResponseVerdict
    # What the provider, or the network, said about a failure.
    words: str
    follow_up: Call | None = None


@dataclass
class CallContext:
    journal_path: Path
    stop_requested: Callable[[], bool]
    available_usd: float | None = None
    closes_at: float | None = None
    worker_slice: WorkerSlice = WHOLE
    on_record: Callable[[Record], None] = lambda record: None
    batches: BatchMode = "wait"
    # Gets an endpoint's id, and how many lines of its open jobs are answered, of how many.
    on_batch: Callable[[str, int, int], None] = lambda endpoint_id, answered, sent: None
    # What the run's earlier calls show of each model's cost.
    excess: Mapping[Caller, Excess] = field(default_factory=dict)
    # Ends each model's calls as soon as one has been billed.
    probes_only: bool = False
    opens_at: float | None = None

    def is_early(self, moment: float) -> bool:
        return self.opens_at is not None and moment < self.opens_at


class CallDispatcher:
    def __init__(
        self,
        routes: Sequence[Route],
        context: CallContext,
        journal: JournalWriter,
        session: aiohttp.ClientSession,
    ) -> None:
        self.context, self._journal, self._sender = context, journal, Sender(session)
        self.session = session
        self._scrub = Scrubber(key for route in routes for key in route.keys)
        self._halted = asyncio.Event()
        self.budget = None if context.available_usd is None else Budget(context.available_usd)
        self.limiters = {r.provider_name: context.worker_slice.limiter(r.provider) for r in routes}
        self._lanes = {
            route.endpoint.id: Lane(route, self.limiters[route.provider_name], context.excess)
            for route in routes
        }
        self.halt: Halt | None = None
        self.disk_error: OSError | None = None

    def stopped(self, route: Route) -> bool:
        lane = self._lanes[route.endpoint.id]
        is_done = self.context.probes_only and lane.bound.probed
        return self.halt is not None or lane.is_suspended or is_done

    @property
    def suspensions(self) -> list[str]:
        """Why providers and models were suspended."""
        return [why for limiter in self._all_limiters() if (why := limiter.suspended)]

    async def pause(self, seconds: float) -> None:
        """Sleeps, unless all calling stops first."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._halted.wait()

    def write(self, record: Record) -> bool:
        try:
            self._journal.append(record)
        except OSError as error:
            self.disk_failed(error)
            return False
        self.context.on_record(record)
        return True

    def sync(self) -> None:
        self._journal.sync()

    def attempt_of(
        self, route: Route, call: Call, exchange: Exchange, verdict: ResponseVerdict
    ) -> Attempt:
        if exchange.body and (verdict.outcome != "reply" or exchange.status != 200):
            exchange = exchange._replace(body=route.scrub_error.of_bytes(exchange.body))
        return attempt_of(route.endpoint, call, exchange, verdict, self._scrub)

    def bound_of(self, route: Route) -> CostBound:
        return self._lanes[route.endpoint.id].bound

    def could_afford(self, route: Route) -> bool:
        """Whether what is left of the budget would pay for the model's shortest call."""
        return self.budget is None or self.budget.could_afford(self._claim(route, ()).usd)

    async def ask(self, route: Route, call: Call, number: int) -> Sent | Unsent:
        """Makes one attempt, within the provider's limits and the budget, and journals it."""
        await self._sender.prepare(route, call.messages)
        lane = self._lanes[route.endpoint.id]
        async with lane.ramp.place() if self.budget and not lane.bound.is_free else nullcontext():
            return await self._within_limits(route, call, number)

    async def watch(self) -> None:
        synced_at = time.monotonic()
        while True:
            if self.context.stop_requested():
                self._stop(Halt.INTERRUPTED)
            self._check_window(time.time())
            if time.monotonic() - synced_at > _SYNC_SECONDS:
                synced_at = time.monotonic()
                try:
                    await asyncio.to_thread(self._journal.sync)
                except OSError as error:
                    self.disk_failed(error)
            await asyncio.sleep(_POLL_SECONDS)

    def _claim(self, route: Route, messages: Sequence[Message]) -> Claim:
        return self.bound_of(route).claim(route.request_size(messages))

    async def _within_limits(self, route: Route, call: Call, number: int) -> Sent | Unsent:
        lane, budget = self._lanes[route.endpoint.id], self.budget
        while not self.stopped(route):
            if budget and not await budget.room_for(self._claim(route, call.messages)):
                return Unsent.TOO_DEAR
            async with lane.admission():
                self._check_window(started_at := time.time())
                if self.stopped(route):
                    break
                if budget is None:
                    return await self._exchange(route, call, number, started_at, None)
                claim = self._claim(route, call.messages)
                if budget.reserve(*claim):
                    return await self._reserved(route, call, number, started_at, budget, claim)
        return Unsent.STOPPED

    async def _reserved(
        self, route: Route, call: Call, number: int, started_at: float, budget: Budget, claim: Claim
    ) -> Sent | Unsent:
        reservation, charged = secrets.token_hex(6), 0.0
        try:
            if not self.write({"kind": "reservation", "id": reservation, "usd": claim.usd}):
                return Unsent.STOPPED
            sent = await self._exchange(route, call, number, started_at, reservation)
            charged = self._lanes[route.endpoint.id].billed(sent.attempt, claim)
            return sent
        finally:
            budget.settle(claim.usd, charged, claim.margin)

    async def _exchange(
        self, route: Route, call: Call, number: int, started_at: float, reservation: str | None
    ) -> Sent:
        sent_at = time.monotonic()
        exchange = await self._sender.send(route, call.messages)
        verdict = assess(exchange, route.provider.faults)
        attempt = self.attempt_of(route, call, exchange, verdict)
        attempt.update({"attempt": number, "started_at": started_at})
        if reservation:
            attempt["reservation"] = reservation
        following = (
            call.follow_up(attempt) if call.follow_up and verdict.outcome == "reply" else None
        )
        if following:
            attempt["continues"] = True
        self.write(attempt)
        words = ""
        if verdict.action is not Action.KEEP:
            said = attempt.get("normalised") or attempt["response"]
            words = route.scrub_error(self._scrub(exchange.detail) or message_in(said))
        self._lanes[route.endpoint.id].heed(verdict, sent_at, words)
        return Sent(attempt, verdict, words, following)

    def _check_window(self, now: float) -> None:
        if self.context.closes_at is not None and now > self.context.closes_at:
            self._stop(Halt.WINDOW_CLOSED)
        elif self.context.is_early(now):
            self._stop(Halt.CLOCK_SET_BACK)

    def disk_failed(self, error: OSError) -> None:
        self.disk_error = error
        self._stop(Halt.DISK)

    def _stop(self, halt: Halt) -> None:
        if self.halt is None:
            self.halt = halt
            self._halted.set()
            for limiter in self._all_limiters():
                limiter.suspend("")

    def _all_limiters(self) -> list[Limiter]:
        return [*self.limiters.values(), *(lane.limiter for lane in self._lanes.values())]


@asynccontextmanager
async def open_dispatcher(
    routes: Sequence[Route], context: CallContext
) -> AsyncIterator[CallDispatcher]:
    async with open_session(tls_settings()) as session:
        with JournalWriter(context.journal_path) as journal:
            dispatcher = CallDispatcher(routes, context, journal, session)
            watcher = asyncio.create_task(dispatcher.watch())
            try:
                yield dispatcher
            finally:
                watcher.cancel()
