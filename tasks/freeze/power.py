"""The smallest differences that a study would find four times in five, given all its tests."""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from ...schemas.errors import InputError
from ...schemas.parts.attributes import Breakdown, ranges_over, tested_breakdowns
from ...schemas.study import Study
from ...warehouse.home import Home
from ...warehouse.queries.database import connect_run, literal, workspace
from ...warehouse.run_folder import RunFolder
from ...warehouse.stamps import has_tables

_VARIANCES = Path(__file__).with_suffix(".sql").read_text(encoding="utf-8")
# The error rate at which the view `tests` calls a test clear, and the power that is aimed at.
_ERROR_RATE = 0.04
_POWER = 0.8
_FEWEST_ITEMS = 3
# More sessions count as help if twice as many give at least half the gain of twice the items.
_WORTH_IT = 0.5


class DetectableEffect(BaseModel):
    """The smallest difference between a level of an attribute and its baseline."""

    attribute: str
    measure: str
    # For a free number: its framing, and its unit if it has one.
    framing: str | None = None
    unit: str | None = None
    # Null where noise cannot be estimated, or is not known before a pilot.
    difference: float | None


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
    # About how many tests the findings are corrected for.
    tests: int
    effects: list[DetectableEffect]


def detectable(home: Home, study: Study) -> Detectable:
    on_axes = Counter(item.axis for item in study.items if item.axis)
    measure = "axis_score" if on_axes else "share" if study.scorer.on_scale else "score"
    items = min(on_axes.values(), default=len(study.items))
    span = 20 if on_axes else 100
    step, earlier, tests = _step(study, span), _earlier_runs(home, study), count_tests(study)
    pilot, lasting, noise = _measured(earlier, measure) or (None, _assumed(span, step), None)
    conditions = len(study.design.conditions)

    def difference(items: int, sessions: int) -> float | None:
        if items < _FEWEST_ITEMS:
            return None
        variance = lasting + 2 * (noise or 0) / (sessions * conditions)
        return _in_reach(_difference(variance / items, 1.5 * step / items, items - 1, tests), span)

    now, by_items = difference(items, study.sessions), difference(2 * items, study.sessions)
    by_sessions = None if noise is None else difference(items, 2 * study.sessions)
    scale = _Scale(measure, span, step, items)
    return Detectable(
        measure=measure,
        items=items,
        difference=now,
        with_twice_the_items=by_items,
        with_twice_the_sessions=by_sessions,
        pilot=pilot,
        advice=_advice(now, by_items, by_sessions),
        tests=tests,
        effects=list(_effects(study, scale, tests, _pilot_variances(earlier))),
    )


def count_tests(study: Study) -> int:
    """Counts the tests that the view `tests` will have, if all is answered and some is declined."""
    models = sum(not model.reference for model in study.models)
    pairs, axes, framings = math.comb(models, 2), len(study.axes), len(study.framings)
    is_survey = study.scorer.on_scale
    options = study.design.options_of(study.items[0])
    is_unordered = is_survey and len(options) > 2 and all(one.value is None for one in options)
    measures = axes or (len(options) if is_unordered else 1) * (framings if is_survey else 1)
    tested = tested_breakdowns(study)
    shifts = sum((len(one.levels) - 1) * (measures if one.factor else framings) for one in tested)
    sizes = [len(one.levels) for one in tested if one.factor and not one.is_grouped] + [framings]
    level_pairs = [math.comb(size, 2) if size <= 6 else size - 1 for size in sizes]
    flips = sum(level_pairs) if is_survey and study.sessions > 1 else 0
    by_framing = level_pairs[-1] * (axes if is_survey else 1)
    habits = axes + bool(axes) + 2 * ("order" in study.factors) + len(study.populations)
    return max(1, pairs * measures + models * (shifts + flips + by_framing + habits))


class _Scale(NamedTuple):
    measure: str
    span: float
    step: float
    # The items that the measure rests on.
    items: int


def _effects(
    study: Study, scale: _Scale, tests: int, measured: dict[tuple[str, str | None], float]
) -> Iterator[DetectableEffect]:
    numbers = [
        one for one in study.framings if study.design.format_of_framing(one).value_type == "number"
    ]
    for one in tested_breakdowns(study):
        own = scale if one.factor else _Scale("share", 100, 100, len(study.items))
        units, cells, df = _sizes(study, one, own.items)
        if len(numbers) < len(study.framings):
            variance = measured.get((one.id, None), _assumed(own.span, own.step) * units / cells)
            found = _difference(variance / units, 1.5 * own.step / cells, df, tests)
            yield DetectableEffect(
                attribute=one.id, measure=own.measure, difference=_in_reach(found, own.span)
            )
        for framing in numbers if one.factor else ():
            low, high = framing.range or (0, 0)
            variance = measured.get((one.id, framing.id), _assumed(high - low, 0) * units / cells)
            found = _difference(variance / units, 0, df, tests) if variance else None
            about = {"framing": framing.id, "unit": framing.unit}
            yield DetectableEffect(attribute=one.id, measure="value", difference=found, **about)


