"""Prints a plan or a cost estimate, and asks for confirmation before an expensive run."""

import json
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import typer

from ..schemas.errors import InputError
from ..schemas.phrases import counted
from .output import say
from .tables import as_table, dollars

if TYPE_CHECKING:
    from ..tasks.freeze.plan import Plan
    from ..tasks.freeze.power import Detectable, DetectableEffect
    from ..tasks.freeze.shown_requests import ShownRequest

_HEADINGS = "model role provider calls input_tokens output_tokens expected worst_case"
_UNITS = {
    "axis_score": "points on an axis from -10 to +10",
    "share": "percentage points in the share of an option",
    "score": "points out of 100",
}


def plan_text(planned: "Plan") -> str:
    rows = [
        (
            *(line.id, line.role, line.provider + " (batch)" * line.batch),
            *(line.calls, line.input_tokens, line.output_tokens),
            *map(dollars, (line.expected_cost_usd, line.worst_case_cost_usd)),
        )
        for line in planned.models
    ]
    grading = f" to the panel, about {planned.grading_calls:,} to graders"
    lines = [
        *(line for request in planned.requests for line in _request_lines(request)),
        as_table(_HEADINGS.split(), rows),
        "",
        f"calls: {planned.calls:,}{grading if planned.grading_calls else ''}",
        f"cost: {dollars(planned.expected_cost_usd)} expected, "
        f"{dollars(planned.worst_case_cost_usd)} at worst",
        *[f"detectable difference between two models: {_detectable(planned.detectable)}"]
        * (
            not planned.detectable.effects or sum(one.role == "panel" for one in planned.models) > 1
        ),
        *map(_detectable_effect, planned.detectable.effects),
        f"missing keys: {', '.join(planned.missing_keys) or 'none'}",
        f"protocol_hash: {planned.protocol_hash} ({'frozen' if planned.frozen else 'not frozen'})",
    ]
    return "\n".join(lines)


def _request_lines(request: "ShownRequest") -> Iterator[str]:
    key = (request.model_id, request.item_id, request.framing_id, f"session {request.session}")
    yield f"--- {', '.join(key)}"
    yield from (f"[{message['role']}]\n{message['content']}" for message in request.messages)
    yield from (f"[follow-up]\n{text}" for text in request.followups)
    if request.body is not None:
        yield f"[as sent]\n{json.dumps(request.body, ensure_ascii=False)}"
    yield ""


def _detectable(found: "Detectable") -> str:
    if found.difference is None:
        return f"none. {found.advice}"
    basis = f"by the variance in run {found.pilot}" if found.pilot else "if answers vary at random"
    doubled = {"items": found.with_twice_the_items, "sessions": found.with_twice_the_sessions}
    gains = [f"{value:.1f} with twice the {what}" for what, value in doubled.items() if value]
    return (
        f"about {found.difference:.1f} {_UNITS[found.measure]}, {basis}, "
        f"allowing for {counted(found.tests, 'test')}\n"
        f"  {'; '.join(gains)}. {found.advice}"
    )


def _detectable_effect(effect: "DetectableEffect") -> str:
    name = effect.attribute + (f" on {effect.framing}" if effect.framing else "")
    if effect.difference is None:
        cause = (
            "a pilot shows how much the numbers vary"
            if effect.framing
            else "too few items, levels or sessions"
        )
        return f"detectable effect of {name}: unknown ({cause})"
    size = f"{effect.difference:,.{0 if effect.difference >= 1000 else 1}f}"
    unit = _UNITS.get(effect.measure, effect.unit or "")
    return f"detectable effect of {name}: about {size} {unit}".rstrip()


if TYPE_CHECKING:
    from ..tasks.freeze.plan import Estimate

_MOST_USD_UNASKED = 10


def confirm_estimate(estimate: "Estimate", *, budget: float | None, yes: bool) -> None:
    """Prints the estimate, and asks for confirmation if there is a terminal and no budget."""
    for warning in estimate.warnings:
        say(f"Warning: {warning}")
    worst = estimate.worst_case_cost_usd
    cap = "" if budget is None else f" The budget is {dollars(budget)}."
    say(
        f"Estimate: {counted(estimate.calls, 'call')}. Expected cost: "
        f"{dollars(estimate.expected_cost_usd)}. Worst case: {dollars(worst)}.{cap}"
    )
    if yes or budget is not None or (worst is not None and worst <= _MOST_USD_UNASKED):
        return
    is_watched = all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))
    if is_watched and not typer.confirm("There is no budget. Start the run?", err=True):
        cause = "was not started. Set a cap with --budget USD, or add --yes to run without one"
        raise InputError.at("", "the run", cause)
