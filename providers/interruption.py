"""Ctrl-C, SIGTERM and a lost terminal as requests to stop. A cancelled call may be paid for."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

_NOTICE = b"\nStopping once the calls in flight are stored. Press Ctrl-C again to abandon them.\n"


@contextmanager
def interruption() -> Iterator[Callable[[], bool]]:
    """Yields a function that tells whether a stop was asked for."""
    asked = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield asked.is_set
        return

    def on_signal(number: int, _frame: object) -> None:
        if asked.is_set() and number == signal.SIGINT:
            raise KeyboardInterrupt
        asked.set()
        with suppress(OSError):
            os.write(2, _NOTICE)

    numbers = [signal.SIGINT, signal.SIGTERM]
    # Under nohup it is ignored, and the run goes on.
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) is signal.SIG_DFL:
        numbers.append(signal.SIGHUP)
    before = {number: signal.signal(number, on_signal) for number in numbers}
    try:
        yield asked.is_set
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
