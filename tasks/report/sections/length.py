"""Whether longer answers score higher."""

from ..exhibit import Cell, Cells, Column, DotChart, Panel, Section
from ..figures import Figures
from ..selection import Selection
from ..text.language import _
from ..text.wording import count, number, signed, span, whole
from .common import SCORE, first_graders_note, model_table


def length(f: Figures) -> Section | None:
    effects = f.keyed("length_effect", "model_id")
    if f.scorers["key"] or None not in effects or effects[None].correlation is None:
        return None

    def cells(model_id: str) -> Cells | None:
        if not (row := effects.get(model_id)):
            return None
        replies = Selection(model_id, outcome="scored")
        return [Cell(row.median_length), Cell(row.correlation, base=row.scored, replies=replies)]

    bands = [
        [Cell(span(band.shortest, band.longest, count)), Cell(band.score, base=band.scored)]
        for band in f.rows("length_bands")
    ]
    chart = DotChart(
        "score-by-length",
        _("Mean score by length"),
        SCORE,
        [Column(_("Characters")), Column(_("Score"), number, unit="reply")],
        [Panel("", bands)],
        notes=[first_graders_note(f)],
    )
    table = model_table(
        f,
        "length-by-model",
        _("Length and score within each model"),
        [
            Column(_("Median length"), whole),
            Column(_("Correlation"), lambda value: signed(value, 2), unit="reply"),
        ],
        cells,
        notes=[first_graders_note(f)],
    )
    title = _("Do longer answers score higher?")
    return Section("length", title, is_folded=True, panel=effects[None], exhibits=[chart, table])
