"""Raises a model's calls in flight gradually, while they cost no more than a budget set aside."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

REPLIES_FOR_EACH_STEP = 4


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
