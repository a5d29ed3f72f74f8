"""Creates or resumes a run, and rejects invalid input before any call."""

import secrets
from contextlib import nullcontext
from datetime import UTC, datetime
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

from ...inputs.study.advice import unbalanced_axes
from ...inputs.study.study_file import load_study
from ...providers.endpoint import Endpoint, judge_endpoints, panel_endpoints
from ...providers.preflight import (
    facts_of,
    refuse_unready,
    refuse_unsafe_calls,
    warn_before_spending,
)
from ...providers.requests.route import Route
from ...providers.requests.routing import prepare_routes
from ...schemas.errors import InputError, Problem
from ...schemas.options import Options
from ...schemas.protocol import hash_of, protocol_of
from ...schemas.run import EndpointFacts, RunRecord
from ...schemas.study import Study
from ...warehouse import state
from ...warehouse.home import Home
from ...warehouse.records.ledger import Ledger
from ...warehouse.run_folder import RunFolder, refuse_unknown_method
from ..reuse.matching import Match, source_run
from .amend import amend_with, in_stored_form
from .batching import refuse_against_jobs, refuse_jobs_on_dask, refuse_reuse_of_open_jobs
from .importing import IMPORT_JOURNAL, importing
from .protocols import (
    freeze,
    frozen_version_advice,
    pilot_of,
    refuse_changes,
    stored_protocol,
    with_judge_prompts,
)
from .window import endpoints_to_ask


def new_run_id(study_id: str, tag: str | None = None) -> str:
    return f"{study_id[:70]}-{datetime.now(UTC):%Y%m%d-%H%M}-{tag or secrets.token_hex(2)}"


def refuse_early(
    run: RunFolder, study: Study | None, source: Path | str, options: Options, *, imports: bool
) -> None:
    """Makes every check that needs neither LiteLLM nor a lock. It writes nothing."""
    if options.dask and not find_spec("prefect_dask"):
        raise InputError.at("", "--dask", "needs panelist's dask extra: pip install prefect-dask")
    if run.exists:
        _refuse_other_run(run, options, imports=imports)
        refuse_against_jobs(run, options)
        if study:
            in_stored_form(run, study, source)
    elif study:
        refuse_unsafe_calls(study, source)
        if any(path.name != IMPORT_JOURNAL for path in run.journal_dir.glob("*.jsonl")):
            cause = "is missing, but the run has a journal. Restore it, or choose another run id"
            raise InputError.at(run.path / "run.json", "", cause)
        if options.reuse is not None:
            refuse_reuse_of_open_jobs(source_run(Home.of(run), options.reuse, study))
        if not imports:
            _refuse_outside_window(study, source)
        if not options.pilot and (frozen := stored_protocol(Home.of(run), study)):
            advice = frozen_version_advice(study)
            refuse_changes(frozen, with_judge_prompts(study, frozen), source, advice)


def open_run(
    run: RunFolder, study_path: Path | None, options: Options, replies_path: Path | None = None
) -> None:
    """Creates or resumes a locked run. Without a study, the run must exist."""
    study, source = load_study(study_path) if study_path else None, study_path or repr(run)
    refuse_early(run, study, source, options, imports=replies_path is not None)
    imported = study and replies_path and importing(run, study, replies_path, options.columns)
    with imported or nullcontext():
        if run.exists or study is None:
            _resume(run, study, source, options)
            return
        facts = _facts_for(run, study, source, options, imports=replies_path is not None)
        unbalanced = unbalanced_axes(study) if options.pilot else []
        if options.pilot:
            study = pilot_of(with_judge_prompts(study), options.pilot)
        else:
            study = freeze(Home.of(run), study, source)
    if not replies_path:  # left by an import that was killed
        (run.journal_dir / IMPORT_JOURNAL).unlink(missing_ok=True)
    origin: Literal["imported", "collected"] = "imported" if replies_path else "collected"
    record = RunRecord(
        run_id=run.id,
        protocol_hash=hash_of(protocol_of(study)),
        origin="simulated" if study.simulated else origin,
        imported=replies_path is not None,
        started_at=datetime.now(UTC),
        pilot=options.pilot,
        unbalanced_axes=unbalanced,
        budget_usd=options.budget,
        reuse=options.reuse,
        **facts,
    )
    run.create(record, study)


def _facts_for(
    run: RunFolder, study: Study, source: Path | str, options: Options, *, imports: bool
) -> dict[str, Any]:
    """Returns what LiteLLM knows of a new run's models. Raises if one cannot be called."""
    panel, judges = [] if imports else panel_endpoints(study), judge_endpoints(study)
    if options.reuse is None:
        return facts_of(_ready_routes(run, study, panel + judges, source, options, options.budget))
    match = Match(Home.of(run).run(options.reuse), study)
    if panel := [endpoint for endpoint in panel if not match.has_all_of(endpoint.id)]:
        routes = _ready_routes(run, study, panel + judges, source, options, options.budget)
    else:  # the graders may have nothing left to do either, and then need no key
        routes = prepare_routes(study, judges, source, Home.of(run))
    facts = facts_of(routes)
    return facts | {"models": _with_notes_of(match.facts(), facts["models"])}


