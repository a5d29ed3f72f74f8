"""Collects replies on Dask workers, which take one slice each."""

import logging
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import dask
from distributed import Status, get_worker

from ..providers.scheduling.outcome import StageOutcome
from ..providers.scheduling.progress import Progress
from ..runtime.libraries import large_imports
from ..schemas.errors import InputError, PanelistError
from ..schemas.options import Options
from ..tasks.collect.workers import (
    Assignment,
    WorkerJournals,
    collect_slice,
    grant_lease,
    revoke_lease,
    rounds,
)
from ..warehouse.run_folder import RunFolder

with large_imports():
    from prefect import task
    from prefect.cache_policies import NO_CACHE
    from prefect.settings import PREFECT_API_URL
    from prefect_dask import DaskTaskRunner

_CONNECT_SECONDS = 15
_LOOK_SECONDS = 2
_log = logging.getLogger(__name__)
_QUIET = {"logging": {"distributed": "critical"}, "distributed.comm.timeouts.connect": "15s"}


def _slice(assignment: Assignment) -> StageOutcome:
    """Collects one slice. It stops if the scheduler is lost, since another worker takes over."""
    worker = get_worker()
    return collect_slice(assignment, lambda: worker.status in (Status.closing, Status.closed))


@task(name="collect slice", task_run_name="{name}", cache_policy=NO_CACHE, persist_result=False)
def _slice_task(name: str, assignment: Assignment) -> StageOutcome:
    return _slice(assignment)


def collect_on_dask(
    run: RunFolder, options: Options, progress: Progress, stop: Callable[[], bool]
) -> StageOutcome | None:
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    scratch = {"temporary-directory": str(run.path / "workers")}
    with dask.config.set(_QUIET | scratch), _runner(options) as runner:
        addresses = [] if options.local_workers else _workers_of(runner, options)
        count = options.local_workers or len(addresses)
        as_tasks = can_reach_prefect(addresses, PREFECT_API_URL.value())
        journals, has_workers = WorkerJournals(run, count), _watcher(runner.client)
        try:
            futures: list[Any] = []
            for works in rounds(run, grant_lease(run), count, again=options.retry_transport):
                futures = [_submit(runner, work, as_task=as_tasks) for work in works]
                while not all(map(_is_done, futures)) and not stop() and has_workers():
                    time.sleep(0.2)
                    for record in journals.new_records():
                        progress.note(record)
                if stop() or not all(map(_is_done, futures)):
                    break
        finally:
            revoke_lease(run)
        for record in journals.new_records():
            progress.note(record)
        return StageOutcome(interrupted=True) if stop() else _combined(futures)


def can_reach_prefect(workers: list[str], api_url: str | None) -> bool:
    """Returns whether all workers can reach Prefect. A loopback server serves only its own host."""
    return not _is_loopback(api_url or "http://localhost") or all(map(_is_loopback, workers))


def _is_loopback(address: str) -> bool:
    host = urlsplit(address).hostname or ""
    return host in ("localhost", "::1") or host.startswith("127.")


def _submit(runner: Any, work: Assignment, *, as_task: bool) -> Any:
    if not as_task:
        return runner.client.submit(_slice, work, pure=False)
    number, count = work.worker_slice
    name = "first calls" if work.probes_only else f"slice {number + 1} of {count}"
    return runner.submit(_slice_task, {"name": name, "assignment": work})


def _of_dask(future: Any) -> Any:
    return getattr(future, "wrapped_future", future)


def _is_done(future: Any) -> bool:
    return bool(_of_dask(future).done())


def _watcher(client: Any) -> Callable[[], bool]:
    """Returns a check of whether any worker was reachable recently, as Dask would wait forever."""
    seen_at = time.monotonic()

    def has_workers() -> bool:
        nonlocal seen_at
        if time.monotonic() - seen_at > _LOOK_SECONDS:
            with suppress(OSError, RuntimeError):
                if client.scheduler and client.nthreads():
                    seen_at = time.monotonic()
        return time.monotonic() - seen_at < _CONNECT_SECONDS

    return has_workers


def _combined(futures: list[Any]) -> StageOutcome | None:
    outcome = StageOutcome()
    for future in futures:
        # Its workers were lost, or the scheduler was.
        if _of_dask(future).status != "finished":
            is_error = _of_dask(future).status == "error"
            if is_error and isinstance(error := _of_dask(future).exception(), PanelistError):
                raise error
            _log.warning("The workers did not finish, so this process asks for the rest.")
            return None
        outcome |= future.result()
    # The workers' leftover budgets together may pay for more calls. And whatever stopped one
    # worker, such as a broken link, may not affect this host.
    is_cut_short = outcome.short_of_money or outcome.stop_reasons or outcome.interrupted
    return None if is_cut_short else outcome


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


def _workers_of(runner: Any, options: Options) -> list[str]:
    try:
        runner.client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError.at("", f"--dask {options.dask}", f"no worker answers: {error}") from None
    return list(runner.client.nthreads())


def dask_setup(_worker: object) -> None:
    """Makes each local worker ignore Ctrl-C, since the run stops them. Dask calls this function."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
