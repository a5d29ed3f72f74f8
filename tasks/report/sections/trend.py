"""Each model's figures over the study's runs."""

from ..compare.models import TrendChange, TrendPoint
from ..exhibit import Cell, Column, Line, LineChart, LinePoint, Marker, Section
from ..figures import Figures, by_key, grouped
from ..selection import Selection
from ..text.language import _, ngettext
from ..text.nouns import plural
from ..text.wording import listing, number, percent, signed
from .axes import axis_scale
from .common import SCORE, SHARE, interval


def trend(f: Figures) -> Section | None:
    measured = grouped(f.history.trend, "measure", "axis_id")
    keys = [
        ("score", None),
        *(("axis_score", axis_id) for axis_id in f.axes),
        ("decline_rate", None),
    ]
    charts = [
        _chart(f, points)
        for key in keys
        if (points := measured.get(key))
        and (key[0] != "decline_rate" or any(p.value for p in points))
    ]
    charts = [chart for chart in charts if chart.lines]
    title = ngettext("Over {count} run", "Over {count} runs", len(f.history.runs))
    return Section("trend", title, charts=charts) if charts else None


def _chart(f: Figures, points: list[TrendPoint]) -> LineChart:
    history, axis, found = (
        f.history,
        f.axes.get(points[0].axis_id or ""),
        by_key(points, "model_id", "run_id"),
    )
    dates = {run.run_id: run.date for run in history.runs}
    if axis:
        name, scale, column = (
            f"over-time-{axis.axis_id}",
            axis_scale(axis),
            Column(axis.label, signed),
        )
    elif points[0].measure == "score":
        name, scale, column = "over-time", SCORE, Column(_("Score"), number, unit="reply")
    else:
        name, scale, column = "over-time-declines", SHARE, Column(_("Declined"), percent)

    def cell(point: TrendPoint | None) -> Cell:
        if not point:
            return Cell()
        return Cell(
            point.value,
            interval(point),
            base=point.count,
            replies=Selection(point.model_id, run=point.run_id),
        )

    lines = [
        Line(
            label if id_ in f.models else _("{model} (no longer asked)", model=label),
            [
                LinePoint(date, run_id, cell(found.get((id_, run_id))))
                for run_id, date in dates.items()
            ],
            [
                Marker(dates[one.run_id], _words(one))
                for one in history.changes
                if one.model_id in (None, id_)
            ],
        )
        for id_, label in history.models.items()
        if not (axis and id_ in f.habits) and any((id_, run_id) in found for run_id in dates)
    ]
    habitual = f.names((f.models[id_] for id_ in f.habits if axis), 6)
    return LineChart(
        name,
        _("{measure} over time", measure=column.heading),
        scale,
        (Column(_("Model")), Column(_("Run")), column),
        lines,
        notes=[
            scale.named(column.heading) + "." if scale.left or scale.right else "",
            _(
                "Every point rests only on what all these runs asked: {given}.",
                given=plural(history.shared_items, f.noun),
            ),
            _("The bar through a point is its 95% interval.")
            * any(point.ci_low is not None for point in points),
            _("A model has no point for a run that reused its replies.")
            * any(run.reuse for run in history.runs),
            habitual and _("Left out for a habit of reply: {models}.", models=habitual),
        ],
    )


def _words(change: TrendChange) -> str:
    if change.what == "disclosed_model":
        return _("The provider now calls the model {names}.", names=listing(change.names, 3))
    return (
        _("The protocol changed.")
        if change.what == "protocol"
        else _("The rules for reading replies changed.")
    )
