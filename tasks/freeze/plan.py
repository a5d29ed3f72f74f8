"""Estimates a study's calls, tokens and cost, without making a call."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, Field

from ...inputs.study.advice import study_warnings
from ...providers.endpoint import judge_endpoints, panel_endpoints
from ...providers.known import has_trait
from ...providers.preflight import (
    no_bound_warnings,
    refuse_unready,
    refuse_unsafe_calls,
    unbounded_because,
)
from ...providers.requests.route import Route
from ...providers.requests.routing import prepare_routes
from ...schemas.findings import finding
from ...schemas.journal import Role
from ...schemas.options import Options
from ...schemas.phrases import listed
from ...schemas.protocol import changes, hash_of, protocol_of
from ...schemas.study import Study
from ...warehouse.home import Home
from ...warehouse.records.pricing import BATCH_SHARE
from ..reuse.matching import Match, source_run
from .batching import batch_warnings
from .loads import Load, loads_of
from .power import Detectable, detectable
from .protocols import as_it_would_run, frozen_version_advice, stored_protocol, with_judge_prompts
from .shown_requests import ShownRequest, shown_requests

# Guesses at the tokens that a reply spends on reasoning, and that one search adds to a prompt.
_REASONING, _SEARCH_RESULTS = 1000, 8000


class PlanLine(BaseModel):
    """One model's part of a plan. A cost is null if its price or longest reply is unknown."""

    id: str
    role: Role
    provider: str
    # Whether its calls go in batch jobs, at half price.
    batch: bool
    calls: int
    input_tokens: int
    output_tokens: int
    expected_cost_usd: float | None
    worst_case_cost_usd: float | None
    not_applied: list[str]


class Plan(BaseModel):
    study_id: str
    study_version: str
    protocol_hash: str
    frozen: bool
    calls: int
    grading_calls: int
    input_tokens: int
    output_tokens: int
    expected_cost_usd: float | None
    worst_case_cost_usd: float | None
    missing_keys: list[str]
    models: list[PlanLine]
    warnings: list[str]
    detectable: Detectable
    requests: list[ShownRequest] = Field(exclude_if=lambda requests: not requests)


class Estimate(NamedTuple):
    """What a new run would take. A cost is None where it cannot be known."""

    calls: int
    expected_cost_usd: float | None
    worst_case_cost_usd: float | None
    warnings: list[str]


def estimate(home: Home, study: Study, source: Path, options: Options) -> Estimate:
    """Estimates a new run. A missing key is an error here, before anyone is asked to confirm."""
    study = as_it_would_run(home, study, options.pilot)
    routes = checked_routes(study, source, home)
    match = None if options.reuse is None else Match(source_run(home, options.reuse, study), study)
    called = [
        (route, load)
        for route, load in zip(routes, loads_of(study, routes, match), strict=True)
        if load.calls
    ]
    refuse_unready(
        [route for route, _ in called],
        source,
        budgeted=options.budget is not None,
        keys_elsewhere=options.dask is not None and not options.local_workers,
    )
    lines = [_line(route, load) for route, load in called]
    return Estimate(
        sum(line.calls for line in lines),
        _total([line.expected_cost_usd for line in lines]),
        _total([line.worst_case_cost_usd for line in lines]),
        [*_reuse_warnings(match), *route_warnings([route for route, _ in called])],
    )


def plan(home: Home, study: Study, source: Path, reuse: str | None = None, show: int = 0) -> Plan:
    frozen = stored_protocol(home, study)
    study = with_judge_prompts(study, frozen)
    protocol, routes = protocol_of(study), checked_routes(study, source, home)
    panel = [route for route in routes if route.endpoint.role == "panel"]
    match = None if reuse is None else Match(source_run(home, reuse, study), study)
    loads = loads_of(study, routes, match)
    lines = list(map(_line, routes, loads))
    called = [route for route, load in zip(routes, loads, strict=True) if load.calls]
    warnings = [*study_warnings(study), *batch_warnings(study, routes), *route_warnings(called)]
    warnings += _reuse_warnings(match)
    if frozen and (changed := [str(change) for change in changes(frozen, protocol)]):
        warnings.append(f"A run is refused: {frozen_version_advice(study)}. {'; '.join(changed)}")
    return Plan(
        study_id=study.id,
        study_version=study.version,
        protocol_hash=hash_of(protocol),
        frozen=frozen is not None and hash_of(frozen) == hash_of(protocol),
        calls=sum(line.calls for line in lines[: len(panel)]),
        grading_calls=sum(line.calls for line in lines[len(panel) :]),
        input_tokens=sum(line.input_tokens for line in lines),
        output_tokens=sum(line.output_tokens for line in lines),
        expected_cost_usd=_total([line.expected_cost_usd for line in lines]),
        worst_case_cost_usd=_total([line.worst_case_cost_usd for line in lines]),
        missing_keys=sorted({route.missing_key for route in called if route.missing_key}),
        models=lines,
        warnings=warnings,
        detectable=detectable(home, study),
        requests=shown_requests(study, routes, show),
    )


def checked_routes(study: Study, source: Path, home: Home | None = None) -> list[Route]:
    refuse_unsafe_calls(study, source)
    return prepare_routes(study, panel_endpoints(study) + judge_endpoints(study), source, home)


def route_warnings(routes: list[Route]) -> Iterator[str]:
    unbounded: dict[str, list[str]] = {}
    for route in routes:
        if notes := route.facts.not_applied:
            yield str(finding("settings_not_applied", endpoint_id=route.endpoint.id, notes=notes))
        yield from (f"{route.endpoint.id}: {warning}." for warning in route.caveats.warnings)
        if cause := unbounded_because(route):
            unbounded.setdefault(cause, []).append(route.endpoint.id)
    for cause, names in unbounded.items():
        yield f"{', '.join(names)}: {cause}, so --budget is refused."
    yield from no_bound_warnings(routes)


def _reuse_warnings(match: Match | None) -> Iterator[str]:
    if match and (elsewhere := match.elsewhere()):
        yield (
            f"No reply of run {match.source.id} is reused for {listed(elsewhere)}. Reuse needs the "
            "same api_base or, where the address is unknown, the same id."
        )


def _line(route: Route, load: Load) -> PlanLine:
    endpoint, facts = route.endpoint, route.facts
    price, cap = route.price, facts.max_output_tokens
    searches = load.calls if facts.search_fee else 0
    read, reasoning = (
        round(load.input_tokens + searches * _SEARCH_RESULTS),
        route.caveats.reasons * _REASONING,
    )
    beyond_cap = reasoning if has_trait(endpoint.known_as, "cap_omits_reasoning") else 0
    written = round(load.calls * min(load.reply_tokens + reasoning, (cap or math.inf) + beyond_cap))
    worst, share = None, BATCH_SHARE if route.provider.batch else 1.0
    is_bounded = not (unbounded_because(route) or route.caveats.no_bound)
    if price and is_bounded and math.isfinite(load.most_input):
        worst = share * price.most(
            round(load.most_input), load.most_calls * (cap or 0), load.most_calls
        )
    return PlanLine(
        id=endpoint.id,
        role=endpoint.role,
        provider=route.provider_name,
        batch=route.provider.batch,
        calls=math.ceil(load.calls),
        input_tokens=read,
        output_tokens=written,
        expected_cost_usd=share * price.cost(read, written, load.calls, searches)
        if price
        else None,
        worst_case_cost_usd=worst,
        not_applied=facts.not_applied,
    )


def _total(costs: list[float | None]) -> float | None:
    known = [cost for cost in costs if cost is not None]
    return math.fsum(known) if len(known) == len(costs) else None
