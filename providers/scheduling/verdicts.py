"""Asks models for verdicts on the panel's replies, within the run's budget."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from ...runtime.loops import run_to_end
from ...runtime.ordering import untried_first
from ...schemas.errors import InputError
from ...schemas.journal import Attempt, Call
from ...schemas.options import CANCELLING, BatchMode
from ...schemas.parts.panel import Price
from ...warehouse.home import Home
from ...warehouse.records.batch_jobs import with_open_jobs
from ...warehouse.run_folder import RunFolder
from ..budget.costs import available_usd, excess_so_far
from ..endpoint import Endpoint
from ..preflight import refuse_unready, warn_before_spending
from ..requests.routing import prepare_routes
from .outcome import Observer, StageOutcome, interruption
from .progress import ModelProgress, Progress


class Owed(NamedTuple):
    """The calls that one endpoint has yet to answer."""

    endpoint: Endpoint
    price: Price | None
    total: int
    calls: Iterable[Call]
    # It checks whether a reply contains a verdict. If not, the call is repeated.
    accept: Callable[[Attempt], bool]


def ask_for_verdicts(
    run: RunFolder,
    owed: Sequence[Owed],
    observer: Observer,
    batches: BatchMode,
    *,
    stage: str,
    journal: str,
) -> StageOutcome:
    if batches in CANCELLING:
        owed = [one for one in owed if one.endpoint.id in with_open_jobs(run, one.endpoint.role)]
    if not owed:
        return StageOutcome()
    routes = prepare_routes(run.study, [one.endpoint for one in owed], repr(run), Home.of(run))
    try:
        refuse_unready(routes, repr(run), budgeted=run.record.budget_usd is not None)
    except InputError as error:  # not exit code 2, since the panel's calls may have been paid for
        return StageOutcome(stop_reasons=tuple(map(str, error.problems)))
    if run.record.budget_usd is not None:
        warn_before_spending(routes)
    from .dispatcher import CallContext
    from .queues import Workload, run_workloads

    workloads, tallies = [], {}
    for route, one in zip(routes, owed, strict=True):
        tally = tallies[one.endpoint.id] = ModelProgress(one.total, one.price)
        calls = untried_first(one.calls, _times_tried)
        workloads.append(Workload(route, calls, accept=partial(tally.judged_by, one.accept)))
    progress = Progress(stage, tallies)
    with interruption() as stop, progress.shown(observer.progress):
        path = run.journal_dir / f"{journal}.jsonl"
        context = CallContext(
            path,
            stop,
            available_usd(run),
            on_record=progress.note,
            batches=batches,
            on_batch=progress.note_batch,
            excess=excess_so_far(run),
        )
        return run_to_end(run_workloads(workloads, context, observer))


def _times_tried(call: Call) -> tuple[int] | None:
    return (call.earlier_attempts,) if call.earlier_attempts else None
