"""Estimates each model's calls and tokens, as expected and at most, apart from what is reused."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import product
from statistics import fmean
from typing import NamedTuple

from ...prompts.briefs import Briefer
from ...prompts.judge_prompts import judge_prompt, worst_case_prompt
from ...prompts.masking import Masker
from ...prompts.reader_prompt import reader_prompt
from ...providers.requests.route import Route
from ...schemas.grading_sample import sample_size
from ...schemas.journal import Call, Role, key_of, single_turn
from ...schemas.marking import markings_of
from ...schemas.parts.panel import Grader
from ...schemas.samples import SampleKey
from ...schemas.study import Study
from ...warehouse.tables.parquet import read_rows, table_path
from ...warehouse.tables.record_tables import REPLIES
from ..reuse.matching import Match
from ..reuse.verdicts import earlier_id, kept_verdicts


class Start(NamedTuple):
    """The turn at which a cell's reused conversations resume."""

    item_id: str
    framing_id: str
    turns_kept: int


def samples_to_ask(study: Study, match: Match | None) -> dict[str, Counter[Start]]:
    """Counts, for each model, the sessions that start at each turn of each cell."""
    design = study.design
    cells = product(design.items, design.conditions)
    whole = Counter({Start(*cell, 0): study.sessions for cell in cells})
    if match is None:
        return dict.fromkeys(design.models, whole)
    left = {model_id: whole.copy() for model_id in design.models}
    for key, turns in {kept.key: kept.turn for kept in match.replies()}.items():
        left[key.model_id][Start(*key[1:3], 0)] -= 1
        left[key.model_id][Start(*key[1:3], turns)] += key not in match.finished
    return {model_id: +starts for model_id, starts in left.items()}


def verdicts_kept(match: Match, grader: Grader) -> int:
    """Returns how many responses this model need not grade again. Conversations are not counted."""
    calls = _calls_about_kept_answers(match)
    return len(set(map(key_of, kept_verdicts(match, grader, "grading", calls))))


def _calls_about_kept_answers(match: Match) -> Iterator[Call]:
    source, study, briefer = match.source, match.study, Briefer(match.study)
    if not table_path(source, REPLIES).exists():
        return
    for row in read_rows(source, REPLIES, [*SampleKey._fields, "text", "gradable"]):
        key = match.samples.get(SampleKey.of(row))
        if key is None or not row["gradable"] or key not in match.finished:
            continue
        if study.design.format_of(*key[1:3]).is_graded:
            brief = briefer.brief(key, row["text"] or "", {})
            yield Call(key, single_turn(judge_prompt(study, brief)))


_BYTES_PER_TOKEN = 4
# Guesses at a typical reply, in tokens. A pilot measures them.
_SCALE_REPLY, _PROSE_REPLY, _VERDICT_PER_CRITERION = 100, 600, 80
_SHARE_DISPUTED, _SHARE_UNREAD = 0.25, 0.1


class Load(NamedTuple):
    """Totals over an endpoint's calls. `most_input` is in tokens, and infinite if unbounded."""

    calls: float
    input_tokens: float
    reply_tokens: float
    most_calls: int
    most_input: float


def loads_of(study: Study, routes: list[Route], match: Match | None) -> list[Load]:
    """Returns a load for each route. The panel's come first."""
    panel = [route for route in routes if route.endpoint.role == "panel"]
    starts = samples_to_ask(study, match)
    loads = [_panel_load(study, route, starts[route.endpoint.id]) for route in panel]
    for route in routes[len(panel) :]:
        load_of = _reader_load if route.endpoint.role == "reader" else _judge_load
        loads.append(load_of(study, route, routes))
    if match:
        loads[len(panel) :] = _without_reused(match, routes[len(panel) :], loads[len(panel) :])
    return loads


def _panel_load(study: Study, route: Route, starts: Counter[Start]) -> Load:
    design, calls, sent, systems = study.design, 0, 0, Counter[str | None]()
    for (item_id, framing_id, turns_kept), sessions in starts.items():
        if not turns_kept:
            calls += sessions
            sent += sessions * _size(design.prompt(item_id, framing_id))
            key = SampleKey(route.endpoint.id, item_id, framing_id, 1)
            systems[design.system_prompt(key)] += sessions
    prose = (len(study.graded_framings) + len(design.open_conditions)) / len(design.conditions)
    told = sum(uses * _size(text or "") for text, uses in systems.items())
    around = sum(uses * route.request_size(single_turn("", text)) for text, uses in systems.items())
    reply = prose * _PROSE_REPLY + (1 - prose) * _SCALE_REPLY
    more, cap = followup_load(study, route, starts), route.facts.max_output_tokens or math.inf
    return Load(
        calls + more.calls,
        (sent + told + more.text_bytes) / _BYTES_PER_TOKEN + more.quoted_replies * min(reply, cap),
        reply,
        calls + more.calls,
        sent + around + more.request_bytes + (more.calls and more.quoted_replies * cap),
    )


