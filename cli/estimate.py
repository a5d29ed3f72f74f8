"""Shows what a new run may cost, and asks before it spends much."""

import sys
from typing import TYPE_CHECKING

import typer

from ..schemas.errors import InputError
from ..schemas.phrases import counted
from .output import say
from .tables import dollars

if TYPE_CHECKING:
    from ..tasks.freeze.plan import Estimate

_MOST_USD_UNASKED = 10


def confirm_estimate(estimate: "Estimate", *, budget: float | None, yes: bool) -> None:
    """A budget is the user's answer already, and a script has nobody to ask."""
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