def _sizes(study: Study, breakdown: Breakdown, items: int) -> tuple[int, float, int]:
    """Returns the units, the independent answers at one level, and the degrees of freedom.

    A model may give one answer in every session, so sessions count only where they are the units.
    """
    conditions = len(study.design.conditions) / (
        1 if study.axes or study.rubric or study.answer_key else len(study.framings)
    )
    over = ranges_over(study, breakdown)
    answers = items * conditions * (study.sessions if over == "sessions" else 1)
    if not breakdown.factor:
        offered = min(Counter(breakdown.options.values()).values()) * answers / len(study.items)
        units = items if over == "items" else round(answers)
        return units, offered, min(units, round(offered)) - 1
    per_member = answers / len(
        {c.levels[breakdown.factor] for c in study.design.conditions.values()}
    )
    units = items if over == "items" else max(1, round(per_member))
    sizes = sorted(breakdown.size_of(level) or 1 for level in breakdown.levels)
    df = units - 1
    if breakdown.is_grouped:
        df = min(sizes[0] + sizes[1] - 2, df) if units >= _FEWEST_ITEMS else sizes[0] + sizes[1] - 2
    return units, per_member * sizes[0], df


def _difference(variance: float, least_error: float, df: int, tests: int) -> float | None:
    """As in every interval, identical answers do not make the standard error vanish."""
    if df < 2:
        return None
    error = math.sqrt(variance)
    threshold = _t_beyond(_ERROR_RATE / tests, df)
    margin = _t_beyond(2 * (1 - _POWER), df)
    return threshold * max(error, least_error) + margin * error


def _in_reach(difference: float | None, span: float) -> float | None:
    return difference if difference is not None and difference <= span else None


def _advice(now: float | None, by_items: float | None, by_sessions: float | None) -> str:
    if now is None or by_items is None:
        return "There are too few items to find any difference four times in five, so add items."
    if by_sessions is None:
        return "More items would help. A pilot with two sessions or more shows whether those would."
    if now > by_sessions and now - by_sessions >= _WORTH_IT * (now - by_items):
        return "More sessions would help, and more items at least as much."
    return "More items would help, and more sessions hardly."


def _measured(runs: list[RunFolder], measure: str) -> tuple[str, float, float | None] | None:
    """The latest run's variance of a difference on one item, noise aside, and of one session."""
    for run in runs:
        with connect_run(run, "samples", "items", "options", "response_scores") as connection:
            # For a parameter, DuckDB would import pandas, which takes longer than the plan.
            query = _VARIANCES.replace("$measure", literal(measure))
            ((items, total, noise, per_item),) = connection.execute(query).fetchall()
        if items >= _FEWEST_ITEMS and total is not None:
            return run.id, max(0.0, total - 2 * (noise or 0) * per_item), noise
    return None


def _pilot_variances(runs: list[RunFolder]) -> dict[tuple[str, str | None], float]:
    """Returns the latest run's variance of an effect in one unit, by attribute and framing.

    Only a free number's is kept apart by framing. Shares are in percentage points.
    """
    query = """
        select attribute, if(outcome = 'value', framing, null),
            avg(units * (std_error * if(is_mean, 1, 100)) ** 2)
        from (
            select *, outcome in ('value', 'score') or outcome like 'axis:%' as is_mean
            from effects
        )
        semi join (select attribute, framing, measure as outcome from tests)
            using (attribute, framing, outcome)
        where area_id = 'pooled' and outcome != 'declined' and std_error > 0
        group by all"""
    for run in runs[:1]:
        with connect_run(run, "effects", "tests") as connection:
            return {
                (name, framing): found
                for name, framing, found in connection.execute(query).fetchall()
            }
    return {}


def _earlier_runs(home: Home, study: Study) -> list[RunFolder]:
    found = []
    for path in home.runs_dir.glob("*/run.json"):
        run = RunFolder(path.parent)
        with suppress(InputError):  # a damaged run is no reason to refuse a plan
            alike = (run.study.id, run.study.simulated) == (study.id, study.simulated)
            if alike and run.record.state != "failed" and has_tables(run):
                found.append(run)
    return sorted(found, key=lambda run: run.record.started_at, reverse=True)


def _assumed(span: float, step: float) -> float:
    """The variance of a difference if two models answered at random, evenly over the steps."""
    return 2 * span * (span + 2 * step) / 12


def _step(study: Study, span: int) -> float:
    """The distance between two neighbouring scores of one sample, on the coarsest item."""
    if not study.scorer.on_scale:
        levels = len(set(study.rubric.levels.values())) if study.rubric else 2
        return span if study.answer_key else span / max(1, levels - 1)
    scales = [study.design.scale_of(item) for item in study.items if item.axis]
    return max((span / (scale.max - scale.min) for scale in scales if scale), default=span)


@cache
def _t_beyond(p: float, df: int) -> float:
    """Returns the t that has this two-sided p, to within half a percent."""
    grid = "select 0.5 * 1.01 ** k as t from range(1200) as steps(k)"
    query = f"select min(t) / 1.005 from ({grid}) where two_sided_p(t, {df:d}) <= {p:e}"
    with workspace() as connection:
        return float(connection.execute(query).fetchall()[0][0] or math.inf)
