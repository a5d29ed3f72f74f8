"""Collection on Dask workers, one slice each."""

import logging
import signal
import time
from collections.abc import Callable
from typing import Any

import dask
from prefect import task
from prefect.cache_policies import NO_CACHE
from prefect_dask import DaskTaskRunner

from ..providers.outcome import StageOutcome
from ..providers.progress import Progress
from ..schemas.errors import InputError
from ..schemas.options import Options
from ..tasks.collect.leases import grant_lease, revoke_lease
from ..tasks.collect.workers import Assignment, WorkerJournals, collect_slice, rounds
from ..warehouse.run_folder import RunFolder

_CONNECT_SECONDS = 15
_QUIET = {"logging": {"distributed": "critical"}, "distributed.comm.timeouts.connect": "15s"}


@task(name="collect slice", task_run_name="{name}", cache_policy=NO_CACHE, persist_result=False)
def _slice_task(name: str, assignment: Assignment) -> StageOutcome:
    return collect_slice(assignment)


def collect_on_dask(
    run: RunFolder, options: Options, progress: Progress, stop: Callable[[], bool]
) -> StageOutcome | None:
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    scratch = {"temporary-directory": str(run.path / "workers")}
    with dask.config.set(_QUIET | scratch), _runner(options) as runner:
        count = options.local_workers or _count_workers(runner, options)
        journals = WorkerJournals(run, count)
        try:
            futures: list[Any] = []
            for works in rounds(run, grant_lease(run), count, again=options.retry_transport):
                futures = [
                    runner.submit(_slice_task, {"name": _name_of(work), "assignment": work})
                    for work in works
                ]
                while not all(future.wrapped_future.done() for future in futures) and not stop():
                    time.sleep(0.2)
                    for record in journals.new_records():
                        progress.note(record)
                if stop():
                    break
        finally:
            revoke_lease(run)
        for record in journals.new_records():
            progress.note(record)
        return StageOutcome(interrupted=True) if stop() else _combined(futures)


def _name_of(work: Assignment) -> str:
    number, count = work.worker_slice
    return "first calls" if work.probes_only else f"slice {number + 1} of {count}"


def _combined(futures: list[Any]) -> StageOutcome | None:
    outcome = StageOutcome()
    for future in futures:
        if future.wrapped_future.status != "finished":  # it took several workers down with it
            return None
        outcome |= future.result()
    # What the workers have left of the budget may, put together, pay for more.
    return None if outcome.short_of_money else outcome


def _runner(options: Options) -> Any:
    if not options.local_workers:
        return DaskTaskRunner(address=options.dask)
    return DaskTaskRunner(
        cluster_kwargs={
            "n_workers": options.local_workers,
            "threads_per_worker": 1,
            "host": "127.0.0.1",
            # None would still listen on the default port.
            "dashboard_address": "127.0.0.1:0",
            "scheduler_kwargs": {"dashboard": False},
            "silence_logs": logging.CRITICAL,
            "memory_limit": None,
            "preload": [__name__],
        }
    )


def _count_workers(runner: Any, options: Options) -> int:
    try:
        runner.client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError.at("", f"--dask {options.dask}", f"no worker answers: {error}") from None
    return len(runner.client.nthreads())


def dask_setup(_worker: object) -> None:
    """Run by Dask in each local worker. Ctrl-C reaches them too, but stopping is the run's job."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
