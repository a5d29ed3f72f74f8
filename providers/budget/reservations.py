"""Reserves each call's worst-case cost before it is sent, and limits the calls at risk."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

_ROUNDING = 1e-9
REPLIES_FOR_EACH_STEP = 4


class Reservation(NamedTuple):
    """The amount that a call reserves from the budget."""

    usd: float
    # What it might cost beyond that. If the budget has no room for this, the call is sent alone.
    margin: float = 0.0
    is_probe: bool = False


class Budget:
    def __init__(self, available: float) -> None:
        self._available = available + _ROUNDING
        self._reserved = 0.0
        self._in_flight = 0
        self._probes_waiting = 0
        self._settled = asyncio.Event()

    def could_afford(self, usd: float) -> bool:
        """Returns whether this amount would fit if every call in flight turned out to be free."""
        return usd <= max(self._available, 0)

    async def room_for(self, wanted: Reservation) -> bool:
        """Waits until the reservation fits. Returns False once it is certain that it never will."""
        if self.fits(wanted):
            return True
        self._probes_waiting += wanted.is_probe
        try:
            while self.could_afford(wanted.usd) and not self.fits(wanted):
                self._settled.clear()
                await self._settled.wait()
        finally:
            if wanted.is_probe:
                self._probes_waiting -= 1
                self._settled.set()
        return self.could_afford(wanted.usd)

    def reserve(self, usd: float, margin: float = 0.0, is_probe: bool = False) -> bool:
        if (fits := self.fits(Reservation(usd, margin, is_probe))) and usd:
            self._reserved += usd + margin
            self._in_flight += 1
        return fits

    @property
    def unspent(self) -> float:
        return max(self._available, 0)

    @property
    def room(self) -> float:
        """Returns the amount that is neither spent nor reserved."""
        return self.unspent - self._reserved

    def take_over(self, usd: float) -> None:
        """Takes over an earlier process's reservation, which was counted as spent."""
        self._available += usd
        self._reserved += usd
        self._in_flight += bool(usd)

    def settle(self, reserved: float, charged: float, margin: float = 0.0) -> None:
        self._in_flight -= bool(reserved)
        self._reserved = self._reserved - reserved - margin if self._in_flight else 0.0
        self._available -= charged
        self._settled.set()

    def fits(self, wanted: Reservation) -> bool:
        if wanted.usd == 0:
            return True
        # Probes go first, or the models that were probed earlier would spend all of a small budget.
        if self._probes_waiting and not wanted.is_probe:
            return False
        with_others = wanted.margin + self._reserved if self._in_flight else 0.0
        return self.could_afford(wanted.usd + with_others)


class Ramp:
    """Allows one call at a time, and one more for every few replies within their bound."""

    def __init__(self, concurrency: int) -> None:
        self._concurrency = concurrency
        self._replies = 0
        self._slots = 1
        self._free = asyncio.Semaphore(1)

    def step_up(self) -> None:
        self._replies += 1

    def start_again(self) -> None:
        self._replies = 0

    @asynccontextmanager
    async def place(self) -> AsyncIterator[None]:
        await self._free.acquire()
        while self._slots > self._allowed:  # this slot is removed
            self._slots -= 1
            await self._free.acquire()
        try:
            yield
        finally:
            self._free.release()
            while self._slots < self._allowed:
                self._slots += 1
                self._free.release()

    @property
    def _allowed(self) -> int:
        return min(self._concurrency, 1 + self._replies // REPLIES_FOR_EACH_STEP)
