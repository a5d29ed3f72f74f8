"""Limits the rate and concurrency of calls, and divides the limits among workers."""

import asyncio
import math
import random
import time
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from ...schemas.parts.panel import Provider

_FIRST_CALLS = 4
WARM_UP_SECONDS = 1.0
MAX_WAIT_SECONDS = 600
BACKOFF_UNIT_SECONDS = 0.25
_MAX_BACKOFF_SECONDS = 30
# After this many rate limits in a row, the provider's Retry-After is treated as too short.
_TRUSTED_WAITS = 3


def backoff(failures: int) -> float:
    """Returns the seconds to wait after this many failures in a row, with jitter."""
    longest = min(_MAX_BACKOFF_SECONDS, BACKOFF_UNIT_SECONDS * (1 << min(failures, 10)))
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
        """`phase` delays the first call by that fraction of the interval, so that workers
        alternate.
        """
        self._clock = clock
        self._concurrency = concurrency
        self._allowed = float(concurrency)
        self._spacing = 60 / rpm if rpm else 0.0
        self._patience = patience
        self._in_flight = 0
        self._waiting: deque[asyncio.Future[None]] = deque()
        self._timer: asyncio.TimerHandle | None = None
        self._not_before = self._clock() + phase * self._spacing
        # Only a few calls are sent until one is answered, in case the key is invalid.
        self._warm_at = self._clock() + WARM_UP_SECONDS
        self._cut_at = self._climb_from = -math.inf
        self._limited_since: float | None = None
        self._rounds_limited = 0
        self.suspended: str | None = None

    async def acquire(self) -> None:
        """Waits until a call may start or the limiter is suspended. Always call `release`."""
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
        """Stops admitting calls, and wakes those that wait. `why` is empty if the run stops."""
        self.suspended = self.suspended or why
        self._serve()

    def answered(self) -> None:
        self._warm_at, self._limited_since, self._rounds_limited = 0.0, None, 0
        if self._allowed < self._concurrency and self._clock() >= self._climb_from:
            self._allowed = min(self._concurrency, self._allowed + 0.25)

    def limited(self, sent_at: float, retry_after: float | None) -> bool:
        """Slows down after a rate limit. Returns True if waiting any longer is pointless."""
        now = self._clock()
        # Calls that were in flight together count as one rate limit.
        if sent_at > self._cut_at:
            self._cut_at, self._rounds_limited = now, self._rounds_limited + 1
            self._allowed *= 0.8
        # Rejections return first, so the calls still in flight are those that the provider
        # accepted.
        self._allowed = max(1, min(self._allowed, self._in_flight - 1))
        self._limited_since = self._limited_since or now
        wait = backoff(self._rounds_limited) if retry_after is None else retry_after
        if (rounds_past_trust := self._rounds_limited - _TRUSTED_WAITS) > 0:
            wait = max(wait, backoff(rounds_past_trust))
        self._not_before = max(self._not_before, now + wait)
        self._climb_from = self._not_before + min(60, 5 * wait)
        # A per-minute limit can take longer to clear than the patience for an outage.
        unbroken = rounds_past_trust > 0 and now - self._limited_since > 3 * self._patience
        return unbroken or self.is_too_long(wait)

    def is_too_long(self, wait: float) -> bool:
        return wait > max(MAX_WAIT_SECONDS, self._patience)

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
        """Returns how many workers call this provider, which is at most its concurrency."""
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
