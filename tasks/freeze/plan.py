"""What a study would take, worked out with no call and no write."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, Field

from ...inputs.advice import study_warnings
from ...prompts.judge_prompts import worst_case_prompt
from ...prompts.masking import Masker
from ...prompts.reader_prompt import reader_prompt
from ...providers.endpoint import judge_endpoints, panel_endpoints
from ...providers.known import has_trait
from ...providers.readiness import no_bound_warnings, routes_for, unbounded_because
from ...providers.route import Route
from ...schemas.grading_sample import sample_size
from ...schemas.journal import Role, single_turn
from ...schemas.marking import markings_of
from ...schemas.protocol import changes, hash_of, protocol_of
from ...schemas.samples import SampleKey
from ...schemas.study import Study
from ...warehouse.home import Home
from ...warehouse.pricing import BATCH_SHARE
from .batching import batch_warnings
from .followup_load import followup_load
from .kept_verdicts import earlier_id
from .matching import Match, source_run
from .outstanding_work import Start, samples_to_ask, verdicts_kept
from .power import Detectable, detectable
from .protocols import frozen_version_advice, stored_protocol, with_judge_prompts
from .shown_requests import ShownRequest, shown_requests

_BYTES_PER_TOKEN = 4
# Guesses at a typical reply, in tokens. A pilot measures them.
_SCALE_REPLY, _PROSE_REPLY, _VERDICT_PER_CRITERION, _REASONING = 100, 600, 80, 1000
_SHARE_DISPUTED, _SHARE_UNREAD = 0.25, 0.1


class Line(BaseModel):
    """One model's part. A cost is null where its price, or its longest reply, is unknown."""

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
    models: list[Line]
    warnings: list[str]
    detectable: Detectable
    requests: list[ShownRequest] = Field(exclude_if=lambda requests: not requests)


class _Load(NamedTuple):
    """Totals over an endpoint's calls. `most_input` is in tokens, and infinite if unbounded."""

    calls: float
    input_tokens: float
    reply_tokens: float
    most_calls: int
    most_input: float


def plan(home: Home, study: Study, source: Path, reuse: str | None = None, show: int = 0) -> Plan:
    frozen = stored_protocol(home, study)
    study = with_judge_prompts(study, frozen)
    protocol, routes = protocol_of(study), checked_routes(study, source)
    panel = [route for route in routes if route.endpoint.role == "panel"]
    match = None if reuse is None else Match(source_run(home, reuse, study), study)
    starts = samples_to_ask(study, match)
    loads = [_panel_load(study, route, starts[route.endpoint.id]) for route in panel]
    for route in routes[len(panel) :]:
        load_of = _reader_load if route.endpoint.role == "reader" else _judge_load
        loads.append(load_of(study, route, routes))
    if match:
        loads[len(panel) :] = _less_kept(match, routes[len(panel) :], loads[len(panel) :])
    lines = list(map(_line, routes, loads))
    called = [route for route, load in zip(routes, loads, strict=True) if load.calls]
    warnings = [*study_warnings(study), *batch_warnings(study, routes), *route_warnings(called)]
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


def checked_routes(study: Study, source: Path) -> list[Route]:
    return routes_for(study, panel_endpoints(study) + judge_endpoints(study), source)


def route_warnings(routes: list[Route]) -> Iterator[str]:
    unbounded: dict[str, list[str]] = {}
    for route in routes:
        if route.facts.not_applied:
            yield f"Not applied to {route.endpoint.id}: {'; '.join(route.facts.not_applied)}."
        yield from (f"{route.endpoint.id}: {warning}." for warning in route.caveats.warnings)
        if cause := unbounded_because(route):
            unbounded.setdefault(cause, []).append(route.endpoint.id)
    for cause, names in unbounded.items():
        yield f"{', '.join(names)}: {cause}, so --budget is refused."
    yield from no_bound_warnings(routes)


def _panel_load(study: Study, route: Route, starts: Counter[Start]) -> _Load:
    design, calls, sent, systems = study.design, 0, 0, Counter[str | None]()
    for (item_id, framing_id, turns_kept), sessions in starts.items():
        if not turns_kept:
            calls += sessions
            sent += sessions * _size(design.prompt(item_id, framing_id))
            key = SampleKey(route.endpoint.id, item_id, framing_id, 1)
            systems[design.system_prompt(key)] += sessions
    prose = len(study.graded_framings) / len(design.conditions)
    told = sum(uses * _size(text or "") for text, uses in systems.items())
    around = sum(uses * route.request_size(single_turn("", text)) for text, uses in systems.items())
    reply = prose * _PROSE_REPLY + (1 - prose) * _SCALE_REPLY
    more, cap = followup_load(study, route, starts), route.facts.max_output_tokens or math.inf
    return _Load(
        calls + more.calls,
        (sent + told + more.text_bytes) / _BYTES_PER_TOKEN + more.quoted_replies * min(reply, cap),
        reply,
        calls + more.calls,
        sent + around + more.request_bytes + (more.calls and more.quoted_replies * cap),
    )


