"""The stages as Prefect tasks. They are thin: Prefect holds nothing that the home lacks."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, cast
from uuid import UUID

import httpx
from prefect import get_run_logger, task
from prefect.artifacts import create_progress_artifact, update_progress_artifact
from prefect.cache_policies import NO_CACHE
from prefect.context import AsyncClientContext

from ..providers.outcome import Observer, StageOutcome
from ..schemas.options import Options
from ..schemas.run import Stage
from ..tasks import adjudicate as adjudication
from ..tasks import aggregate as aggregation
from ..tasks.classify import stage as classification
from ..tasks.collect import stage as collection
from ..tasks.freeze.stage import open_run
from ..tasks.judge import stage as judging
from ..tasks.report.render import write_report
from ..warehouse.run_folder import RunFolder
from . import stages
from .closing import conclude

# A cached or retried stage would skip a call, or buy one twice.
_THIN: dict[str, Any] = {"cache_policy": NO_CACHE, "persist_result": False, "retries": 0}


@task(name="freeze", task_run_name="freeze", **_THIN)
def freeze(run: RunFolder, study: Path | None, options: Options, replies: Path | None) -> None:
    open_run(run, study, options, replies)
    get_run_logger().info("Run %s has protocol %s", run.id, run.record.protocol_hash)


@task(name="collect", task_run_name="collect", **_THIN)
def collect(run: RunFolder, options: Options) -> StageOutcome:
    if not options.dask:
        return collection.collect(run, options, _InPrefect("collect"))
    from .cluster import collect_on_dask

    return collection.collect(run, options, _InPrefect("collect"), collect_on_dask)


@task(name="classify", task_run_name="classify", **_THIN)
def classify(run: RunFolder) -> None:
    classification.classify(run)


@task(name="judge", task_run_name="judge", **_THIN)
def judge(run: RunFolder, so_far: StageOutcome) -> StageOutcome:
    return judging.judge(run, "grader", so_far, _InPrefect("judge"))


@task(name="adjudicate", task_run_name="adjudicate", **_THIN)
def adjudicate(run: RunFolder, so_far: StageOutcome) -> StageOutcome:
    return adjudication.adjudicate(run, so_far, _InPrefect("adjudicate"))


@task(name="aggregate", task_run_name="aggregate", **_THIN)
def aggregate(run: RunFolder) -> None:
    aggregation.aggregate(run)


@task(name="report", task_run_name="report", **_THIN)
def report(run: RunFolder, outcome: StageOutcome) -> None:
    conclude(run, outcome)
    get_run_logger().info("The report is %s", write_report(run))


@task(name="gate", task_run_name="{stage} gate", **_THIN)
def gate(run: RunFolder, stage: Stage) -> None:
    for check in stages.gate(run, stage):
        if check.passed is False:
            get_run_logger().warning("%s", check.detail)


@task(name="model queue", task_run_name="{name}", **_THIN)
async def _queue(name: str, work: Callable[[], Awaitable[None]]) -> None:
    await work()


class _InPrefect(Observer):
    def __init__(self, stage: str) -> None:
        self._stage = stage
        self._artifact: UUID | None = None

    async def run_queues(self, queues: Mapping[str, Callable[[], Awaitable[None]]]) -> None:
        # Without a client to share, each task would spend 50 ms on making its own.
        async with AsyncClientContext.get_or_create():
            await asyncio.gather(*(_queue(f"{self._stage} {n}", run) for n, run in queues.items()))

    def progress(self, fraction: float) -> None:
        # A Prefect server that is away must not stop calls that are being paid for.
        with suppress(httpx.HTTPError):
            if self._artifact:
                update_progress_artifact(self._artifact, 100 * fraction)
            else:
                created = create_progress_artifact(100 * fraction, description=self._stage)
                self._artifact = cast(UUID, created)
