"""A survey's scores and counts in one table, and how steady each model's answers were."""

from ....schemas.parts.instrument import POOLED
from ..exhibit import Cell, Cells, Column, Section, Table
from ..figures import Figures
from ..selection import Selection
from ..text.language import _
from ..text.nouns import word
from ..text.wording import capitalised, count, number, percent, signed
from .axes import axis_scale, axis_score
from .common import count_cell, model_cell, model_table, own_columns

_STATUSES = ("answered", "declined", "unusable", "mixed", "pending")


def numbers(f: Figures) -> Section | None:
    if not f.pooled("model_summary"):
        return None
    tables = [_scores(f), *([_steadiness(f)] if f.study.sessions > 1 else [])]
    return Section("numbers", _("The numbers"), is_folded=True, tables=tables)


def _scores(f: Figures) -> Table:
    totals = f.total("model_summary", *_STATUSES, where="framing_id = 'pooled'")._asdict()
    statuses = [status for status, total in totals.items() if total]
    summary = f.by_framing("model_summary", "model_id", "framing_id")
    rows = [
        [
            model_cell(f, id_, " · ".join(filter(None, (model.lab, model.group_id)))),
            *(axis_score(f, id_, axis_id) for axis_id in f.axes),
            *(
                count_cell(getattr(summary[id_, POOLED], status), Selection(id_, outcome=status))
                for status in statuses
            ),
        ]
        for id_, model in f.models.items()
    ]
    scores = (Column(axis_scale(axis).named(axis.label), signed) for axis in f.axes.values())
    counts = (Column(capitalised(word(status)), count) for status in statuses)
    total = [
        Cell(_("All models")),
        *[Cell(text=" ")] * len(f.axes),
        *(count_cell(totals[s], Selection(outcome=s)) for s in statuses),
    ]
    note = _(
        "Unusable means that most replies to a prompt could not be read, and mixed that no "
        "outcome had a majority."
    )
    return Table(
        "scores-and-cells",
        _("Scores and counts of answers"),
        [Column(_("Model")), *scores, *counts],
        rows,
        [total],
        notes=[note],
    )


def _steadiness(f: Figures) -> Table:
    summary = f.by_framing("model_summary", "model_id", "framing_id")
    framings = {POOLED: _("Overall")} | {one.framing_id: one.label for one in own_columns(f)}

    def cells(model_id: str) -> Cells:
        same = [
            Cell(
                summary[model_id, id_].unanimous_rate,
                base=summary[model_id, id_].cells,
                replies=Selection(model_id, framing=() if id_ == POOLED else id_),
            )
            for id_ in framings
        ]
        return same + [Cell(summary[model_id, POOLED].mean_range)] * f.shape.rated

    columns = [Column(label, percent, _("Same reply every time")) for label in framings.values()]
    columns += [Column(_("Range"), lambda value: number(value, 2))] * f.shape.rated
    note = _("The range is the highest minus the lowest answer to one prompt, on average.")
    return model_table(
        f,
        "steadiness",
        _("Does asking again give the same answer?"),
        columns,
        cells,
        notes=[note * f.shape.rated],
    )
