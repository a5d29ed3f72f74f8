"""The limits of one provider over all of its models, or of one model."""

import asyncio
import math
import random
import time
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from ...schemas.panel import Provider

_FIRST_CALLS = 4
WARM_UP_SECONDS = 1.0
LONGEST_WAIT_SECONDS = 600
BACKOFF_UNIT_SECONDS = 0.25
_LONGEST_BACKOFF_SECONDS = 30
# After this many waits in a row, the wait that a provider names is taken to be too short.
_ROUNDS_TRUSTED = 3


def backoff(failures: int) -> float:
    """Seconds to wait after the given number of failures in a row, with jitter."""
    longest = min(_LONGEST_BACKOFF_SECONDS, BACKOFF_UNIT_SECONDS * (1 << min(failures, 10)))
    return random.uniform(longest / 2, longest)


class Limiter:
    """Admits calls in order of arrival, and finds the concurrency that the provider allows."""

    def __init__(
        self,
        concurrency: int,
        rpm: float | None,
        patience: float,
        phase: float = 0.0,
        *,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """`phase` delays the first call by that part of the spacing, so that workers alternate."""
        self._clock = clock
        self._concurrency = concurrency
        self._allowed = float(concurrency)
        self._spacing = 60 / rpm if rpm else 0.0
        self._patience = patience
        self._in_flight = 0
        self._waiting: deque[asyncio.Future[None]] = deque()
        self._timer: asyncio.TimerHandle | None = None
        self._not_before = self._clock() + phase * self._spacing
        # Only a few calls go out until one is answered, in case the key is dead.
        self._warm_at = self._clock() + WARM_UP_SECONDS
        self._cut_at = self._climb_from = -math.inf
        self._limited_since: float | None = None
        self._rounds_limited = 0
        self.suspended: str | None = None

    async def acquire(self) -> None:
        """Waits until a call may start, or the provider is suspended. Release in either case."""
        if not self._waiting and self._delay(now := self._clock()) <= 0:
            self._admit(now)
            return
        self._waiting.append(waiter := asyncio.get_running_loop().create_future())
        self._serve()
        await waiter

    def release(self) -> None:
        self._in_flight -= 1
        if self._waiting:
            self._serve()

    def suspend(self, why: str) -> None:
        """Admits no more calls and releases those that wait. `why` is empty if the run stops."""
        self.suspended = self.suspended or why
        self._serve()

    def answered(self) -> None:
        self._warm_at, self._limited_since, self._rounds_limited = 0.0, None, 0
        if self._allowed < self._concurrency and self._clock() >= self._climb_from:
            self._allowed = min(self._concurrency, self._allowed + 0.25)

    def limited(self, sent_at: float, told_wait: float | None) -> bool:
        """Slows all of its calls. Returns whether waiting any longer is pointless."""
        now = self._clock()
        # The calls that were in flight together count as one refusal.
        if sent_at > self._cut_at:
            self._cut_at, self._rounds_limited = now, self._rounds_limited + 1
            self._allowed *= 0.8
        # Refusals come back first, so the calls still in flight are those that it admitted.
        self._allowed = max(1, min(self._allowed, self._in_flight - 1))
        self._limited_since = self._limited_since or now
        wait = backoff(self._rounds_limited) if told_wait is None else told_wait
        if (rounds_past_trust := self._rounds_limited - _ROUNDS_TRUSTED) > 0:
            wait = max(wait, backoff(rounds_past_trust))
        self._not_before = max(self._not_before, now + wait)
        self._climb_from = self._not_before + min(60, 5 * wait)
        # A limit per minute needs longer to clear than an outage is given.
        unbroken = rounds_past_trust > 0 and now - self._limited_since > 3 * self._patience
        return unbroken or self.is_too_long(wait)

    def is_too_long(self, wait: float) -> bool:
        return wait > max(LONGEST_WAIT_SECONDS, self._patience)

    def _delay(self, now: float) -> float:
        if self.suspended is not None:
            return 0
        if self._in_flight + 1 > self._allowed:
            return math.inf
        if self._in_flight >= _FIRST_CALLS:
            return max(self._not_before, self._warm_at) - now
        return self._not_before - now

    def _admit(self, now: float) -> None:
        self._in_flight += 1
        if self._spacing:
            self._not_before = now + self._spacing

    def _serve(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
        while self._waiting:
            delay = self._delay(now := self._clock())
            if delay > 0:
                if delay < math.inf:
                    self._timer = asyncio.get_running_loop().call_later(delay, self._serve)
                return
            if not (waiter := self._waiting.popleft()).done():
                self._admit(now)
                waiter.set_result(None)


class WorkerSlice(NamedTuple):
    number: int
    of: int

    def workers(self, provider: Provider) -> int:
        """How many workers call this provider: never more than its concurrency."""
        return min(self.of, provider.concurrency)

    def takes(self, position: int, provider: Provider) -> bool:
        return position % self.workers(provider) == self.number

    def concurrency(self, provider: Provider) -> int:
        return len(range(self.number, provider.concurrency, self.workers(provider)))

    def limiter(self, provider: Provider) -> Limiter:
        workers = self.workers(provider)
        rpm = provider.rpm and provider.rpm / workers
        return Limiter(self.concurrency(provider), rpm, provider.patience, self.number / workers)


WHOLE = WorkerSlice(0, 1)
