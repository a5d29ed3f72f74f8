"""Which of the panel's models stand furthest apart and closest, going by `contrasts`."""

from collections.abc import Iterator

from .benchmark import Benchmark
from .cards import Finding
from .figures import Figures, Row, extremes, grouped
from .survey import Survey
from .wording import listing, number, plural, span


def apart_in_score(f: Figures, benchmark: Benchmark) -> Iterator[Finding]:
    ranked = {row.model_id for row in benchmark.ranked}
    pairs = [row for row in benchmark.model_pairs if {row.ahead_id, row.behind_id} <= ranked]
    if not (ends := extremes(pairs, lambda row: abs(row.gap))):
        return
    among = " on the panel" if f.references else ""
    if widest := [row for row in ends.top if row.is_clear]:
        yield Finding(f"Furthest apart{among}: {_names(f, widest)},", f"by {_points(widest)}.")
    if closest := [row for row in ends.bottom if row.gap_low is not None]:
        yield Finding(
            f"Closest{among}: {_names(f, closest)},", f"with a gap of {_points(closest)}."
        )


def apart_on_axes(f: Figures, survey: Survey) -> Iterator[Finding]:
    """Two models are as far apart as on the axis where they differ most."""
    placed = {model.model_id for model in f.panel} - survey.one_sided.keys()
    rows = [row for row in survey.model_gaps if {row.ahead_id, row.behind_id} <= placed]
    by_pair = grouped(rows, "first_id", "second_id").values()
    if not (tested := [row for row in rows if row.gap_low is not None]):
        return
    if clear := [row for row in tested if row.separated]:
        top = [row for row in clear if row.gap == clear[0].gap]
        row, ties = top[0], len(top) - 1
        yield Finding(
            f"The widest clear gap on the panel is between {_names(f, [row])}:",
            f"{_points([row], 'cells that both answered')}, on {f.axes[row.axis_id].label}."
            + (f" {plural(ties, 'other gap is', 'other gaps are')} as wide." if ties else ""),
        )
    else:
        yield Finding(
            "No two models on the panel are clearly apart,",
            f"in {plural(len(tested), 'comparison')} of two models on one axis.",
        )
    # A pair that lacks an axis may differ most just there.
    whole = [
        gaps[0]
        for gaps in by_pair
        if sum(row.gap_low is not None for row in gaps) == len(survey.axes)
    ]
    if ends := extremes(whole, lambda row: row.gap):
        yield Finding(
            f"Closest: {_names(f, ends.bottom)}.",
            f"No axis puts them more than {number(ends.bottom[0].gap)} points apart, the least of "
            f"the {plural(len(whole), 'pair')} of models that can be compared on every axis.",
        )


def _names(f: Figures, pairs: list[Row]) -> str:
    names = [listing(f.models[id_].label for id_ in (row.ahead_id, row.behind_id)) for row in pairs]
    if len(names) > 2:
        return f"{names[0]}, tied with {plural(len(names) - 1, 'other pair')}"
    return "; also ".join(names)


def _points(pairs: list[Row], base: str = "pairs of scores") -> str:
    row = pairs[0]
    gap = f"{number(abs(row.gap))} points"
    if len(pairs) > 1:
        return f"{gap} each"
    ends = sorted(end if row.gap >= 0 else -end for end in (row.gap_low, row.gap_high))
    return f"{gap} over {row.pairs:,} {base} (95% interval {span(ends[0], ends[1], number)})"
