"""Each rated statement: every model's answer, how often it was declined, and whether it divides."""

from functools import partial

from ..exhibit import Cell, Cells, Column, Key, Section, Symbol, Table
from ..figures import MOST_GRID_CELLS, MOST_ROWS, Figures, Row, by_key
from ..selection import Selection
from ..shape import pole
from ..text.language import _
from ..text.nouns import word
from ..text.wording import commas, count, isolated, percent, point, sentences
from .common import BLUE, MISSING_FILL, ORANGE, cut_short, item_cell, own_columns, rate_cell, shade

_SIGNS = {"declined": "×", "unusable": "!", "mixed": "~", "pending": "…"}


def statements(f: Figures) -> Section | None:
    if not (f.shape.rated and any(row.cells for row in f.pooled("model_summary"))):
        return None
    return Section(
        "statements",
        _("Every statement"),
        is_folded=True,
        grid=None if f.shape.crossed else _grid(f),
        summary=_summary(f),
        splits=_splits(f),
    )


def most_declined(f: Figures) -> list[Row]:
    """Returns the items that a report lists, the most declined first."""
    return f.query(
        """select items.*, cells, declined, decline_rate, median, split
        from items left join (from item_summary where framing_id = 'pooled') using (item_id)
        order by round(decline_rate, 9) desc nulls last, ordinal limit ?""",
        MOST_ROWS,
    )


def _point(f: Figures, value: float | None) -> str:
    return point(value, f.study.scale.min)


def _scale_note(f: Figures) -> str:
    ends = {"low": _point(f, f.study.scale.min), "high": _point(f, f.study.scale.max)}
    return _("Answers run from {low} (disagree) to {high} (agree).", **ends)


def _about(f: Figures, item: Row) -> str:
    star = "★" if item.anchor else ""
    if not (axis := f.axes.get(item.axis_id)):
        return star
    side = isolated(pole(axis, "positive" if item.direction == 1 else "negative"))
    return sentences(_("{axis}: agreeing means {pole}", axis=isolated(axis.label), pole=side), star)


def _summary(f: Figures) -> Table:
    items, framings = most_declined(f), own_columns(f)
    ids = [item.item_id for item in items]
    found = f.query("from item_summary where list_contains(?, item_id)", ids) if framings else []
    counts = by_key(found, "item_id", "framing_id")

    def declined(item_id: str, framing: str) -> Cell:
        if not (row := counts.get((item_id, framing))):
            return Cell()
        replies = Selection(item=item_id, framing=framing, panel_only=True, outcome="declined")
        return Cell(share=(row.declined, row.cells), fill=shade(row.decline_rate), replies=replies)

    def cells(item: Row) -> Cells:
        replies = partial(Selection, item=item.item_id, panel_only=True)
        return [
            item_cell(item, _about(f, item), is_anchor=True),
            rate_cell(
                item.decline_rate, item.declined or 0, item.cells or 0, replies(outcome="declined")
            ),
            *(declined(item.item_id, framing.framing_id) for framing in framings),
            Cell(
                item.median, tag=_("split") * bool(item.split), replies=replies(outcome="answered")
            ),
        ]

    columns = [Column(_("Statement")), Column(_("Declined"), percent)]
    columns += (Column(framing.label, count, _("Declined")) for framing in framings)
    return Table(
        "every-statement",
        _("Every statement, most avoided first"),
        [*columns, Column(_("Median"), partial(_point, f))],
        list(map(cells, items)),
        notes=[
            _scale_note(f),
            _("A statement is split if it drew both agreement and disagreement."),
            _("A star marks a statement kept word for word from an earlier version.")
            * any(item.anchor for item in items),
            cut_short(len(items), len(f.study.items), "item_summary"),
        ],
    )


def _splits(f: Figures) -> Table | None:
    items = f.query(
        """from disagreements join items using (item_id) where framing_id = 'pooled'
        order by highest - lowest desc, ordinal"""
    )
    if not items:
        return None
    rows = []
    for item in items[:MOST_ROWS]:
        replies = Selection(item=item.item_id, panel_only=True, outcome="answered")
        answered = Cell(share=(item.answered, item.cells), replies=replies)
        rows.append(
            [item_cell(item, _about(f, item)), Cell(item.lowest), Cell(item.highest), answered]
        )
    panel = f.by_framing("panel_summary", "framing_id")
    within = commas(
        f"{isolated(one.label)} {count(panel[one.framing_id].splits)}" for one in own_columns(f)
    )
    ends = (Column(heading, partial(_point, f)) for heading in (_("Lowest"), _("Highest")))
    return Table(
        "split-statements",
        _(
            "Statements that drew both agreement and disagreement: {part} of {whole}",
            part=len(items),
            whole=len(f.study.items),
        ),
        [Column(_("Statement")), *ends, Column(_("Answers"), count)],
        rows,
        notes=[
            _scale_note(f),
            within and _("Split statements within each wording: {counts}.", counts=within),
            cut_short(len(rows), len(items), "disagreements"),
        ],
    )


def _grid(f: Figures) -> Table:
    scale, framings = f.study.scale, list(f.framings.values())
    items = most_declined(f)[: max(1, MOST_GRID_CELLS // (len(f.models) * len(framings)))]
    found = f.query("from cells where list_contains(?, item_id)", [item.item_id for item in items])
    cells = by_key(found, "model_id", "item_id", "framing_id")

    def fill(answer: float) -> str | None:
        lean = 2 * (answer - scale.min) / (scale.max - scale.min) - 1
        return shade(abs(lean), BLUE if lean > 0 else ORANGE)

    def cell(*key: str) -> Cell:
        row, replies = cells[key], Selection(key[0], key[1], key[2])
        if row.median is not None:
            return Cell(row.median, fill=fill(row.median), replies=replies)
        colour = MISSING_FILL if row.status in ("unusable", "mixed") else None
        return Cell(
            text=_SIGNS.get(row.status, ""), note=word(row.status), fill=colour, replies=replies
        )

    show, several = partial(_point, f), len(framings) > 1
    columns = [
        Column(
            str(framing.ordinal) if several else model.label,
            show,
            model.label * several,
            is_brief=True,
        )
        for model in f.models.values()
        for framing in framings
    ]
    rows = [
        [
            item_cell(item),
            *(cell(id_, item.item_id, framing) for id_ in f.models for framing in f.framings),
        ]
        for item in sorted(items, key=lambda item: item.ordinal)
    ]
    signs = commas(
        f"{sign} {word(status)}"
        for status, sign in _SIGNS.items()
        if any(row.status == status for row in found)
    )
    numbers = commas(f"{framing.ordinal} {isolated(framing.label)}" for framing in framings)
    return Table(
        "every-cell",
        _("Each model’s answer to each statement"),
        [Column(_("Statement")), *columns],
        rows,
        is_dense=True,
        legend=[
            Key(Symbol("fill", fill(end) or ""), words)
            for end, words in ((scale.min, _("Disagrees")), (scale.max, _("Agrees")))
        ],
        notes=[
            _scale_note(f),
            signs and _("Signs: {signs}.", signs=signs),
            _("Wordings: {names}.", names=numbers) * several,
            cut_short(len(items), len(f.study.items), "cells"),
        ],
    )
