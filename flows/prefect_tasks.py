"""Runs the stages as Prefect tasks. All results are stored in the home, and none in Prefect."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, cast
from uuid import UUID

import httpx

from ..providers.scheduling.outcome import Observer, QueueWork
from ..runtime.libraries import large_imports
from ..schemas.run import Check
from ..warehouse.run_folder import RunFolder
from .walk import Runner

with large_imports():
    from prefect import get_run_logger, task
    from prefect.artifacts import create_progress_artifact, update_progress_artifact
    from prefect.cache_policies import NO_CACHE
    from prefect.client.schemas.objects import State
    from prefect.context import AsyncClientContext
    from prefect.states import Failed

# A cached stage would skip its calls, and a retried one could pay for them twice.
_THIN: dict[str, Any] = {"cache_policy": NO_CACHE, "persist_result": False, "retries": 0}


class PrefectRunner(Runner):
    """Runs each stage and each gate as a task."""

    def __init__(self, run: RunFolder) -> None:
        self._run = run

    def stage(self, name: str, work: Callable[[Observer], list[str]]) -> None:
        def stage() -> State[Any] | None:
            reasons = " ".join(work(_InPrefect(name)))
            get_run_logger().info(
                "Run %s of protocol %s: %s %s",
                *(self._run.id, self._run.record.protocol_hash, name),
                f"stopped. {reasons}" if reasons else "is done",
            )
            return _stopped(reasons)

        _step.with_options(name=name, task_run_name=name)(_LocalWork(stage))

    def gate(self, name: str, work: Callable[[], list[Check]]) -> None:
        def gate() -> None:
            for check in work():
                if check.passed is False:
                    get_run_logger().warning("%s", check.detail)

        _step.with_options(name="gate", task_run_name=f"{name} gate")(_LocalWork(gate))


class _LocalWork:
    """Wraps a task's work so that it is not pickled. Prefect sends task inputs to Dask workers."""

    def __init__(self, do: Callable[[], State[Any] | None]) -> None:
        self.do = do

    def __reduce__(self) -> tuple[Any, ...]:
        return str, ("local work",)


@task(**_THIN)
def _step(work: _LocalWork) -> State[Any] | None:
    return work.do()


@task(name="model queue", task_run_name="{name}", **_THIN)
async def _queue(name: str, work: QueueWork) -> State[Any] | None:
    return _stopped(await work())


def _stopped(reason: str | None) -> State[Any] | None:
    """Returns a failed state for a task that stopped early. The flow goes on with what it has."""
    return Failed(name="Stopped", message=reason) if reason else None


class _InPrefect(Observer):
    def __init__(self, stage: str) -> None:
        self._stage = stage
        self._artifact: UUID | None = None

    async def run_queues(self, queues: Mapping[str, QueueWork]) -> None:
        # Without a client to share, each task would spend 50 ms on making its own.
        async with AsyncClientContext.get_or_create():
            await asyncio.gather(*(_queue(f"{self._stage} {n}", run) for n, run in queues.items()))

    def progress(self, fraction: float) -> None:
        # An unreachable Prefect server must not stop calls that are being paid for.
        with suppress(httpx.HTTPError):
            if self._artifact:
                update_progress_artifact(self._artifact, 100 * fraction)
            else:
                created = create_progress_artifact(100 * fraction, description=self._stage)
                self._artifact = cast(UUID, created)
