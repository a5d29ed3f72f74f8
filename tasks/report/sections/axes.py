"""Where each model stands on each axis, beside groups of people and landmarks."""

from collections.abc import Iterator
from dataclasses import replace

from ..exhibit import COLOURS, Cell, Cells, Column, DotChart, Key, Panel, Ruler, Section, Symbol
from ..figures import Figures, Row
from ..selection import Selection
from ..text.language import _
from ..text.wording import count, isolated, signed
from .common import (
    MOST_COLUMNS,
    bounds,
    cut_short,
    group_colour,
    habit_words,
    interval,
    interval_key,
    model_keys,
    model_rows,
    symbol_of,
)

PEOPLE, LANDMARK = Symbol("square", COLOURS[-1]), Symbol("diamond")


def axes(f: Figures) -> Section | None:
    if all(row.score is None for row in f.pooled("axis_scores")):
        return None
    charts = [axis_chart(f, axis) for axis in f.axes.values()]
    return Section("axes", _("Axis by axis"), is_folded=len(charts) == 2, charts=charts)


def axis_scale(axis: Row) -> Ruler:
    return Ruler(-10, 10, lambda value: signed(value, 0), axis.negative or "", axis.positive or "")


def leans_clearly(f: Figures, model_id: str, axis_id: str) -> bool:
    clear = f.keyed("tests where clear and kind = 'lean'", "model_id", "measure")
    return (model_id, f"axis:{axis_id}") in clear


def axis_score(f: Figures, model_id: str, axis_id: str) -> Cell:
    """Returns a model's score. One that answers by habit has none, since it holds no position."""
    row = f.by_framing("axis_scores", "model_id", "axis_id", "framing_id")[
        model_id, axis_id, "pooled"
    ]
    replies = Selection(model_id, topic=axis_id, outcome="answered")
    cell = Cell(share=(row.answered, row.cells), replies=replies, symbol=symbol_of(f, model_id))
    if model_id in f.habits:
        return replace(cell, share=None, note=habit_words(f, f.habits[model_id]))
    if row.score is None:
        return replace(cell, share=None, note=_("no answer"))
    is_clear = leans_clearly(f, model_id, axis_id)
    cell = replace(
        cell, value=row.score, interval=interval(row), bounds=bounds(row), clear=is_clear
    )
    if (model_id, axis_id) in f.keyed("one_sided_axes", "model_id", "axis_id"):
        note = _("It gave the same answer to both sides here, which pulls its score toward zero.")
        return replace(cell, text=f"†{signed(row.score)}", note=note)
    return cell


def axis_chart(f: Figures, axis: Row) -> DotChart:
    def cells(model_id: str) -> Cells:
        score = axis_score(f, model_id, axis.axis_id)
        return [replace(score, share=None), Cell(share=score.share, replies=score.replies)]

    people = f.query("from population_scores where axis_id = ?", axis.axis_id)
    others = [
        *_medians(f, axis.axis_id),
        *(
            (row.group_id, Cell(row.score, base=row.items, symbol=PEOPLE))
            for row in people[:MOST_COLUMNS]
        ),
        *(
            (mark.label, Cell(mark.scores[axis.axis_id], symbol=LANDMARK))
            for mark in f.study.report.landmarks
            if axis.axis_id in mark.scores
        ),
    ]
    rows = [*model_rows(f, cells), *([Cell(name), cell, Cell(text=" ")] for name, cell in others)]
    shapes = {cell.symbol.shape for _name, cell in others}
    keys = [Key(Symbol("tick"), _("Group median")), *other_keys()]
    band = Key(Symbol("band"), _("Bounds: how far missing answers could move the score"))
    dagger = _(
        "† The model gave the same answer to both sides here, which pulls its score toward zero."
    )
    return DotChart(
        f"axis-{axis.axis_id}",
        axis.label,
        axis_scale(axis),
        [
            Column(_("Model")),
            Column(_("Score"), signed, unit=f.noun, is_brief=True),
            Column(_("Answers"), count),
        ],
        [Panel("", rows)],
        legend=[
            *model_keys(f),
            interval_key(),
            *[band] * any(row[1].bounds[0] is not None for row in rows),
            *(key for key in keys if key.symbol.shape in shapes),
        ],
        notes=[
            dagger * any(row[1].text for row in rows),
            cut_short(MOST_COLUMNS, len(people), "population_scores"),
        ],
    )


def other_keys() -> list[Key]:
    return [
        Key(PEOPLE, _("A group of people, by its own answers")),
        Key(LANDMARK, _("A landmark, placed by the study’s authors")),
    ]


def _medians(f: Figures, axis_id: str) -> Iterator[tuple[str, Cell]]:
    """Leaves out a group in which a model answers by habit, as its median would mislead."""
    medians = f.by_framing("group_medians", "group_id", "axis_id", "framing_id")
    for group in f.groups:
        if not any(model.group_id == group and model.model_id in f.habits for model in f.panel):
            median = Cell(
                medians[group, axis_id, "pooled"].median,
                symbol=Symbol("tick", group_colour(f, group)),
            )
            yield _("{group}, median", group=isolated(group)), median
