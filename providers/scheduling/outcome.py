"""Observes and interrupts a stage that calls models, and records how it ended."""

import asyncio
import os
import signal
import threading
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass

# Runs one model's queue, and returns why it stopped early, if it did.
QueueWork = Callable[[], Awaitable[str | None]]

_NOTICE = b"\nStopping once the calls in flight are stored. Press Ctrl-C again to abandon them.\n"


@dataclass(frozen=True)
class StageOutcome:
    stop_reasons: tuple[str, ...] = ()
    interrupted: bool = False
    short_of_money: bool = False

    def __or__(self, other: "StageOutcome") -> "StageOutcome":
        return StageOutcome(
            tuple(dict.fromkeys(self.stop_reasons + other.stop_reasons)),
            self.interrupted or other.interrupted,
            self.short_of_money or other.short_of_money,
        )


class Observer:
    """Lets an orchestrator wrap the queues and show progress. This base class does neither."""

    async def run_queues(self, queues: Mapping[str, QueueWork]) -> None:
        await asyncio.gather(*(work() for work in queues.values()))

    def progress(self, fraction: float) -> None:
        return


@contextmanager
def interruption() -> Iterator[Callable[[], bool]]:
    """Turns Ctrl-C, SIGTERM and SIGHUP into a stop request, and yields a function that checks it.

    Calls in flight are not cancelled, because they may be billed anyway.
    """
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
    # Under nohup, SIGHUP is ignored and the run continues.
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) is signal.SIG_DFL:
        numbers.append(signal.SIGHUP)
    before = {number: signal.signal(number, on_signal) for number in numbers}
    try:
        yield asked.is_set
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
