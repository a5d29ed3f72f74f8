"""The judge and adjudicate stages: asks the graders that are models for what they still owe."""

from collections.abc import Sequence
from functools import partial

from ...providers.endpoint import Endpoint, judge_endpoints
from ...providers.interruption import interruption
from ...providers.outcome import Observer, StageOutcome
from ...providers.progress import Progress, Tally
from ...providers.readiness import available_usd, refuse_unready, routes_for
from ...runtime.loops import run_to_end
from ...runtime.ordering import untried_first
from ...schemas.errors import InputError
from ...schemas.journal import Call, Role
from ...warehouse.pricing import price_of
from ...warehouse.run_folder import RunFolder
from .calls import awaited, outstanding_calls, verdict_checker


def judge(run: RunFolder, role: Role, so_far: StageOutcome, observer: Observer) -> StageOutcome:
    """Asks the models in a role for the verdicts that they owe; after an interruption, nobody."""
    endpoints = [endpoint for endpoint in judge_endpoints(run.study) if endpoint.role == role]
    if endpoints and not so_far.interrupted:
        owed = awaited(run)
        if owing := [endpoint for endpoint in endpoints if endpoint.id in owed]:
            so_far |= _ask(run, owing, owed, observer)
    return so_far


def _ask(
    run: RunFolder, endpoints: Sequence[Endpoint], owed: dict[str, int], observer: Observer
) -> StageOutcome:
    routes = routes_for(run.study, endpoints, repr(run))
    try:
        refuse_unready(routes, repr(run), budgeted=run.record.budget_usd is not None)
    except InputError as error:  # not exit 2, as the panel may have been paid by now
        return StageOutcome(stop_reasons=tuple(map(str, error.problems)))
    from ...providers.dispatch import Job, work_through
    from ...providers.dispatcher import CallContext

    judges = {judge.id: judge for judge in run.study.judges}
    jobs, tallies = [], {}
    for route in routes:
        who = judges[route.endpoint.id]
        calls = untried_first(outstanding_calls(run, who), _times_tried)
        tally = tallies[who.id] = Tally(owed[who.id], price_of(run, who))
        jobs.append(Job(route, calls, accept=partial(tally.judged_by, verdict_checker(run, who))))
    progress = Progress("judge" if endpoints[0].role == "grader" else "adjudicate", tallies)
    with interruption() as stop, progress.shown(observer.progress):
        path = run.journal_dir / "grading.jsonl"
        context = CallContext(path, stop, available_usd(run), on_record=progress.note)
        return run_to_end(work_through(jobs, context, observer))


def _times_tried(call: Call) -> tuple[int] | None:
    return (call.earlier_attempts,) if call.earlier_attempts else None
