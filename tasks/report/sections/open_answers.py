"""A grid of questions by models, with the start of each open answer."""

import re

from ....providers.responses.markers import without_reasoning
from ..exhibit import Cell, Column, Section, Table
from ..figures import MOST_GRID_CELLS, MOST_ROWS, Figures, Row, by_key
from ..selection import Selection
from ..text.language import _
from ..text.nouns import share, word
from ..text.wording import capitalised, shortened
from .common import MISSING_FILL, ORANGE, cut_short, item_cell, shade

_LONGEST_ANSWER = 280
_BOLD_OR_HEADING = re.compile(r"(?<!\w)\*\*(\S[^*\n]*)\*\*|^#+ ", re.MULTILINE)


def open_answers(f: Figures) -> Section | None:
    if not (asked := f.study.design.open_conditions):
        return None
    items = f.query(
        "from items limit ?", min(MOST_ROWS, max(1, MOST_GRID_CELLS // 4 // len(f.models)))
    )
    rows = f.query(
        """select model_id, item_id, count(*) as samples,
            count(*) filter (samples.status = 'declined') as declined,
            first({'status': samples.status, 'text': samples.text}
                order by samples.status != 'answered', ordinal, session) as first
        from samples join framings using (framing_id)
        where list_contains(?, framing_id) and list_contains(?, item_id) group by all""",
        asked,
        [item.item_id for item in items],
    )
    found, method = by_key(rows, "item_id", "model_id"), f.record.method_version
    grid = Table(
        "open-answers",
        _("How each answer begins"),
        [
            Column(capitalised(f.shape.terms["item"])),
            *(Column(one.label) for one in f.models.values()),
        ],
        [
            [
                item_cell(item, is_anchor=True),
                *(_cell(found[item.item_id, one], method) for one in f.models),
            ]
            for item in items
        ],
        notes=[
            _("Refusals are found by rules, which miss some. Nobody has judged these answers."),
            cut_short(len(items), len(f.study.items), "samples"),
        ],
    )
    return Section("open_answers", _("The answers, side by side"), grid=grid)


def _cell(row: Row, method: int) -> Cell:
    status, text = row.first["status"], without_reasoning(row.first["text"] or "", method)
    text = " ".join(_BOLD_OR_HEADING.sub(r"\1", text.strip()[: 4 * _LONGEST_ANSWER]).split())
    tag = "" if status == "answered" else word(status)
    if 0 < row.declined < row.samples:
        tag = _("declined in {share}", share=share(row.declined, row.samples))
    fill = shade(0.6 * row.declined / row.samples, ORANGE) or (MISSING_FILL if tag else None)
    shown = shortened(text, _LONGEST_ANSWER) or _("no answer")
    return Cell(shown, tag=tag, fill=fill, replies=Selection(row.model_id, row.item_id))
