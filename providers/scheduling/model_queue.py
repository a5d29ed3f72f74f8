"""Makes one endpoint's calls, retries those that fail, and obeys its outage detector."""

import asyncio
import time
from collections.abc import Callable, Iterable
from contextlib import suppress

from ...schemas.journal import Attempt, Call, gave_up
from ..requests.route import Route
from ..responses.faults import Action
from .backlog import Backlog
from .dispatcher import CallDispatcher, Sent, Unsent
from .limiter import MAX_WAIT_SECONDS, WARM_UP_SECONDS, backoff
from .outage import Failure, OutageDetector, Probe, Settled, Suspend
from .stop_reasons import model_down

_FIRST_CALLS = 2


class ModelQueue:
    def __init__(
        self,
        dispatcher: CallDispatcher,
        route: Route,
        calls: Iterable[Call],
        *,
        has_replied: bool = False,
        accept: Callable[[Attempt], bool] | None = None,
    ) -> None:
        """A reply that `accept` rejects is asked for again. Only graders pass `accept`."""
        self._dispatcher, self.route, self._accept = dispatcher, route, accept
        self._backlog = Backlog(calls)
        self._outage = OutageDetector(
            route.provider.patience, time.monotonic, has_replied=has_replied
        )
        # Items started since the last reply, to see whether they fail too.
        self._items_tried: set[str] = set()
        self._warm_at = 0.0
        self._active = self._asleep = 0
        self._changed = asyncio.Event()
        self.stop_reason: str | None = None
        self.short_of_money = False

    async def run(self) -> None:
        self._warm_at = time.monotonic() + WARM_UP_SECONDS
        async with asyncio.TaskGroup() as group:
            while not self._dispatcher.stopped(self.route):
                if self._has_room() and (call := self._next_call()):
                    self._active += 1
                    group.create_task(self._ask(call, self.route.provider.max_attempts))
                elif self._active:
                    await self._until_changed()
                elif self.short_of_money or not await self._probe_or_finish():
                    break

    @property
    def _answering(self) -> bool:
        return bool(self._outage.evidence.answered_prompts)

    def _has_room(self) -> bool:
        """Returns whether another call may start.

        Few do before a reply, as the model may not exist.
        """
        most = self.route.provider.concurrency
        if not self._answering and (
            self._outage.evidence.suspects or time.monotonic() < self._warm_at
        ):
            most = _FIRST_CALLS
        return self._active - self._asleep < most

    async def _until_changed(self) -> None:
        self._changed.clear()
        with suppress(TimeoutError):
            async with asyncio.timeout(None if self._answering else WARM_UP_SECONDS / 4):
                await self._changed.wait()

    def _next_call(self) -> Call | None:
        """Takes the next call.

        While some samples are failing, it prefers an item that has not failed.
        """
        backlog = self._backlog
        if self.short_of_money and not self._dispatcher.could_afford(self.route):
            return None
        if not self._outage.evidence.suspects:
            return backlog.take()
        other = self._call_on_another_item()
        if not self._outage.admits(other_items=other is not None):
            backlog.deferred.extendleft([other] if other else [])
            return None
        if other:
            self._items_tried.add(other.key.item_id)
        return other or backlog.take()

    def _call_on_another_item(self) -> Call | None:
        return self._backlog.take_avoiding(self._outage.evidence.suspect_items | self._items_tried)

    async def _ask(self, call: Call, attempts_left: int) -> None:
        """Retries one call until it is answered or has no attempts left."""
        number, failures = call.earlier_attempts, 0
        try:
            while True:
                sent = await self._dispatcher.ask(self.route, call, number := number + 1)
                if isinstance(sent, Unsent):
                    self.short_of_money |= sent is Unsent.OVER_BUDGET
                    self._outage.unsent(call.key)
                    return
                action = sent.verdict.action
                if action is Action.KEEP:
                    self._items_tried.clear()
                    self._apply(self._outage.answered(call.key, sent.attempt["started_at"]))
                    # A follow-up goes next, so that a budget leaves few conversations unfinished.
                    self._backlog.deferred.extendleft(filter(None, [sent.follow_up]))
                    # A prompt that was blocked would be blocked again.
                    attempts_left = attempts_left - 1 if sent.attempt["http_status"] == 200 else 0
                    if not self._accept or self._accept(sent.attempt) or not attempts_left:
                        return
                elif sent.verdict.only == "prompt":  # this is no sign of an outage
                    self._outage.unsent(call.key)
                    self._apply(Settled(give_up=(_failure(call, sent),)))
                    return
                elif action in (Action.RETRY, Action.SKIP):
                    failures, attempts_left = failures + 1, attempts_left - 1
                    last = action is Action.SKIP or not attempts_left
                    failure = _failure(call, sent)
                    self._apply(self._outage.failed(failure, first=failures == 1, last=last))
                    if last:
                        return
                    await self._back_off(failures, sent.verdict.wait_seconds)
        finally:
            self._active -= 1
            self._changed.set()

    async def _back_off(self, failures: int, retry_after: float | None) -> None:
        self._asleep += 1
        self._changed.set()
        await self._dispatcher.pause(
            min(MAX_WAIT_SECONDS, max(retry_after or 0, backoff(failures)))
        )
        self._asleep -= 1

    async def _probe_or_finish(self) -> bool:
        """Probes the model or finishes, once no call can start. Returns whether to continue."""
        match self._outage.drained(unasked=bool(self._backlog.deferred)):
            case Probe(number, seconds_left, fallback):
                await self._dispatcher.pause(min(seconds_left, backoff(number)))
                self._active += 1
                await self._ask(self._call_on_another_item() or fallback, 1)
                return True
            case Suspend(cause):
                replied = self._outage.evidence.has_replied
                self.stop_reason = model_down(
                    self.route, cause.reason, cause.detail, has_replied=replied
                )
            case Settled() as settled:
                self._apply(settled)
        return False

    def _apply(self, settled: Settled) -> None:
        self._backlog.deferred.extend(settled.ask_again)
        if self.route.endpoint.role == "panel":
            for failure in settled.give_up:
                self._dispatcher.write(gave_up(failure.call.key, failure.reason, failure.attempt))


def _failure(call: Call, sent: Sent) -> Failure:
    attempt, verdict = sent.attempt, sent.verdict
    return Failure(
        call,
        attempt["attempt"],
        verdict.reason or "",
        retryable=verdict.action is Action.RETRY,
        refused=verdict.outcome == "refused",
        started_at=attempt["started_at"],
        finished_at=attempt["finished_at"],
        detail=sent.detail,
    )
