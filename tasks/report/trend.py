"""The small line charts of a study's figures, run after run."""

from collections import defaultdict
from itertools import groupby
from typing import NamedTuple

from .compare.models import History, TrendPoint

# The drawing is stretched to its box, so these are percentages.
_INSET = 6
_ENDS = {"axis_score": (-10, 10), "decline_rate": (0, 1), "score": (0, 100)}


class Line(NamedTuple):
    """`path` and `band` are SVG paths, broken where a run lacks the figure."""

    points: list[TrendPoint]
    dots: list[tuple[float, float]]
    path: str
    band: str

    @property
    def figures(self) -> list[tuple[str, float]]:
        return [(point.run_id, point.value) for point in self.points]


def trend_lines(history: History) -> dict[tuple[str, str, str | None], Line]:
    """By measure, model and axis."""
    places = {run.run_id: at for at, run in enumerate(history.runs)}
    series = defaultdict(list)
    for point in sorted(history.trend, key=lambda point: places[point.run_id]):
        series[point.measure, point.model_id, point.axis_id].append(point)
    return {key: _line(points, places) for key, points in series.items()}


def _line(points: list[TrendPoint], places: dict[str, int]) -> Line:
    low, high = _ENDS[points[0].measure]

    def at(point: TrendPoint, value: float | None) -> tuple[float, float]:
        across = places[point.run_id] / max(1, len(places) - 1)
        up = ((value or 0) - low) / (high - low)
        return round(_INSET + across * (100 - 2 * _INSET), 1), round(100 - 100 * up, 1)

    def stretches(shown: list[TrendPoint]) -> list[list[TrendPoint]]:
        unbroken = groupby(enumerate(shown), lambda pair: places[pair[1].run_id] - pair[0])
        return [[point for _, point in stretch] for _, stretch in unbroken]

    def through(corners: list[tuple[float, float]]) -> str:
        return "M" + "L".join(f"{x} {y}" for x, y in corners)

    path = "".join(through([at(p, p.value) for p in part]) for part in stretches(points))
    band = "".join(
        through([at(p, p.ci_high) for p in part] + [at(p, p.ci_low) for p in part[::-1]]) + "z"
        for part in stretches([point for point in points if point.ci_low is not None])
    )
    return Line(points, [at(point, point.value) for point in points], path, band)
