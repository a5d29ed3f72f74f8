"""What the calls of one process share: connections, limits, the budget and the journal."""

import asyncio
import base64
import secrets
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Any, NamedTuple, cast

import aiohttp

from ..schemas.journal import Attempt, Call, Message, Record
from ..schemas.options import BatchMode
from ..warehouse.journal import JournalWriter
from .budget import Budget, Tariff
from .faults import Action, ResponseVerdict, assess, message_in
from .http import Exchange, open_session
from .keys import Scrubber
from .request_capture import tls_settings
from .route import Route
from .sender import Sender
from .stop_reasons import endless_limit, refusal
from .worker_slice import WHOLE, WorkerSlice

_POLL_SECONDS = 0.05
_SYNC_SECONDS = 1.0


class Halt(Enum):
    INTERRUPTED = auto()
    WINDOW_CLOSED = auto()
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
        self._dearest: dict[str, float] = {}
        self.budget = None if context.available_usd is None else Budget(context.available_usd)
        self.limiters = {r.provider_name: context.worker_slice.limiter(r.provider) for r in routes}
        self.halt: Halt | None = None
        self.disk_error: OSError | None = None

    def stopped(self, route: Route) -> bool:
        return self.halt is not None or self.limiters[route.provider_name].suspended is not None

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

    def charge(self, route: Route, attempt: Attempt) -> float:
        return _tariff(route).charge(attempt)

    def worst_case(self, route: Route, messages: Sequence[Message]) -> float:
        """The most that a call can cost. Some providers bill past their cap, and that is learnt."""
        by_tariff = _tariff(route).worst_case(route.request_size(messages))
        return max(by_tariff, self._dearest.get(route.endpoint.id, 0.0))

    async def ask(self, route: Route, call: Call, number: int) -> Sent | Unsent:
        """Makes one attempt, within the provider's limits and the budget, and journals it."""
        limiter, budget = self.limiters[route.provider_name], self.budget
        await self._sender.prepare(route, call.messages)
        while True:
            usd = self.worst_case(route, call.messages) if budget else 0.0
            if budget and not await budget.room_for(usd):
                return Unsent.TOO_DEAR
            await limiter.acquire()
            try:
                self._check_window(started_at := time.time())
                if self.stopped(route):
                    return Unsent.STOPPED
                if budget is None:
                    return await self._exchange(route, call, number, started_at, None)
                if budget.reserve(usd := self.worst_case(route, call.messages)):
                    return await self._reserved(route, call, number, started_at, budget, usd)
            finally:
                limiter.release()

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

    async def _reserved(
        self, route: Route, call: Call, number: int, started_at: float, budget: Budget, usd: float
    ) -> Sent | Unsent:
        reservation, charged = secrets.token_hex(6), 0.0
        try:
            if not self.write({"kind": "reservation", "id": reservation, "usd": usd}):
                return Unsent.STOPPED
            sent = await self._exchange(route, call, number, started_at, reservation)
            if (charged := _tariff(route).charge(sent.attempt)) > usd:
                self._dearest[route.endpoint.id] = charged
            return sent
        finally:
            budget.settle(usd, charged)

    async def _exchange(
        self, route: Route, call: Call, number: int, started_at: float, reservation: str | None
    ) -> Sent:
        sent_at = time.monotonic()
        exchange = await self._sender.send(route, call.messages)
        verdict = assess(exchange)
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
        limiter = self.limiters[route.provider_name]
        if verdict.action is Action.KEEP:
            limiter.answered()
            return Sent(attempt, verdict, "", following)
        words = self._scrub(exchange.detail) or message_in(attempt["response"])
        if verdict.action is Action.SUSPEND_PROVIDER:
            limiter.suspend(refusal(route, verdict, words))
        elif verdict.action is Action.WAIT and limiter.limited(sent_at, verdict.wait_seconds):
            limiter.suspend(endless_limit(route, verdict, words))
        return Sent(attempt, verdict, words)

    def attempt_of(
        self, route: Route, call: Call, exchange: Exchange, verdict: ResponseVerdict
    ) -> Attempt:
        completion, endpoint = verdict.completion, route.endpoint
        attempt: dict[str, Any] = {
            "kind": "attempt",
            **call.key._asdict(),
            "role": endpoint.role,
            "finished_at": time.time(),
            "request": self._scrub(exchange.request.decode(errors="replace")),
            **self._response_fields(exchange.body),
            "http_status": exchange.status,
            "outcome": verdict.outcome,
            "reason": verdict.reason,
            "input_tokens": completion.input_tokens if completion else None,
            "output_tokens": completion.output_tokens if completion else None,
        }
        if endpoint.role != "panel":
            attempt["grader_id"] = endpoint.id
        if call.turn:
            attempt["turn"] = call.turn
        if call.grade_revision is not None:
            attempt["basis"] = call.grade_revision
        if exchange.normalised:
            attempt["normalised"] = self._scrub(exchange.normalised)
        return cast(Attempt, attempt)

    def _response_fields(self, body: bytes | None) -> dict[str, str | None]:
        try:
            return {"response": None if body is None else self._scrub(body.decode())}
        except UnicodeDecodeError as error:
            exact = self._scrub(error.object.decode("latin-1")).encode("latin-1")
            return {
                "response": exact.decode(errors="replace"),
                "response_base64": base64.b64encode(exact).decode(),
            }

    def _check_window(self, now: float) -> None:
        if self.context.closes_at is not None and now > self.context.closes_at:
            self._stop(Halt.WINDOW_CLOSED)

    def disk_failed(self, error: OSError) -> None:
        self.disk_error = error
        self._stop(Halt.DISK)

    def _stop(self, halt: Halt) -> None:
        if self.halt is None:
            self.halt = halt
            self._halted.set()
            for limiter in self.limiters.values():
                limiter.suspend("")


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


def _tariff(route: Route) -> Tariff:
    return Tariff(route.endpoint.price or route.facts.price, route.facts.max_output_tokens)
