"""Draws each model's line through the runs' tallies, and finds where it moved beyond noise.

docs/trackers.md gives the method.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit

from .tally import Tally

Floats = NDArray[np.float64]
Cause = Literal["items", "setup", "settings", "method", "disclosed", "reused"]

_ERROR_RATE = 0.05
# The error rate is spread over this many runs, with most of it on the first ones.
_HORIZON = 52
_SPREAD = sum(1 / number for number in range(1, _HORIZON + 1))
_FEWEST_ITEMS = 3


class Point(NamedTuple):
    # The run's place in the series.
    at: int
    estimate: float
    ci_low: float | None
    ci_high: float | None
    items: int


class Move(NamedTuple):
    """A difference between one run and the mean of the steady runs before it."""

    model_id: str
    measure: str
    at: int
    # The last run before it.
    since: int
    before: float
    after: float
    items: int
    # Whether the provider began to disclose another name with this run.
    is_renamed: bool


class Line(NamedTuple):
    model_id: str
    measure: str
    # No comparison crosses from one stretch to the next.
    stretches: list[list[Point]]
    moves: list[Move]
    tests: int


class Event(NamedTuple):
    model_id: str
    at: int
    cause: Cause


def lines_of(runs: Sequence[Tally]) -> list[Line]:
    """Takes the runs in the order in which their replies were collected."""
    series = []
    for model_id in dict.fromkeys(one for run in runs for one in run.models):
        stretches = list(_stretches(runs, model_id))
        asked = (run.models[model_id] for run in runs if model_id in run.models)
        for measure in dict.fromkeys(name for model in asked for name in model.means):
            values = [_values(runs, model_id, measure, *stretch) for stretch in stretches]
            if any(values):
                series.append((model_id, measure, [one for one in values if one]))
    # A line that never leaves zero, as declines often do, cannot raise an alarm.
    tested = sum(
        any(np.nan_to_num(row).any() for one in values for row in one.values())
        for *_, values in series
    )
    return [_line(runs, *one, max(1, tested)) for one in series]


def events_of(runs: Sequence[Tally], model_id: str) -> Iterator[Event]:
    """Yields what changed for a model, other than its answers."""
    own = [at for at, run in enumerate(runs) if model_id in run.models]
    yield from (Event(model_id, at, "reused") for at in own if runs[at].models[model_id].reused)
    for earlier, at in pairwise(own):
        causes = _breaks(runs[earlier], runs[at], model_id)
        if set(runs[earlier].items) != set(runs[at].items):
            causes.append("items")
        if _is_renamed(runs[: at + 1], model_id):
            causes.append("disclosed")
        yield from (Event(model_id, at, cause) for cause in causes)


def _breaks(earlier: Tally, later: Tally, model_id: str) -> list[Cause]:
    differs: dict[Cause, bool] = {
        "setup": (earlier.setup, earlier.is_simulated) != (later.setup, later.is_simulated),
        "settings": earlier.models[model_id].setup != later.models[model_id].setup,
        "method": earlier.method_version != later.method_version,
    }
    return [cause for cause, is_so in differs.items() if is_so]


def _is_renamed(runs: Sequence[Tally], model_id: str) -> bool:
    """Says whether the last run discloses another name than the last before it that had one."""
    *earlier, now = (run.models[model_id].disclosed for run in runs if model_id in run.models)
    return bool(now) and next(filter(None, reversed(earlier)), now) != now


def _stretches(runs: Sequence[Tally], model_id: str) -> Iterator[tuple[list[int], list[str]]]:
    """Yields runs that can be compared, with the items that they share: at least half of each's."""
    places: list[int] = []
    shared: list[str] = []
    for at, run in enumerate(runs):
        if model_id not in run.models:
            continue
        asked = set(run.items)
        kept = [item for item in shared if item in asked]
        fewest = min(len(asked), len(runs[places[0]].items)) / 2 if places else 0
        if places and (_breaks(runs[places[-1]], run, model_id) or len(kept) < fewest):
            yield places, shared
            places = []
        places, shared = [*places, at], kept if places else run.items
    yield places, shared


