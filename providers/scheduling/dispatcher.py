"""Sends calls, using the connections, rate limits, budget and journal that a process shares."""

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
from ...warehouse.records.journal import JournalWriter
from ...warehouse.records.pricing import cost_of
from ..budget.costs import Caller, CostBound, Excess, Tariff
from ..budget.reservations import Budget, Ramp, Reservation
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


class ModelLimits:
    def __init__(self, route: Route, shared: Limiter, excess: Mapping[Caller, Excess]) -> None:
        """`shared` is the provider's limiter. The model has its own too, for per-model quotas."""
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

    def adapt_to(self, verdict: ResponseVerdict, sent_at: float, detail: str) -> None:
        """Speeds up after a reply, or slows or suspends the model or provider at a limit."""
        route, wait = self._route, verdict.wait_seconds
        if verdict.action is Action.KEEP:
            self.limiter.answered()
            self._shared.answered()
        elif verdict.action is Action.SUSPEND_PROVIDER:
            self._shared.suspend(refusal(route, verdict, detail))
        elif verdict.reason == NO_QUOTA:
            self.limiter.suspend(no_quota(route, detail))
        elif verdict.action is Action.WAIT:
            # A wait of hours is usually one model's daily quota, so other models are not stopped.
            own = verdict.only == "model" or self._shared.is_too_long(wait or 0)
            limiter = self.limiter if own else self._shared
            if limiter.limited(sent_at, wait):
                limiter.suspend(endless_limit(route, verdict, detail, of_model=own))

    def billed(self, attempt: Attempt, wanted: Reservation) -> float:
        """Updates the cost bound from a call, and returns the amount to charge to the budget."""
        self.bound.learn(attempt)
        charged = self.bound.tariff.charge(attempt, wanted.usd)
        if charged > wanted.usd * _ROUNDING + (0.0 if wanted.is_probe else wanted.margin):
            self.ramp.start_again()
        elif attempt["outcome"] == "reply" and self.bound.probed:
            self.ramp.step_up()
        is_uncounted = self._route.price is None and cost_of(None, attempt) is None
        if is_uncounted and attempt["outcome"] == "reply" and self.bound.probed and wanted.is_probe:
            self.limiter.suspend(cost_unreported(self._route))
        return charged


class Halt(Enum):
    INTERRUPTED = auto()
    WINDOW_CLOSED = auto()
    CLOCK_SET_BACK = auto()
    DISK = auto()


class Unsent(Enum):
    STOPPED = auto()
    OVER_BUDGET = auto()


class Sent(NamedTuple):
    attempt: Attempt
    verdict: ResponseVerdict
    # The provider's or the network's error message.
    detail: str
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
    # It is called with an endpoint's id, and the answered and total lines of its open jobs.
    on_batch: Callable[[str, int, int], None] = lambda endpoint_id, answered, sent: None
    # How far each model's earlier calls in this run exceeded their expected cost.
    excess: Mapping[Caller, Excess] = field(default_factory=dict)
    # Ends each model's calls as soon as one has been billed.
    probes_only: bool = False
    opens_at: float | None = None

    def is_early(self, timestamp: float) -> bool:
        return self.opens_at is not None and timestamp < self.opens_at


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
        self._models = {
            route.endpoint.id: ModelLimits(
                route, self.limiters[route.provider_name], context.excess
            )
            for route in routes
        }
        self.halt: Halt | None = None
        self.disk_error: OSError | None = None

    def stopped(self, route: Route) -> bool:
        model = self._models[route.endpoint.id]
        is_done = self.context.probes_only and model.bound.probed
        return self.halt is not None or model.is_suspended or is_done

    @property
    def suspensions(self) -> list[str]:
        """Returns the reasons why providers and models were suspended."""
        return [why for limiter in self._all_limiters() if (why := limiter.suspended)]

    async def pause(self, seconds: float) -> None:
        """Sleeps, and wakes early if all calls are stopped."""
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
        return self._models[route.endpoint.id].bound

    def could_afford(self, route: Route) -> bool:
        """Returns whether the remaining budget would pay for the model's shortest call."""
        return self.budget is None or self.budget.could_afford(self._reservation(route, ()).usd)

    async def ask(self, route: Route, call: Call, number: int) -> Sent | Unsent:
        """Makes one attempt, within the provider's limits and the budget, and journals it."""
        await self._sender.prepare(route, call.messages)
        model = self._models[route.endpoint.id]
        async with model.ramp.place() if self.budget and not model.bound.is_free else nullcontext():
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

    def _reservation(self, route: Route, messages: Sequence[Message]) -> Reservation:
        return self.bound_of(route).reservation(route.request_size(messages))

    async def _within_limits(self, route: Route, call: Call, number: int) -> Sent | Unsent:
        model, budget = self._models[route.endpoint.id], self.budget
        while not self.stopped(route):
            if budget and not await budget.room_for(self._reservation(route, call.messages)):
                return Unsent.OVER_BUDGET
            async with model.admission():
                self._check_window(started_at := time.time())
                if self.stopped(route):
                    break
                if budget is None:
                    return await self._exchange(route, call, number, started_at, None)
                wanted = self._reservation(route, call.messages)
                if budget.reserve(*wanted):
                    return await self._reserved(route, call, number, started_at, budget, wanted)
        return Unsent.STOPPED

    async def _reserved(
        self,
        route: Route,
        call: Call,
        number: int,
        started_at: float,
        budget: Budget,
        wanted: Reservation,
    ) -> Sent | Unsent:
        reservation, charged = secrets.token_hex(6), 0.0
        try:
            if not self.write({"kind": "reservation", "id": reservation, "usd": wanted.usd}):
                return Unsent.STOPPED
            sent = await self._exchange(route, call, number, started_at, reservation)
            charged = self._models[route.endpoint.id].billed(sent.attempt, wanted)
            return sent
        finally:
            budget.settle(wanted.usd, charged, wanted.margin)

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
        detail = ""
        if verdict.action is not Action.KEEP:
            said = attempt.get("normalised") or attempt["response"]
            detail = route.scrub_error(self._scrub(exchange.detail) or message_in(said))
        self._models[route.endpoint.id].adapt_to(verdict, sent_at, detail)
        return Sent(attempt, verdict, detail, following)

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
        return [*self.limiters.values(), *(model.limiter for model in self._models.values())]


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
