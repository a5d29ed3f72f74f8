"""Shares a context manager between threads or nested blocks, by counting its users."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Generic, TypeVar

Value = TypeVar("Value")


class Shared(Generic[Value]):
    """Decorates a context manager, so that its first user enters it and its last one leaves it."""

    def __init__(self, opened: Callable[[], AbstractContextManager[Value]]) -> None:
        self._opened, self._lock, self._stack = opened, threading.Lock(), ExitStack()
        self._users = 0

    @contextmanager
    def __call__(self) -> Iterator[Value]:
        with self._lock:
            if not self._users:
                self._value = self._stack.enter_context(self._opened())
            self._users += 1
        try:
            yield self._value
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._stack.close()
