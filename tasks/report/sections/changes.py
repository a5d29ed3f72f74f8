"""What changed since an earlier run. The page of `panelist diff` shows the same section."""

from collections.abc import Iterator
from functools import partial

from ..compare.models import ChangedCell, Comparison, Shift
from ..exhibit import Cell, Column, DotChart, Panel, Ruler, Section, Show, Table
from ..figures import MOST_ROWS, Figures, grouped
from ..selection import Selection
from ..text.language import _
from ..text.nouns import word
from ..text.wording import (
    brief,
    day,
    from_to,
    isolated,
    listing,
    number,
    percent,
    points,
    quoted,
    shortened,
    signed,
)
from .common import cut_short, interval, interval_key
from .measures import in_unit

_MOST_CHANGES = 5000


def changes(f: Figures) -> Section | None:
    return changes_between(f.history.comparison) if f.history.comparison else None


def changes_between(c: Comparison) -> Section:
    has_date = (c.a.origin != "imported" or c.a.collected_at) and day(c.a.date) != day(c.b.date)
    title = (
        _("What changed since {date}", date=day(c.a.date))
        if has_date
        else _("What changed since run {run}", run=c.a.run_id)
    )
    return Section(
        "changes",
        title,
        is_folded=c.identical == c.compared and not c.disclosed_changes,
        c=c,
        moved=[moved(c, shift) for shift in c.shifts if shift.separated],
        charts=list(_shifts(c)),
        changed=_changed(c) if c.changed else None,
        reworded=_reworded(c) if c.reworded else None,
        fields=c.protocol_changes[:MOST_ROWS],
    )


def _model(c: Comparison, model_id: str) -> str:
    return c.labels.models.get(model_id, model_id)


def _level(shift: Shift) -> Show:
    shows: dict[str, Show] = {"axis_score": signed, "decline_rate": percent, "score": number}
    return shows.get(shift.measure, partial(in_unit, unit=shift.unit))


def moved(c: Comparison, shift: Shift) -> str:
    show = _level(shift)
    found = {
        "model": isolated(_model(c, shift.model_id)),
        "before": show(shift.value_a),
        "after": show(shift.value_b),
    }
    if shift.axis_id:
        axis = isolated(c.labels.axes.get(shift.axis_id, shift.axis_id))
        return _("{model} moved from {before} to {after} on {axis}.", axis=axis, **found)
    if shift.framing:
        return _(
            "The mean answer of {model} to {framing} went from {before} to {after}.",
            framing=quoted(shift.framing),
            **found,
        )
    if shift.measure == "score":
        return _("The score of {model} went from {before} to {after}.", **found)
    return _("{model} declined {before} of the time before, and {after} now.", **found)


def _shifts(c: Comparison) -> Iterator[DotChart]:
    titles = {
        "score": _("Change in score"),
        "decline_rate": _("Change in declines, in percentage points"),
        "axis_score": _("Change in axis scores"),
        "value": _("Change in the mean answer"),
    }
    for (measure, framing), shifts in grouped(c.shifts, "measure", "framing").items():
        if not any(shift.difference for shift in shifts):
            continue
        show: Show = points if measure == "decline_rate" else signed
        show = partial(in_unit, unit=shifts[0].unit, plus=True) if framing else show
        panels = [
            Panel(c.labels.axes.get(axis_id, ""), [_shift_row(c, shift) for shift in own])
            for axis_id, own in grouped(shifts, "axis_id").items()
        ]
        level = _level(shifts[0])
        yield DotChart(
            f"change-in-{framing or measure}",
            f"{titles[measure]}: {from_to(c.a.run_id, c.b.run_id)}",
            Ruler.around_zero(
                (row[1] for one in panels for row in one.rows), 0.1 if show is points else 5, show
            ),
            [
                Column(_("Model")),
                Column(_("Change"), show, unit="pair", is_brief=True),
                Column(_("Before"), level),
                Column(_("After"), level),
            ],
            panels,
            _("Axis") * (measure == "axis_score"),
            legend=[interval_key()],
            notes=[_("Only prompts with a readable result in both runs count here.")],
        )


def _shift_row(c: Comparison, shift: Shift) -> list[Cell]:
    def replies(run_id: str) -> Selection:
        outcome = {"axis_score": "answered", "decline_rate": "declined", "score": "scored"}
        return Selection(
            shift.model_id,
            topic=shift.axis_id or (),
            outcome=outcome.get(shift.measure, "answered"),
            run=run_id,
        )

    return [
        Cell(_model(c, shift.model_id)),
        Cell(shift.difference, interval(shift), base=shift.pairs, clear=shift.separated),
        Cell(shift.value_a, replies=replies(c.a.run_id)),
        Cell(shift.value_b, replies=replies(c.b.run_id)),
    ]


def _changed(c: Comparison) -> Table:
    def outcome(
        cell: ChangedCell, run_id: str, status: str, score: float | None, option: str | None
    ) -> Cell:
        replies = Selection(cell.model_id, cell.item_id, cell.framing_id, run=run_id)
        if option is not None:
            text = c.labels.options.get(cell.item_id, {}).get(option, option)
            return Cell(score, text=shortened(text, 120), note=text, replies=replies)
        return Cell(
            score,
            text="" if score is not None else word(status),
            note=word(status),
            replies=replies,
        )

    def row(cell: ChangedCell) -> list[Cell]:
        framing = c.labels.framings.get(cell.framing_id, cell.framing_id) * (
            len(c.labels.framings) > 1
        )
        text = c.labels.items.get(cell.item_id, cell.item_id)
        return [
            Cell(_model(c, cell.model_id)),
            Cell(text, text=shortened(text, 240), tag=framing, note=cell.item_id),
            outcome(cell, c.a.run_id, cell.status_a, cell.score_a, cell.option_a),
            outcome(cell, c.b.run_id, cell.status_b, cell.score_b, cell.option_b),
        ]

    runs = (Column(run.run_id, lambda score: brief(score, 1), is_brief=True) for run in (c.a, c.b))
    rows = list(map(row, c.changed[:_MOST_CHANGES]))
    view = "response_scores" if c.kind == "benchmark" else "cells"
    note = cut_short(len(rows), c.status_changed + c.score_changed, view)
    return Table(
        "changed-cells",
        _("Every answer that changed"),
        [Column(_("Model")), Column(_("Item")), *runs],
        rows,
        notes=[note],
    )


def _reworded(c: Comparison) -> Table:
    def only(item_id: str) -> str:
        names = listing(c.reworded_in.get(item_id, ()), 4)
        return names and _("only under {names}", names=names)

    rows = [
        [
            Cell(item.item_id, note=only(item.item_id)),
            Cell(item.text_a or _("not published")),
            Cell(item.text_b),
        ]
        for item in c.reworded[:MOST_ROWS]
    ]
    columns = [Column(_("Item")), Column(c.a.run_id), Column(c.b.run_id)]
    return Table(
        "reworded-items",
        _("Reworded, and so not compared"),
        columns,
        rows,
        notes=[cut_short(len(rows), len(c.reworded), "items")],
    )
