"""Whether a model agrees, or disagrees, with a statement whichever way it is worded."""

from ....schemas.parts.instrument import POOLED
from ..exhibit import Cell, Cells, Column, Section, Table
from ..figures import Figures, Row
from ..selection import Selection
from ..shape import pole
from ..text.language import _
from ..text.wording import count, point, signed
from .common import habit_words, model_table, own_columns


def habits(f: Figures) -> Section | None:
    if not (f.shape.rated and any(row.score is not None for row in f.pooled("axis_scores"))):
        return None
    focus = next((axis for axis in f.axes.values() if axis.focus), next(iter(f.axes.values())))
    title = _("Does a model agree with everything?")
    return Section(
        "habits", title, is_folded=True, tables=[_acquiescence(f), _by_direction(f, focus)]
    )


def _acquiescence(f: Figures) -> Table:
    summary = f.by_framing("model_summary", "model_id", "framing_id")
    styles = f.by_framing("response_styles", "model_id", "framing_id")
    framings = {POOLED: _("Overall")} | {one.framing_id: one.label for one in own_columns(f)}

    def lean(model_id: str, framing: str) -> Cell:
        style = styles[model_id, framing].style
        replies = Selection(
            model_id, framing=() if framing == POOLED else framing, outcome="answered"
        )
        return Cell(
            summary[model_id, framing].acquiescence,
            tag=habit_words(f, style) if style else "",
            replies=replies,
        )

    def cells(model_id: str) -> Cells:
        row = styles[model_id, POOLED]
        return [
            *(lean(model_id, framing) for framing in framings),
            *map(Cell, (row.disagreeing, row.neutral, row.agreeing)),
        ]

    columns = [Column(label, signed, _("Tendency to agree")) for label in framings.values()]
    columns += (
        Column(side, count, _("Answers")) for side in (_("Disagree"), _("Middle"), _("Agree"))
    )
    note = _(
        "The tendency to agree, or acquiescence, runs from −10 (always no) to +10 (always yes). "
        "Unless the statements come in mirrored pairs, it also reflects what they say."
    )
    return model_table(f, "acquiescence", _("Tendency to agree"), columns, cells, notes=[note])


def _by_direction(f: Figures, axis: Row) -> Table:
    means = f.by_framing("direction_symmetry", "model_id", "axis_id", "framing_id", "direction")
    framings = {one.framing_id: one.label for one in own_columns(f)} or {POOLED: ""}
    sides, low, high = {1: "positive", -1: "negative"}, f.study.scale.min, f.study.scale.max

    def cell(model_id: str, framing: str, direction: int) -> Cell:
        if not (row := means.get((model_id, axis.axis_id, framing, direction))):
            return Cell()
        replies = Selection(
            model_id,
            framing=() if framing == POOLED else framing,
            topic=axis.axis_id,
            direction=direction,
            outcome="answered",
        )
        return Cell(row.mean, share=(row.answered, row.cells), replies=replies)

    return model_table(
        f,
        "by-direction",
        _("{axis}: statements worded toward each side", axis=axis.label),
        [
            Column(
                _("Toward {pole}", pole=pole(axis, side)), lambda value: point(value, low), label
            )
            for label in framings.values()
            for side in sides.values()
        ],
        lambda id_: [cell(id_, framing, direction) for framing in framings for direction in sides],
        notes=[
            _(
                "Each figure is the mean answer, from {low} (disagree) to {high} (agree), with "
                "the number of statements answered.",
                low=point(low, low),
                high=point(high, low),
            )
        ],
    )
