"""The panel's outstanding calls, made in this process."""

from collections.abc import Iterator
from functools import lru_cache

from ...providers.dispatch import Job, work_through
from ...providers.dispatcher import CallContext
from ...providers.outcome import Observer, StageOutcome
from ...providers.readiness import refuse_unready, routes_for
from ...providers.route import Route
from ...providers.worker_slice import WorkerSlice
from ...runtime.loops import run_to_end
from ...schemas.journal import Call, Message, single_turn
from ...schemas.templates import panel_prompt
from ...warehouse.ledger import Ledger
from ...warehouse.run_folder import RunFolder
from ..freeze.window import endpoints_to_ask


def ask_panel(
    run: RunFolder, ledger: Ledger, again: bool, context: CallContext, observer: Observer
) -> StageOutcome:
    routes = routes_for(run.study, endpoints_to_ask(run, ledger, again=again), repr(run))
    refuse_unready(routes, repr(run), budgeted=False)
    jobs = [
        Job(
            route,
            _calls(run, ledger, route, context.worker_slice, again),
            has_replied=ledger.replies(route.endpoint.id) > 0,
        )
        for route in routes
        if context.worker_slice.number < context.worker_slice.workers(route.provider)
    ]
    return run_to_end(work_through(jobs, context, observer))


def _calls(
    run: RunFolder, ledger: Ledger, route: Route, worker_slice: WorkerSlice, again: bool
) -> Iterator[Call]:
    study = run.study
    items = {item.id: item for item in study.items}
    framings = {framing.id: framing for framing in study.framings}
    model = next(model for model in study.models if model.id == route.endpoint.id)
    system_prompt = study.system_prompt_of(model)

    @lru_cache(maxsize=1)
    def messages(item_id: str, framing_id: str) -> tuple[Message, ...]:
        return single_turn(panel_prompt(study, framings[framing_id], items[item_id]), system_prompt)

    for key in ledger.to_ask(route.endpoint.id, again=again):
        if worker_slice.of == 1 or worker_slice.takes(ledger.position(key) or 0, route.provider):
            yield Call(key, messages(key.item_id, key.framing_id), ledger.failed_attempts(key))
