"""One endpoint's calls: retries, and riding out or suspending on an outage."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress

from ..schemas.journal import Attempt, Call, gave_up, key_of
from ..schemas.study import SampleKey
from .dispatcher import CallDispatcher, Sent, Unsent
from .faults import Action
from .http import UNREACHABLE
from .limiter import LONGEST_WAIT_SECONDS, WARM_UP_SECONDS, backoff
from .outage import Doubt, Doubts
from .route import Route
from .stop_reasons import model_down

_FIRST_CALLS = 2
# How far to look ahead for an item that is not failing.
_MOST_PASSED_OVER = 2000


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
        """`accept` may have a reply asked for again, which only a grader's ever is."""
        self._dispatcher, self.route, self._accept = dispatcher, route, accept
        self._unasked = iter(calls)
        self._passed_over: deque[Call] = deque()
        self._doubts = Doubts()
        # Items taken since the last reply to see whether they fail too.
        self._on_trial: set[str] = set()
        self._second_chances: set[SampleKey] = set()
        self._has_replied = has_replied
        self._answering = False
        self._warm_at = 0.0
        self._active = self._asleep = 0
        self._changed = asyncio.Event()
        self._down_since: float | None = None
        self._probes = 0
        self.stop_reason: str | None = None
        self.short_of_money = False

    async def run(self) -> None:
        self._warm_at = time.monotonic() + WARM_UP_SECONDS
        async with asyncio.TaskGroup() as group:
            while not self._dispatcher.stopped(self.route):
                if self._has_room() and (call := self._next_call()):
                    self._active += 1
                    group.create_task(self._settle(call, self.route.provider.max_attempts))
                elif self._active:
                    await self._until_changed()
                elif not await self._probe_or_finish():
                    break

    def _has_room(self) -> bool:
        warming = not self._answering and (self._doubts.open or time.monotonic() < self._warm_at)
        most = _FIRST_CALLS if warming else self.route.provider.concurrency
        return self._active - self._asleep < most

    async def _until_changed(self) -> None:
        self._changed.clear()
        with suppress(TimeoutError):
            async with asyncio.timeout(None if self._answering else WARM_UP_SECONDS / 4):
                await self._changed.wait()

    def _next_call(self) -> Call | None:
        budget = self._dispatcher.budget
        if self.short_of_money and budget:
            cheapest = self._dispatcher.worst_case(self.route, ())
            if not budget.could_afford(cheapest):
                return None
        if not self._doubts.open:
            return self._passed_over.popleft() if self._passed_over else next(self._unasked, None)
        other = self._call_on_another_item()
        if self._doubts.widespread(other_items_left=other is not None):
            self._passed_over.extendleft([other] if other else [])
            return None
        if other:
            self._on_trial.add(other.key.item_id)
        return other or (self._passed_over.popleft() if self._passed_over else None)

    def _call_on_another_item(self) -> Call | None:
        failing = self._doubts.items | self._on_trial
        for at, waiting in enumerate(self._passed_over):
            if waiting.key.item_id not in failing:
                del self._passed_over[at]
                return waiting
        while len(self._passed_over) < _MOST_PASSED_OVER and (call := next(self._unasked, None)):
            if call.key.item_id not in failing:
                return call
            self._passed_over.append(call)
        return None

    async def _settle(self, call: Call, attempts_left: int) -> None:
        number, failures = call.earlier_attempts, 0
        try:
            while True:
                sent = await self._dispatcher.ask(self.route, call, number := number + 1)
                if isinstance(sent, Unsent):
                    self.short_of_money |= sent is Unsent.TOO_DEAR
                    self._doubts.open.pop(call.key, None)
                    return
                action = sent.verdict.action
                if action is Action.KEEP:
                    self._note_reply(call, sent)
                    attempts_left -= 1
                    if not self._accept or self._accept(sent.attempt) or not attempts_left:
                        return
                elif action in (Action.RETRY, Action.SKIP):
                    failures, attempts_left = failures + 1, attempts_left - 1
                    last = action is Action.SKIP or not attempts_left
                    self._note_failure(call, sent, first=failures == 1, last=last)
                    if last:
                        return
                    await self._back_off(failures, sent.verdict.wait_seconds)
        finally:
            self._active -= 1
            self._changed.set()

    async def _back_off(self, failures: int, told_wait: float | None) -> None:
        self._asleep += 1
        self._changed.set()
        await self._dispatcher.pause(
            min(LONGEST_WAIT_SECONDS, max(told_wait or 0, backoff(failures)))
        )
        self._asleep -= 1

    def _note_failure(self, call: Call, sent: Sent, *, first: bool, last: bool) -> None:
        if first or call.key in self._doubts.open or sent.verdict.reason == UNREACHABLE:
            self._doubts.failed(call, sent, exhausted=last)
        elif last:
            self._give_up(sent.attempt)

    def _note_reply(self, call: Call, sent: Sent) -> None:
        self._answering = self._has_replied = True
        was_down = self._down_since is not None or self._doubts.widespread(other_items_left=True)
        self._down_since, self._probes = None, 0
        self._on_trial.clear()
        for doubt in self._doubts.answered(call.key, sent.attempt["started_at"]):
            if not doubt.exhausted:
                continue
            key, verdict = doubt.call.key, doubt.last.verdict
            excused = (
                was_down and verdict.action is Action.RETRY and key not in self._second_chances
            )
            if excused or verdict.reason == UNREACHABLE:
                self._second_chances.add(key)
                self._passed_over.append(_afresh(doubt))
            else:
                self._give_up(doubt.last.attempt)

    async def _probe_or_finish(self) -> bool:
        """With nothing in flight and nothing to start: returns whether to go on."""
        doubts = list(self._doubts.open.values())
        if not doubts or self.short_of_money:
            return False
        last = max(doubts, key=lambda doubt: doubt.last.attempt["finished_at"]).last
        unasked_left = bool(self._passed_over)
        if not self._doubts.blame_the_model(
            has_replied=self._has_replied, unasked_left=unasked_left
        ):
            for doubt in doubts:
                self._give_up(doubt.last.attempt)
            return False
        self._down_since = self._down_since or time.monotonic()
        left = self._down_since + self.route.provider.patience - time.monotonic()
        if left <= 0 or not self._answering or last.verdict.action is Action.SKIP:
            reason = last.verdict.reason or ""
            self.stop_reason = model_down(
                self.route, reason, last.words, has_replied=self._has_replied
            )
            return False
        self._probes += 1
        await self._dispatcher.pause(min(left, backoff(self._probes)))
        self._active += 1
        probe = self._call_on_another_item() or _afresh(doubts[self._probes % len(doubts)])
        await self._settle(probe, 1)
        return True

    def _give_up(self, attempt: Attempt) -> None:
        self._doubts.troublesome.add(attempt["item_id"])
        if attempt["role"] == "panel":
            self._dispatcher.write(gave_up(key_of(attempt), attempt["reason"], attempt["attempt"]))


def _afresh(doubt: Doubt) -> Call:
    return doubt.call._replace(earlier_attempts=doubt.last.attempt["attempt"])
