"""How a stage that calls models is watched, and how it ended."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass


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
    """Where an orchestrator hooks in. This one adds nothing."""

    async def run_queues(self, queues: Mapping[str, Callable[[], Awaitable[None]]]) -> None:
        await asyncio.gather(*(work() for work in queues.values()))

    def progress(self, fraction: float) -> None:
        return
