"""How often the models declined to answer, by model, by topic and by way of asking."""

from collections.abc import Callable
from dataclasses import replace

from ....schemas.parts.instrument import POOLED
from ..exhibit import Cell, Cells, Column, Section, Table
from ..figures import Figures, Row, grouped
from ..selection import Selection
from ..text.language import _
from ..text.wording import percent
from .common import (
    MOST_COLUMNS,
    cut_short,
    factor_name,
    level_name,
    model_cell,
    model_table,
    own_columns,
    rate_cell,
)


def declines(f: Figures) -> Section | None:
    if not any(row.declined for row in f.pooled("model_summary")):
        return None
    factors = grouped(f.levels.values(), "factor").items() if f.shape.crossed else ()
    return Section(
        "declines",
        _("Who declines to answer"),
        by_model=_by_model(f),
        by_topic=_by_topic(f) if len(f.axes) > 1 and f.panel else None,
        details=[
            *filter(None, [_focus(f)]),
            *(_by_level(f, *one) for one in factors if len(one[1]) > 1),
        ],
    )


def _columns(f: Figures, first: str) -> list[Column]:
    framings = [Column(framing.label, percent, is_brief=True) for framing in own_columns(f)]
    unread = [Column(_("Could not be read"), percent, is_brief=True)] * _has_unusable(f)
    return [
        Column(first),
        Column(_("Overall") if framings else _("Declined"), percent),
        *framings,
        *unread,
    ]


def _has_unusable(f: Figures) -> bool:
    return any(row.unusable for row in f.pooled("model_summary"))


def _rates(f: Figures, row_for: Callable[[str], Row], replies: Selection) -> Cells:
    def rate(row: Row, *framing: str) -> Cell:
        declined = replace(replies, framing=framing, outcome="declined")
        return rate_cell(row.decline_rate, row.declined, row.cells, declined)

    pooled, ids = row_for(POOLED), [framing.framing_id for framing in own_columns(f)]
    unusable = Cell(
        share=(pooled.unusable, pooled.cells), replies=replace(replies, outcome="unusable")
    )
    return [rate(pooled), *(rate(row_for(id_), id_) for id_ in ids), *[unusable] * _has_unusable(f)]


def _notes(f: Figures) -> list[str]:
    unread = _(
        "A reply that could not be read does not count as declining, though it may hide a refusal."
    )
    has_unread = f.samples.malformed + f.samples.empty + f.samples.transport > 0
    return [
        unread * has_unread,
        cut_short(MOST_COLUMNS, len(f.framings), "model_summary") * bool(own_columns(f)),
    ]


def _by_model(f: Figures) -> Table:
    summary = f.by_framing("model_summary", "model_id", "framing_id")
    panel = f.by_framing("panel_summary", "framing_id")

    def row(model: Row) -> Cells:
        id_ = model.model_id
        return [
            model_cell(f, id_),
            *_rates(f, lambda framing: summary[id_, framing], Selection(id_)),
        ]

    models = sorted(
        f.models.values(),
        key=lambda m: (m.reference, -(summary[m.model_id, POOLED].decline_rate or 0)),
    )
    name = _("All but the references") if f.references else _("All models")
    totals = (
        [[Cell(name), *_rates(f, panel.__getitem__, Selection(panel_only=True))]]
        if f.panel[1:]
        else []
    )
    columns = _columns(f, _("Model"))
    return Table(
        "declines-by-model",
        _("Declines by model"),
        columns,
        list(map(row, models)),
        totals,
        notes=_notes(f),
    )


def _by_topic(f: Figures) -> Table:
    summary = f.by_framing("axis_summary", "axis_id", "framing_id")

    def row(id_: str) -> Cells:
        replies = Selection(topic=id_, panel_only=True)
        return [Cell(f.axes[id_].label), *_rates(f, lambda framing: summary[id_, framing], replies)]

    ids = sorted(f.axes, key=lambda id_: -(summary[id_, POOLED].decline_rate or 0))
    return Table(
        "declines-by-topic",
        _("Declines by topic"),
        _columns(f, _("Axis")),
        list(map(row, ids)),
        notes=_notes(f),
    )


def _focus(f: Figures) -> Table | None:
    rows = f.by_framing("focus_declines", "model_id", "framing_id")
    focus = next((axis for axis in f.axes.values() if axis.focus), None)
    if not focus or len(f.axes) < 2:
        return None
    framings = {one.framing_id: one.label for one in own_columns(f)} or {POOLED: ""}

    def cells(model_id: str, framing: str) -> Cells:
        row = rows[model_id, framing]
        replies = Selection(
            model_id, framing=() if framing == POOLED else framing, outcome="declined"
        )
        return [
            rate_cell(
                row.focus_rate,
                row.focus_declined,
                row.focus_cells,
                replace(replies, topic=focus.axis_id),
            ),
            rate_cell(
                row.other_rate,
                row.other_declined,
                row.other_cells,
                replace(replies, other_than_topic=focus.axis_id),
            ),
        ]

    return model_table(
        f,
        "declines-on-focus",
        _("Declines on {axis} and on the other topics", axis=focus.label),
        [
            Column(name, percent, label)
            for label in framings.values()
            for name in (focus.label, _("Other topics"))
        ],
        lambda id_: [cell for framing in framings for cell in cells(id_, framing)],
    )


def _by_level(f: Figures, factor: str, levels: list[Row]) -> Table:
    summary = f.keyed("level_summary", "model_id", "factor", "level")
    shown = [row.level for row in levels[:MOST_COLUMNS]]

    def cell(row: Row) -> Cell:
        replies = Selection(row.model_id, factor=factor, level=row.level, outcome="declined")
        return rate_cell(row.decline_rate, row.declined, row.cells, replies)

    return model_table(
        f,
        f"declined-by-{factor}",
        _("Declines by {factor}", factor=factor_name(factor)),
        [Column(level_name(f, factor, level), percent) for level in shown],
        lambda id_: [cell(summary[id_, factor, level]) for level in shown],
        notes=[cut_short(len(shown), len(levels), "level_summary")],
    )
