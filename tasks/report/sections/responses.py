"""A grid of each model's score on each question."""

from ..exhibit import Cell, Column, Section, Table
from ..figures import MOST_GRID_CELLS, MOST_ROWS, Figures, Row, by_key
from ..selection import Selection
from ..text.language import _
from ..text.nouns import tally, word
from ..text.wording import whole
from .common import MISSING_FILL, TEAL, cut_short, first_graders_note, item_cell, shade

_UNSCORED = ("unread", "pending", "missing")


def responses(f: Figures) -> Section | None:
    items = f.query("from items limit ?", min(MOST_ROWS, max(1, MOST_GRID_CELLS // len(f.models))))
    ids = [item.item_id for item in items]
    found = f.query("from question_scores where list_contains(?, item_id)", ids)
    if not (scores := by_key(found, "model_id", "item_id")):
        return None
    means = f.keyed("question_summary", "item_id")

    def mean(item_id: str) -> Cell:
        replies = Selection(item=item_id, panel_only=True, outcome="scored")
        return (
            Cell(row.score, base=row.scored, replies=replies)
            if (row := means.get(item_id))
            else Cell()
        )

    columns = [Column(model.label, whole) for model in f.ordered_models]
    rows = [
        [
            item_cell(item),
            *(_score(scores[m.model_id, item.item_id]) for m in f.ordered_models),
            mean(item.item_id),
        ]
        for item in items
    ]
    table = Table(
        "every-response",
        _("Every question’s scores"),
        [Column(_("Question")), *columns, Column(_("Mean"), whole, unit="reply")],
        rows,
        notes=[
            _("Where a model was asked a question more than once, this is its mean score.")
            * (f.study.design.per_item > 1),
            first_graders_note(f),
            cut_short(len(items), len(f.study.items), "question_scores"),
        ],
    )
    return Section("responses", table.title, is_folded=True, table=table)


def _score(row: Row) -> Cell:
    is_read = row.scored > row.unread or (row.scored and not row.unread)
    status = next((name for name in _UNSCORED if getattr(row, name)), "")
    return Cell(
        row.score,
        text="" if is_read else word(status),
        tag=word("disputed") * bool(row.disputed),
        note=tally(row, *_UNSCORED),
        fill=shade(row.score / 100, TEAL) if is_read else MISSING_FILL,
        replies=Selection(row.model_id, row.item_id),
    )
