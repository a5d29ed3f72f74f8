"""Makes the panel's outstanding calls in this process."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ...providers.preflight import refuse_unready
from ...providers.requests.route import Route
from ...providers.requests.routing import prepare_routes
from ...providers.scheduling.dispatcher import CallContext
from ...providers.scheduling.limiter import WorkerSlice
from ...providers.scheduling.outcome import Observer, StageOutcome
from ...providers.scheduling.queues import Workload, run_workloads
from ...runtime.loops import run_to_end
from ...schemas.journal import Call
from ...schemas.samples import SampleKey
from ...warehouse.home import Home
from ...warehouse.records.ledger import Ledger
from ...warehouse.run_folder import RunFolder
from ..freeze.window import opening_time
from .conversations import next_call, quoted_reply
from .outstanding import endpoints_with_work


def ask_panel(
    run: RunFolder, ledger: Ledger, again: bool, context: CallContext, observer: Observer
) -> StageOutcome:
    endpoints = endpoints_with_work(run, ledger, context.batches, again=again)
    routes = prepare_routes(run.study, endpoints, repr(run), Home.of(run))
    refuse_unready(routes, repr(run), budgeted=False)
    jobs = [
        Workload(
            route,
            _calls(run, ledger, route, context.worker_slice, again),
            has_replied=ledger.replies(route.endpoint.id) > 0,
            call_for=partial(_call_for, run, ledger),
        )
        for route in routes
        if context.worker_slice.number < context.worker_slice.workers(route.provider)
    ]
    context = replace(context, opens_at=opening_time(run))
    return run_to_end(run_workloads(jobs, context, observer))


def _calls(
    run: RunFolder, ledger: Ledger, route: Route, worker_slice: WorkerSlice, again: bool
) -> Iterator[Call]:
    design = run.study.design
    for key in ledger.to_ask(route.endpoint.id, again=again):
        if worker_slice.of == 1 or worker_slice.takes(design.position(key) or 0, route.provider):
            yield _call_for(run, ledger, key)


def _call_for(run: RunFolder, ledger: Ledger, key: SampleKey) -> Call:
    said = [quoted_reply(one, run.record.method_version) for one in ledger.turns_so_far(key)]
    return next_call(run, key, said, ledger.attempts(key))
