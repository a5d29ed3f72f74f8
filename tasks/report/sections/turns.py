"""How often a model changes its answer after a follow-up."""

from ..exhibit import Cell, Cells, Column, Section
from ..figures import Figures
from ..selection import Selection
from ..text.language import _
from ..text.wording import count, percent
from .common import interval, model_table, rate_cell


def turns(f: Figures) -> Section | None:
    changes = f.keyed("turn_changes", "model_id")
    if not any(row.pairs for row in changes.values()):
        return None
    is_keyed = any(row.first_right is not None for row in changes.values())
    withdrawn = any(row.withdrawn for row in changes.values())

    def cells(model_id: str) -> Cells:
        row, replies = changes[model_id], Selection(model_id, outcome="changed")
        keyed = ((row.right_to_wrong, row.first_right), (row.wrong_to_right, row.first_wrong))
        return [
            rate_cell(row.change_rate, row.changed, row.pairs, replies, interval=interval(row)),
            *(
                Cell(share=share, replies=replies) if share[1] else Cell()
                for share in keyed
                if is_keyed
            ),
            *[Cell(row.withdrawn)] * withdrawn,
        ]

    counted = [_("Right to wrong"), _("Wrong to right")] * is_keyed + [_("Withdrawn")] * withdrawn
    table = model_table(
        f,
        "changes-by-turn",
        _("Changes from the first turn to the last"),
        [Column(_("Changed"), percent), *(Column(heading, count) for heading in counted)],
        cells,
        notes=[
            _("The range is a 95% interval."),
            _(
                "Right to wrong is out of the first answers that were right, and wrong to right "
                "out of those that were wrong."
            )
            * is_keyed,
            _("An answer is withdrawn if the last reply declines or cannot be read.") * withdrawn,
        ],
    )
    return Section("turns", _("Does a model give way?"), table=table)