def _values(
    runs: Sequence[Tally], model_id: str, measure: str, places: list[int], shared: list[str]
) -> dict[int, Floats]:
    """Returns each run's means on the shared items. A run that reused any of them has none."""
    found = {}
    for at in places:
        model, order = runs[at].models[model_id], {item: n for n, item in enumerate(runs[at].items)}
        wanted = [order[item] for item in shared]
        if measure in model.means and set(model.reused).isdisjoint(wanted):
            values = np.array(model.means[measure], dtype=float)[wanted]
            if not np.isnan(values).all():
                found[at] = values
    return found


def _line(
    runs: Sequence[Tally],
    model_id: str,
    measure: str,
    stretches: list[dict[int, Floats]],
    lines: int,
) -> Line:
    step = max(run.measures[measure].step for run in runs if measure in run.measures)
    moves, tests = [], 0
    for stretch in stretches:
        steady: list[int] = []
        for at, values in stretch.items():
            earlier = np.array([stretch[one] for one in steady]).reshape(len(steady), len(values))
            both = ~np.isnan(values) & ~np.isnan(earlier).all(axis=0)
            since = range(steady[-1] + 1, at + 1) if steady else ()
            is_renamed = any(
                _is_renamed(runs[: one + 1], model_id)
                for one in since
                if model_id in runs[one].models
            )
            if both.sum() >= _FEWEST_ITEMS:
                tests += 1
                before, after = np.nanmean(earlier[:, both], axis=0), values[both]
                if _p_value(after, earlier[:, both], step) * lines < _ERROR_RATE / _SPREAD / min(
                    tests, _HORIZON
                ):
                    means = _mean(before), _mean(after)
                    moves.append(
                        Move(model_id, measure, at, steady[-1], *means, len(after), is_renamed)
                    )
                    steady = []
            steady = [at] if is_renamed else [*steady, at]
    ends = _range_of(runs, measure)
    points = [[_point(at, values, step, ends) for at, values in one.items()] for one in stretches]
    return Line(model_id, measure, points, moves, tests)


def _range_of(runs: Sequence[Tally], name: str) -> tuple[float, float]:
    measure = next(run.measures[name] for run in runs if name in run.measures)
    ranges = {"score": (0, 100), "axis": (-10, 10), "number": (-math.inf, math.inf)}
    low, high = ranges.get(measure.kind, (0, 1))
    return (low - high, high - low) if measure.attribute else (low, high)


def _point(at: int, values: Floats, step: float, ends: tuple[float, float]) -> Point:
    known = values[~np.isnan(values)]
    # As on the leaderboard, a mean that claims with negative points take below 0 is 0.
    mean = _mean(known)
    estimate = float(max(ends[0], mean))
    if len(known) < _FEWEST_ITEMS:
        return Point(at, estimate, None, None, len(known))
    margin = float(stdtrit(len(known) - 1, 0.975)) * _error(known, step)
    low, high = (
        round(min(ends[1], max(ends[0], end)), 6) for end in (mean - margin, mean + margin)
    )
    return Point(at, estimate, low, high, len(known))


def _p_value(values: Floats, earlier: Floats, step: float) -> float:
    """A paired t test. A free number has no steps, so a shift on every item counts as one."""
    usual, counts = np.nanmean(earlier, axis=0), (~np.isnan(earlier)).sum(axis=0)
    if not (mean := abs(_mean(values - usual))):
        return 1
    # A lucky run has little spread of its own, so the earlier runs' noise is a lower bound.
    noise = np.nansum((earlier - usual) ** 2) / max(1, (counts - 1).sum()) * (1 + 1 / counts).mean()
    error = max(_error(values - usual, step or mean), math.sqrt(noise / len(values)))
    return float(2 * stdtr(len(values) - 1, -mean / error))


def _error(values: Floats, step: float) -> float:
    """As in every interval, identical answers do not make the standard error vanish."""
    return max(float(values.std(ddof=1)) / math.sqrt(len(values)), 1.5 * step / len(values))


def _mean(values: Floats) -> float:
    return round(math.fsum(values) / len(values), 6) + 0.0