def _resume(run: RunFolder, study: Study | None, source: Path | str, options: Options) -> None:
    budget = run.record.budget_usd if options.budget is None else options.budget
    amended = in_stored_form(run, study, source) if study else run.study
    if options.budget is not None:
        _refuse_unknown_spending(run, amended, source)
    routes: list[Route] = []
    if not (options.give_up or options.cancels):
        again = options.retry_transport
        if panel := endpoints_to_ask(run, Ledger.read(run), again=again):
            _refuse_outside_window(run.study, source)
            wanted = {endpoint.id for endpoint in panel}
            endpoints = [e for e in panel_endpoints(amended) if e.id in wanted]
            endpoints += judge_endpoints(amended)
            routes = _ready_routes(run, amended, endpoints, source, options, budget)
    state.reopen(run, keep_reasons=False)
    _add_missing_facts(run, routes)
    if study:
        amend_with(run, study, source)
    run.update(budget_usd=budget, stopped_by_budget=False)


def _refuse_unknown_spending(run: RunFolder, study: Study, source: Path | str) -> None:
    """Rejects a budget if earlier calls, even a finished model's, have no known price."""
    known = run.record.models
    unpriced = [m.id for m in study.models if m.id in known and not (m.price or known[m.id].price)]
    if unpriced and not run.record.imported:
        ledger = Ledger.read(run)
        cause = "has replied at no known price, so a budget cannot be enforced. "
        cause += "Add its price with --study"
        if paid := [name for name in unpriced if name in ledger.replied_at_unknown_cost]:
            raise InputError(Problem(str(source), f"models[{name}]", cause) for name in paid)


def _add_missing_facts(run: RunFolder, routes: list[Route]) -> None:
    """Adds missing facts. Stored ones stay, so that a new LiteLLM changes no cost or check."""
    for kind, found in facts_of(routes).items():
        known = getattr(run.record, kind)
        priced = {name: facts for name, facts in known.items() if facts.price}
        merged = _with_notes_of(known, found)
        run.update(**{kind: merged | _with_notes_of(merged, priced)})


def _with_notes_of(
    known: dict[str, EndpointFacts], found: dict[str, EndpointFacts]
) -> dict[str, EndpointFacts]:
    """Merges facts. A setting that was once not applied stays on the list."""
    merged = known | found
    for name in found.keys() & known.keys():
        both = known[name], found[name]
        lists = {
            key: list(dict.fromkeys(entry for facts in both for entry in getattr(facts, key)))
            for key in ("not_applied", "not_applied_names")
        }
        merged[name] = found[name].model_copy(update=lists)
    return merged


def _ready_routes(
    run: RunFolder,
    study: Study,
    endpoints: list[Endpoint],
    source: Path | str,
    options: Options,
    usd: float | None,
) -> list[Route]:
    routes = prepare_routes(study, endpoints, source, Home.of(run))
    refuse_jobs_on_dask(routes, options)
    keys_elsewhere = bool(options.dask) and not options.local_workers
    refuse_unready(routes, source, budgeted=usd is not None, keys_elsewhere=keys_elsewhere)
    if usd is not None:
        warn_before_spending([route for route in routes if route.endpoint.role == "panel"])
    return routes


def _refuse_other_run(run: RunFolder, options: Options, *, imports: bool) -> None:
    refuse_unknown_method(run)
    record = run.record
    if imports and not record.imported:
        raise InputError.at("", repr(run), "exists, and was collected. Choose another --run-id")
    if options.retry_transport and record.imported:
        cause = (
            f"{run} was imported, so it calls no panel model. To ask for what its file "
            f"lacked, type: panelist run STUDY --reuse {run.id}"
        )
        raise InputError.at("", "--retry-transport", cause)
    if options.reuse not in (None, record.reuse):
        was = f"reuses {record.reuse}" if record.reuse else "reuses no run"
        raise InputError.at("", repr(run), f"exists, and {was}. Choose another --run-id")
    if options.pilot not in (None, record.pilot):
        was = f"a pilot of {record.pilot} items" if record.pilot else "not a pilot"
        raise InputError.at("", repr(run), f"exists, and is {was}. Choose another --run-id")


def _refuse_outside_window(study: Study, source: Path | str) -> None:
    window, now = study.window, datetime.now(UTC)
    if window and window.opens and now < window.opens:
        raise InputError.at(source, "window", f"opens at {window.opens:%Y-%m-%d %H:%M} UTC")
    if window and window.closes and now > window.closes:
        raise InputError.at(source, "window", f"closed at {window.closes:%Y-%m-%d %H:%M} UTC")
