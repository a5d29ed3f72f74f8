"""Chooses the calls for a model's next job, within the provider's limits and the budget."""

from collections.abc import Sequence
from typing import NamedTuple

from ...schemas.journal import Call
from ...warehouse.records.batch_jobs import BatchJob
from ...warehouse.records.pricing import BATCH_SHARE
from ..budget.costs import CostBound
from ..requests.route import Route
from ..requests.sender import request_of
from ..scheduling.backlog import Backlog
from .api import BatchApi
from .store import BatchLine

# An upper bound on the bytes that a batch format adds to one request.
_LINE_FRAME_SIZE = 150


class Pack(NamedTuple):
    calls: list[Call]
    lines: list[BatchLine]
    usd: float


def max_lines(api: BatchApi, earlier: Sequence[BatchJob]) -> int:
    """Returns the next job's size limit, which halves on a full queue and then grows slowly."""
    ended = [job for job in earlier if job.ended]
    if not has_been_full(ended):
        return api.max_lines
    last = ended[-1]
    size = last.lines // 2 if has_been_full([last]) else last.lines * 5 // 4 + 1
    return max(1, min(size, api.max_lines))


def has_been_full(jobs: Sequence[BatchJob]) -> bool:
    return any(job.ended and job.ended["how"] == "full" for job in jobs)


class Packer:
    def __init__(self, route: Route, bound: CostBound, backlog: Backlog) -> None:
        self._route, self._bound, self._backlog = route, bound, backlog

    def worst_case(self, call: Call, *, alone: bool = True) -> float:
        """Returns what to reserve for a line. One that is not `alone` also reserves its margin."""
        wanted = self._bound.reservation(self._route.request_size(call.messages))
        return BATCH_SHARE * (wanted.usd + (0.0 if alone or wanted.is_probe else wanted.margin))

    def first(self) -> Call | None:
        """Returns the next call without removing it from the backlog."""
        if call := self._backlog.take():
            self._backlog.deferred.appendleft(call)
        return call

    async def pack(self, lines: int, size: int, usd: float) -> Pack:
        """Takes one call, and then more while they fit in all three limits."""
        calls, packed, total = list[Call](), list[BatchLine](), 0.0
        while len(calls) < lines and (call := self.first()):
            body = (await request_of(self._route, call.messages)).body
            size, worst = (
                size - len(body) - _LINE_FRAME_SIZE,
                self.worst_case(call, alone=not calls),
            )
            if calls and (size < 0 or total + worst > usd):
                break
            self._backlog.take()
            calls.append(call)
            number = call.earlier_attempts + 1
            packed.append(
                BatchLine(call.key, number, call.turn, call.grade_revision, body.decode())
            )
            total += worst
        return Pack(calls, packed, total)
