"""The part of a run's samples and limits that falls to one of several processes."""

from typing import NamedTuple

from ..schemas.panel import Provider
from .limiter import Limiter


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
