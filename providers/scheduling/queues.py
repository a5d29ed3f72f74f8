"""Runs the queues of several endpoints concurrently, and reports why any of them stopped."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from ...schemas.journal import Attempt, Call
from ...schemas.options import CANCELLING
from ...schemas.samples import SampleKey
from ..batch.queue import BatchQueue
from ..batch.store import JobStore
from ..requests.route import Route
from .dispatcher import CallContext, CallDispatcher, Halt, open_dispatcher
from .model_queue import ModelQueue
from .outcome import Observer, StageOutcome
from .stop_reasons import CLOCK_SET_BACK


class Workload(NamedTuple):
    route: Route
    calls: Iterable[Call]
    has_replied: bool = False
    accept: Callable[[Attempt], bool] | None = None
    # It builds the call for a sample that is in an open batch job, but not in `calls`.
    call_for: Callable[[SampleKey], Call] | None = None


async def run_workloads(
    workloads: Sequence[Workload], context: CallContext, observer: Observer
) -> StageOutcome:
    async with open_dispatcher([workload.route for workload in workloads], context) as dispatcher:
        store = JobStore(context.journal_path)
        queues = list(_queues(dispatcher, store, workloads))
        await observer.run_queues(
            {queue.route.endpoint.id: partial(_run, queue, dispatcher) for queue in queues}
        )
        if dispatcher.disk_error:
            raise dispatcher.disk_error
        reasons = [*dispatcher.suspensions, *(queue.stop_reason for queue in queues)]
        reasons += [CLOCK_SET_BACK] * (dispatcher.halt is Halt.CLOCK_SET_BACK)
        return StageOutcome(
            stop_reasons=tuple(filter(None, reasons)),
            interrupted=dispatcher.halt is Halt.INTERRUPTED or context.stop_requested(),
            # An open job will release the unused part of its reservation.
            short_of_money=any(queue.short_of_money for queue in queues) and not store.has_open(),
        )


async def _run(queue: ModelQueue | BatchQueue, dispatcher: CallDispatcher) -> str | None:
    """Runs a queue, and returns why it stopped early, if it did."""
    await queue.run()
    if queue.stop_reason:
        return queue.stop_reason
    if dispatcher.stopped(queue.route) and not dispatcher.context.probes_only:
        return " ".join(dispatcher.suspensions) or "The run was stopped."
    return "The budget does not cover its next call." if queue.short_of_money else None


def _queues(
    dispatcher: CallDispatcher, store: JobStore, workloads: Sequence[Workload]
) -> Iterator[ModelQueue | BatchQueue]:
    for route, calls, has_replied, accept, call_for in workloads:
        if route.provider.batch or store.has_open(route.endpoint):
            yield BatchQueue(
                dispatcher,
                store,
                route,
                calls,
                has_replied=has_replied,
                accept=accept,
                call_for=call_for,
                among=len(workloads),
            )
        elif dispatcher.context.batches not in CANCELLING:
            yield ModelQueue(dispatcher, route, calls, has_replied=has_replied, accept=accept)
