"""Queues one model's calls that have not started."""

from collections import deque
from collections.abc import Container, Iterable

from ...schemas.journal import Call

# How far to look ahead for an item that is not failing.
_MAX_DEFERRED = 2000


class Backlog:
    def __init__(self, calls: Iterable[Call]) -> None:
        self._unread = iter(calls)
        # Calls that were skipped or put back. They go before the unread ones.
        self.deferred: deque[Call] = deque()

    def take(self) -> Call | None:
        return self.deferred.popleft() if self.deferred else next(self._unread, None)

    def take_avoiding(self, items: Container[str]) -> Call | None:
        """Takes the first call that is not about one of these items, and defers the calls before
        it.
        """
        for at, waiting in enumerate(self.deferred):
            if waiting.key.item_id not in items:
                del self.deferred[at]
                return waiting
        while len(self.deferred) < _MAX_DEFERRED and (call := next(self._unread, None)):
            if call.key.item_id not in items:
                return call
            self.deferred.append(call)
        return None
