"""The smallest difference between two models that a study would detect four times in five."""

import math
from collections import Counter
from contextlib import suppress
from functools import cache
from pathlib import Path

from pydantic import BaseModel

from ...schemas.errors import InputError
from ...schemas.study import Study
from ...warehouse.database import connect_run, literal, workspace
from ...warehouse.home import Home
from ...warehouse.run_folder import RunFolder
from ...warehouse.stamps import has_tables

_VARIANCES = Path(__file__).with_suffix(".sql").read_text(encoding="utf-8")
_Z_FOR_POWER = 0.841621
_FEWEST_ITEMS = 3
# More sessions count as help if twice as many give at least half the gain of twice the items.
_WORTH_IT = 0.5


class Detectable(BaseModel):
    """Differences are in the unit of `measure`. Null where the data cannot tell."""

    measure: str
    # Of the smallest axis, in a survey that has axes.
    items: int
    difference: float | None
    with_twice_the_items: float | None
    with_twice_the_sessions: float | None
    # The run whose variance was used; null where the variance is assumed.
    pilot: str | None
    advice: str


def detectable(home: Home, study: Study) -> Detectable:
    on_axes = Counter(item.axis for item in study.items if item.axis)
    measure = "axis_score" if on_axes else "share" if study.preset.scorer == "scale" else "score"
    items = min(on_axes.values(), default=len(study.items))
    span = 20 if on_axes else 100
    step = _step(study, span)
    pilot, lasting, noise = _measured(home, study, measure) or (None, _assumed(span, step), None)
    conditions = len(study.design.conditions)

    def difference(items: int, sessions: int) -> float | None:
        if items < _FEWEST_ITEMS:
            return None
        variance = lasting + 2 * (noise or 0) / (sessions * conditions)
        # As in every interval, identical answers do not make the error vanish.
        error = max(math.sqrt(variance / items), 1.5 * step / items)
        return min(span, (_t_critical(items - 1) + _Z_FOR_POWER) * error)

    now, by_items = difference(items, study.sessions), difference(2 * items, study.sessions)
    by_sessions = None if noise is None else difference(items, 2 * study.sessions)
    return Detectable(
        measure=measure,
        items=items,
        difference=now,
        with_twice_the_items=by_items,
        with_twice_the_sessions=by_sessions,
        pilot=pilot,
        advice=_advice(now, by_items, by_sessions),
    )


def _advice(now: float | None, by_items: float | None, by_sessions: float | None) -> str:
    if now is None or by_items is None:
        return f"Below {_FEWEST_ITEMS} items there is no interval, so add items."
    if by_sessions is None:
        return "More items would help. A pilot with two sessions or more shows whether those would."
    if now > by_sessions and now - by_sessions >= _WORTH_IT * (now - by_items):
        return "More sessions would help, and more items at least as much."
    return "More items would help, and more sessions hardly."


def _measured(home: Home, study: Study, measure: str) -> tuple[str, float, float | None] | None:
    """The latest run's variance of a difference on one item, noise aside, and of one session."""
    for run in _earlier_runs(home, study):
        with connect_run(run, "samples", "items", "options", "response_scores") as connection:
            # For a parameter, DuckDB would import pandas, which takes longer than the plan.
            query = _VARIANCES.replace("$measure", literal(measure))
            ((items, total, noise, per_item),) = connection.execute(query).fetchall()
        if items >= _FEWEST_ITEMS and total is not None:
            return run.id, max(0.0, total - 2 * (noise or 0) * per_item), noise
    return None


def _earlier_runs(home: Home, study: Study) -> list[RunFolder]:
    found = []
    for path in home.runs_dir.glob("*/run.json"):
        run = RunFolder(path.parent)
        with suppress(InputError):  # a damaged run is no reason to refuse a plan
            alike = (run.study.id, run.study.simulated) == (study.id, study.simulated)
            if alike and run.record.state != "failed" and has_tables(run):
                found.append(run)
    return sorted(found, key=lambda run: run.record.started_at, reverse=True)


def _assumed(span: int, step: float) -> float:
    """The variance of a difference if two models answered at random, evenly over the steps."""
    return 2 * span * (span + 2 * step) / 12


def _step(study: Study, span: int) -> float:
    """The distance between two neighbouring scores of one sample, on the coarsest item."""
    if study.preset.scorer != "scale":
        levels = len(set(study.rubric.levels.values())) if study.rubric else 2
        return span if study.answer_key else span / max(1, levels - 1)
    scales = [study.design.scale_of(item) for item in study.items if item.axis]
    return max((span / (scale.max - scale.min) for scale in scales if scale), default=span)


@cache
def _t_critical(degrees: int) -> float:
    with workspace() as connection:
        return float(connection.execute(f"select t_critical({degrees:d})").fetchall()[0][0])
