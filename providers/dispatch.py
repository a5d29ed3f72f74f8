"""Makes the calls of several endpoints at once, and says why any stopped."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from ..schemas.journal import Attempt, Call
from .dispatcher import CallContext, Halt, open_dispatcher
from .model_queue import ModelQueue
from .outcome import Observer, StageOutcome
from .route import Route


class Job(NamedTuple):
    route: Route
    calls: Iterable[Call]
    has_replied: bool = False
    accept: Callable[[Attempt], bool] | None = None


async def work_through(
    jobs: Sequence[Job], context: CallContext, observer: Observer
) -> StageOutcome:
    async with open_dispatcher([job.route for job in jobs], context) as dispatcher:
        queues = [
            ModelQueue(
                dispatcher, job.route, job.calls, has_replied=job.has_replied, accept=job.accept
            )
            for job in jobs
        ]
        await observer.run_queues({queue.route.endpoint.id: queue.run for queue in queues})
        if dispatcher.disk_error:
            raise dispatcher.disk_error
        suspended = [limiter.suspended for limiter in dispatcher.limiters.values()]
        return StageOutcome(
            stop_reasons=tuple(
                why for why in (*suspended, *(s.stop_reason for s in queues)) if why
            ),
            interrupted=dispatcher.halt is Halt.INTERRUPTED,
            short_of_money=any(queue.short_of_money for queue in queues),
        )