def _judge_load(study: Study, route: Route, routes: list[Route]) -> Load:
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
    quoted, share = _mean_reply_cap(study, routes), 1.0
    # Graders see every turn of a conversation.
    turns = [study.design.turns(*cell) for cell in product(markings, study.graded_framings)]
    typical, quoted = min(quoted, _PROSE_REPLY) * sum(turns) / len(turns), quoted * max(turns)
    if route.endpoint.role == "adjudicator":
        quoted, share = quoted + sum(_caps(routes, "grader")), _SHARE_DISPUTED
    # An unreadable verdict is paid for, and asked for again.
    tries = route.provider.max_attempts
    return Load(
        share * answers,
        share * (sent / _BYTES_PER_TOKEN + answers * typical),
        _VERDICT_PER_CRITERION * (criteria + 1),
        tries * answers,
        tries * (most_sent + answers * (route.frame_size + quoted)),
    )


def _reader_load(study: Study, route: Route, routes: list[Route]) -> Load:
    """Estimates the reader's load. In the worst case the rules can read nothing."""
    design, masker = study.design, Masker(study)
    cells = [
        SampleKey("", *cell, 1)
        for cell in product(design.items, design.conditions)
        if not design.format_of(*cell).is_graded
    ]
    per_cell = len(study.models) * study.sessions
    replies = per_cell * len(cells)
    sent = per_cell * sum(_size(reader_prompt(study, masker, key)) for key in cells)
    quoted, tries = _mean_reply_cap(study, routes), route.provider.max_attempts
    checked = float(study.reader.checked_share) if study.reader else 0
    share = _SHARE_UNREAD + (1 - _SHARE_UNREAD) * checked
    # The reader sees every turn of a conversation.
    quoted *= max((design.turns(*key[1:3]) for key in cells), default=1)
    return Load(
        share * replies,
        share * (sent / _BYTES_PER_TOKEN + replies * min(quoted, _PROSE_REPLY)),
        _VERDICT_PER_CRITERION,
        tries * replies,
        tries * (sent + replies * (route.frame_size + quoted)),
    )


def _caps(routes: list[Route], role: Role) -> list[float]:
    return [r.facts.max_output_tokens or math.inf for r in routes if r.endpoint.role == role]


def _mean_reply_cap(study: Study, routes: list[Route]) -> float:
    """Returns the most tokens in a panel model's reply, on average. A pasted reply has no limit."""
    has_manual = any(model.manual for model in study.models)
    return math.inf if has_manual else fmean(_caps(routes, "panel"))


def _without_reused(match: Match, routes: list[Route], loads: list[Load]) -> list[Load]:
    """Subtracts the reused verdicts. A worst case changes only if nothing is left to ask."""
    study, shares = match.study, dict[str, float]()
    for route, load in zip(routes, loads, strict=True):
        if grader := next((one for one in study.graders if one.id == route.endpoint.id), None):
            shares[grader.id] = max(0.0, 1 - verdicts_kept(match, grader) / (load.calls or 1))
    unasked = 1 - len(match.finished) / study.planned_samples
    disputed = 1.0 if any(grader.human for grader in study.graders) else max([0, *shares.values()])
    for who, share in ((study.adjudicator, disputed), (study.reader, unasked)):
        if who:
            shares[who.id] = share if earlier_id(match, who) else 1.0
    return [
        load._replace(calls=round(load.calls * share, 6), input_tokens=load.input_tokens * share)
        if (share := shares[route.endpoint.id])
        else Load(0, 0, 0, 0, 0)
        for route, load in zip(routes, loads, strict=True)
    ]


def _size(text: str) -> int:
    return len(text.encode())


class FollowupLoad(NamedTuple):
    calls: int = 0
    # The replies that the requests quote, and their other bytes: of text, and in all.
    quoted_replies: int = 0
    text_bytes: int = 0
    request_bytes: int = 0


def followup_load(study: Study, route: Route, starts: Counter[Start]) -> FollowupLoad:
    design, totals = study.design, FollowupLoad()
    for start, sessions in starts.items() if design.has_followups else ():
        key = SampleKey(route.endpoint.id, start.item_id, start.framing_id, 1)
        for quoted in range(max(1, start.turns_kept), design.turns(*key[1:3])):
            messages = design.messages(key, [""] * quoted)
            text = sum(len(message.content.encode()) for message in messages)
            added = (1, quoted, text, route.request_size(messages))
            totals = FollowupLoad(*(a + sessions * b for a, b in zip(totals, added, strict=True)))
    return totals
