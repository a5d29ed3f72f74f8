"""Raises a model's calls in flight gradually, while they cost no more than a budget set aside."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

_ROUNDING = 1e-9
REPLIES_FOR_EACH_STEP = 4


class Claim(NamedTuple):
    """What a call asks of the budget."""

    usd: float
    # What it may cost beyond that, for all that is known. Without room for this, it goes alone.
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
        """Whether it would fit if every call in flight turned out to be free."""
        return usd <= max(self._available, 0)

    async def room_for(self, claim: Claim) -> bool:
        """Waits for calls in flight to settle. False once it is certain not to fit."""
        if self.fits(claim):
            return True
        self._probes_waiting += claim.is_probe
        try:
            while self.could_afford(claim.usd) and not self.fits(claim):
                self._settled.clear()
                await self._settled.wait()
        finally:
            if claim.is_probe:
                self._probes_waiting -= 1
                self._settled.set()
        return self.could_afford(claim.usd)

    def reserve(self, usd: float, margin: float = 0.0, is_probe: bool = False) -> bool:
        if (fits := self.fits(Claim(usd, margin, is_probe))) and usd:
            self._reserved += usd + margin
            self._in_flight += 1
        return fits

    @property
    def unspent(self) -> float:
        return max(self._available, 0)

    @property
    def room(self) -> float:
        """What is neither spent nor reserved."""
        return self.unspent - self._reserved

    def take_over(self, usd: float) -> None:
        """Holds a reservation that an earlier process made, and that was counted as spent."""
        self._available += usd
        self._reserved += usd
        self._in_flight += bool(usd)

    def settle(self, reserved: float, charged: float, margin: float = 0.0) -> None:
        self._in_flight -= bool(reserved)
        self._reserved = self._reserved - reserved - margin if self._in_flight else 0.0
        self._available -= charged
        self._settled.set()

    def fits(self, claim: Claim) -> bool:
        if claim.usd == 0:
            return True
        # Or else the models that are probed first would spend all of a small budget.
        if self._probes_waiting and not claim.is_probe:
            return False
        with_others = claim.margin + self._reserved if self._in_flight else 0.0
        return self.could_afford(claim.usd + with_others)


class Ramp:
    """Admits one call at a time, and one more for every few replies that kept to their bound."""

    def __init__(self, concurrency: int) -> None:
        self._concurrency = concurrency
        self._replies = 0
        self._places = 1
        self._free = asyncio.Semaphore(1)

    def step_up(self) -> None:
        self._replies += 1

    def start_again(self) -> None:
        self._replies = 0

    @asynccontextmanager
    async def place(self) -> AsyncIterator[None]:
        await self._free.acquire()
        while self._places > self._allowed:  # this place is given up for good
            self._places -= 1
            await self._free.acquire()
        try:
            yield
        finally:
            self._free.release()
            while self._places < self._allowed:
                self._places += 1
                self._free.release()

    @property
    def _allowed(self) -> int:
        return min(self._concurrency, 1 + self._replies // REPLIES_FOR_EACH_STEP)
