"""Shares the panel's calls among workers, which may call only while they have the lease."""

import secrets
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from ...providers.budget.costs import Tariffs, available_usd, excess_so_far, spent_in
from ...providers.scheduling.limiter import WorkerSlice
from ...providers.scheduling.outcome import Observer, StageOutcome
from ...schemas.errors import InputError
from ...schemas.journal import Record
from ...schemas.text import load_json
from ...warehouse.files import write_durably
from ...warehouse.records.ledger import Ledger
from ...warehouse.run_folder import RunFolder
from ..freeze.window import closing_time

_LOOK_SECONDS = 0.2


def grant_lease(run: RunFolder) -> str:
    write_durably(_lease_path(run), lease := secrets.token_hex(8))
    return lease


def revoke_lease(run: RunFolder) -> None:
    """Tells all workers to stop, even a killed run's, and waits for their calls in flight."""
    _lease_path(run).unlink(missing_ok=True)
    for path in _lease_path(run).parent.glob("*.lock"):
        with FileLock(path):
            pass


def slice_lock(run: RunFolder, number: int) -> FileLock:
    return FileLock(_lease_path(run).with_name(f"{number}.lock"))


def lease_is_over(run: RunFolder, lease: str) -> Callable[[], bool]:
    looked_at, over = -_LOOK_SECONDS, False

    def is_over() -> bool:
        nonlocal looked_at, over
        if not over and time.monotonic() - looked_at >= _LOOK_SECONDS:
            looked_at = time.monotonic()
            try:
                over = _lease_path(run).read_text() != lease or not run.is_locked
            except FileNotFoundError:
                over = True
        return over

    return is_over


def _lease_path(run: RunFolder) -> Path:
    return run.path / "workers" / "lease"


class Assignment(NamedTuple):
    """All that is sent to a worker. It reads the rest from the home, and has its own keys."""

    run_path: str
    lease: str
    worker_slice: WorkerSlice
    again: bool
    # What this slice's journal may add up to, so that it holds for a worker that takes over.
    cap_usd: float | None
    probes_only: bool = False


def assignments(run: RunFolder, lease: str, count: int, *, again: bool) -> list[Assignment]:
    left = available_usd(run)
    return [
        Assignment(
            str(run.path),
            lease,
            WorkerSlice(number, count),
            again,
            None if left is None else _spent_by(run, number) + left / count,
        )
        for number in range(count)
    ]


def rounds(run: RunFolder, lease: str, count: int, *, again: bool) -> Iterator[list[Assignment]]:
    """Yields the rounds of assignments, each after the previous one has ended.

    Under a budget one worker first learns what calls cost, or each would pay to learn it.
    """
    if run.record.budget_usd is not None and count > 1:
        yield [one._replace(probes_only=True) for one in assignments(run, lease, 1, again=again)]
    yield assignments(run, lease, count, again=again)


def collect_slice(
    assignment: Assignment, is_lost: Callable[[], bool] = lambda: False
) -> StageOutcome:
    """Makes one slice's calls. `is_lost` says whether the worker has lost its cluster."""
    run, worker_slice = RunFolder(Path(assignment.run_path)), assignment.worker_slice
    if not run.exists:
        raise InputError.at(run.path, "", "is not there on a worker. Workers must share the home")
    from ...providers.scheduling.dispatcher import CallContext
    from .panel import ask_panel

    with slice_lock(run, worker_slice.number):
        if (is_over := lease_is_over(run, assignment.lease))():
            return StageOutcome(interrupted=True)
        cap = assignment.cap_usd
        available = None if cap is None else cap - _spent_by(run, worker_slice.number)
        path = run.journal_dir / f"{_journal_name(worker_slice.number)}.jsonl"
        context = CallContext(
            path,
            lambda: is_over() or is_lost(),
            available,
            closing_time(run),
            worker_slice,
            excess=excess_so_far(run),
            probes_only=assignment.probes_only,
        )
        return ask_panel(run, Ledger.read(run), assignment.again, context, Observer())


class WorkerJournals:
    """Follows what the workers append."""

    def __init__(self, run: RunFolder, count: int) -> None:
        paths = [run.journal_dir / f"{_journal_name(number)}.jsonl" for number in range(count)]
        self._read_to = {path: path.stat().st_size if path.exists() else 0 for path in paths}

    def new_records(self) -> Iterator[Record]:
        for path in filter(Path.exists, self._read_to):
            with path.open("rb") as file:
                file.seek(self._read_to[path])
                lines = [line for line in file if line.endswith(b"\n")]
            self._read_to[path] += sum(map(len, lines))
            for line in lines:
                try:
                    yield load_json(line)
                except ValueError:  # the place moved when a torn end was set aside
                    continue


def _journal_name(number: int) -> str:
    # Stored runs have journals of this name.
    return f"panel-share-{number}"


def _spent_by(run: RunFolder, number: int) -> float:
    return spent_in(run.journal(_journal_name(number)), Tariffs(run))
