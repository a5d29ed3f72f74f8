"""Makes the calls of several endpoints at once, and says why any stopped."""

from collections.abc import Callable, Iterable, Iterator, Sequence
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


class Job(NamedTuple):
    route: Route
    calls: Iterable[Call]
    has_replied: bool = False
    accept: Callable[[Attempt], bool] | None = None
    # Gives the call of a sample that is in an open batch job, but not among `calls`.
    call_for: Callable[[SampleKey], Call] | None = None


async def work_through(
    jobs: Sequence[Job], context: CallContext, observer: Observer
) -> StageOutcome:
    async with open_dispatcher([job.route for job in jobs], context) as dispatcher:
        store = JobStore(context.journal_path)
        queues = list(_queues(dispatcher, store, jobs))
        await observer.run_queues({queue.route.endpoint.id: queue.run for queue in queues})
        if dispatcher.disk_error:
            raise dispatcher.disk_error
        reasons = [*dispatcher.suspensions, *(queue.stop_reason for queue in queues)]
        reasons += [CLOCK_SET_BACK] * (dispatcher.halt is Halt.CLOCK_SET_BACK)
        return StageOutcome(
            stop_reasons=tuple(filter(None, reasons)),
            interrupted=dispatcher.halt is Halt.INTERRUPTED or context.stop_requested(),
            # An open job gives back what it does not use of its worst case.
            short_of_money=any(queue.short_of_money for queue in queues) and not store.has_open(),
        )


def _queues(
    dispatcher: CallDispatcher, store: JobStore, jobs: Sequence[Job]
) -> Iterator[ModelQueue | BatchQueue]:
    for route, calls, has_replied, accept, call_for in jobs:
        if route.provider.batch or store.has_open(route.endpoint):
            yield BatchQueue(
                dispatcher,
                store,
                route,
                calls,
                has_replied=has_replied,
                accept=accept,
                call_for=call_for,
                among=len(jobs),
            )
        elif dispatcher.context.batches not in CANCELLING:
            yield ModelQueue(dispatcher, route, calls, has_replied=has_replied, accept=accept)