def _judge_load(study: Study, route: Route, routes: list[Route]) -> _Load:
    judge = next(judge for judge in study.judges if judge.id == route.endpoint.id)
    markings = markings_of(study)
    per_item = len(study.models) * len(study.graded_framings) * study.sessions
    answers = per_item * len(markings)
    sizes = [_size(worst_case_prompt(study, study.design.items[i], judge, "")) for i in markings]
    sent = most_sent = per_item * sum(sizes)
    if judge.sample:
        answers = len(study.models) * sample_size(study)
        sent, most_sent = answers * sum(sizes) // len(sizes), answers * max(sizes)
    criteria = sum(len(marking.criteria) for marking in markings.values()) / len(markings)
    caps = {
        role: [r.facts.max_output_tokens or math.inf for r in routes if r.endpoint.role == role]
        for role in ("panel", "grader")
    }
    quoted, share = sum(caps["panel"]) / len(caps["panel"]), 1.0
    # Graders see every turn of a conversation.
    turns = [study.design.turns(*cell) for cell in product(markings, study.graded_framings)]
    typical, quoted = min(quoted, _PROSE_REPLY) * sum(turns) / len(turns), quoted * max(turns)
    if route.endpoint.role == "adjudicator":
        quoted, share = quoted + sum(caps["grader"]), _SHARE_DISPUTED
    # An unreadable verdict is paid for, and asked for again.
    tries = route.provider.max_attempts
    return _Load(
        share * answers,
        share * (sent / _BYTES_PER_TOKEN + answers * typical),
        _VERDICT_PER_CRITERION * (criteria + 1),
        tries * answers,
        tries * (most_sent + answers * (route.frame_size + quoted)),
    )


def _reader_load(study: Study, route: Route, routes: list[Route]) -> _Load:
    """At worst the rules can read nothing."""
    design, masker = study.design, Masker(study)
    cells = [
        SampleKey("", *cell, 1)
        for cell in product(design.items, design.conditions)
        if design.reply_format(*cell) in ("json", "choice", "key")
    ]
    per_cell = len(study.models) * study.sessions
    replies = per_cell * len(cells)
    sent = per_cell * sum(_size(reader_prompt(study, masker, key, "")) for key in cells)
    caps = [r.facts.max_output_tokens or math.inf for r in routes if r.endpoint.role == "panel"]
    quoted, tries = sum(caps) / len(caps), route.provider.max_attempts
    return _Load(
        _SHARE_UNREAD * replies,
        _SHARE_UNREAD * (sent / _BYTES_PER_TOKEN + replies * min(quoted, _PROSE_REPLY)),
        _VERDICT_PER_CRITERION,
        tries * replies,
        tries * (sent + replies * (route.frame_size + quoted)),
    )


def _less_kept(match: Match, routes: list[Route], loads: list[_Load]) -> list[_Load]:
    """What is left to graders, adjudicator and reader. A worst case shrinks only to nothing."""
    study, shares = match.study, dict[str, float]()
    for route, load in zip(routes, loads, strict=True):
        if grader := next((one for one in study.graders if one.id == route.endpoint.id), None):
            shares[grader.id] = max(0.0, 1 - verdicts_kept(match, grader) / load.calls)
    unasked = 1 - len(match.finished) / study.planned_samples
    disputed = 1.0 if any(grader.human for grader in study.graders) else max([0, *shares.values()])
    for who, share in ((study.adjudicator, disputed), (study.reader, unasked)):
        if who:
            shares[who.id] = share if earlier_id(match, who) else 1.0
    return [
        load._replace(calls=round(load.calls * share, 6), input_tokens=load.input_tokens * share)
        if (share := shares[route.endpoint.id])
        else _Load(0, 0, 0, 0, 0)
        for route, load in zip(routes, loads, strict=True)
    ]


def _line(route: Route, load: _Load) -> Line:
    endpoint, facts = route.endpoint, route.facts
    price, cap = route.price, facts.max_output_tokens
    read, reasoning = round(load.input_tokens), route.caveats.reasons * _REASONING
    beyond_cap = reasoning if has_trait(endpoint.known_as, "cap_omits_reasoning") else 0
    written = round(load.calls * min(load.reply_tokens + reasoning, (cap or math.inf) + beyond_cap))
    worst, share = None, BATCH_SHARE if route.provider.batch else 1.0
    is_bounded = not (unbounded_because(route) or route.caveats.no_bound)
    if price and is_bounded and math.isfinite(load.most_input):
        worst = share * price.most(
            round(load.most_input), load.most_calls * (cap or 0), load.most_calls
        )
    return Line(
        id=endpoint.id,
        role=endpoint.role,
        provider=route.provider_name,
        batch=route.provider.batch,
        calls=math.ceil(load.calls),
        input_tokens=read,
        output_tokens=written,
        expected_cost_usd=share * price.cost(read, written, load.calls) if price else None,
        worst_case_cost_usd=worst,
        not_applied=facts.not_applied,
    )


def _size(text: str) -> int:
    return len(text.encode())


def _total(costs: list[float | None]) -> float | None:
    known = [cost for cost in costs if cost is not None]
    return math.fsum(known) if len(known) == len(costs) else None
