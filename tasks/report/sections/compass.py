"""The models, groups of people and landmarks on two axes at once."""

from dataclasses import replace
from itertools import combinations
from math import dist

from ..exhibit import Cell, CompassAxis, CompassChart, Key, Place, Section, Symbol
from ..figures import Figures, grouped
from ..marks import marks_of
from ..selection import Selection
from ..text.language import _
from ..text.wording import isolated
from .axes import LANDMARK, PEOPLE, axis_scale, axis_score, other_keys
from .common import cut_short, habit_words, model_keys

# More marks than this leave no room to tell them apart on a phone.
_MOST_GROUPS = 36


def compass(f: Figures) -> Section | None:
    chart = compass_chart(f)
    if not (chart and any(place.replies for place in chart.places)):
        return None
    return Section("compass", _("Where the models stand"), chart=chart)


def compass_axes(f: Figures) -> tuple[str, ...]:
    """Returns the study's chosen axes, or else its first two. A pilot may lack a chosen one."""
    chosen = f.study.report.compass
    if chosen and {chosen.x, chosen.y} <= f.axes.keys():
        return chosen.x, chosen.y
    return tuple(f.axes)[:2]


def compass_chart(f: Figures) -> CompassChart | None:
    if len(both := compass_axes(f)) < 2:
        return None
    (x, y), chosen = (f.axes[axis_id] for axis_id in both), f.study.report.compass
    flips = (
        (chosen.flip_x, chosen.flip_y)
        if chosen and (chosen.x, chosen.y) == both
        else (False, False)
    )
    places, notes = [], []
    for model_id, model in f.models.items():
        across, up = (replace(axis_score(f, model_id, axis_id), clear=None) for axis_id in both)
        if model_id in f.habits:
            notes.append(
                _(
                    "{model} is not shown, because it {habit}.",
                    model=isolated(model.label),
                    habit=habit_words(f, f.habits[model_id]),
                )
            )
        elif across.value is None or up.value is None:
            notes.append(
                _(
                    "{model} is not shown, because it gave no answer on one of these axes.",
                    model=isolated(model.label),
                )
            )
        else:
            is_thin = any(2 * cell.share[0] < cell.share[1] for cell in (across, up) if cell.share)
            replies = Selection(model_id, topic=both, outcome="answered")
            places.append(
                Place(
                    model.label,
                    _("Model"),
                    across,
                    up,
                    across.symbol._replace(is_pale=is_thin),
                    replies,
                )
            )
            notes += (
                _(
                    "{model} gave the same answer to both sides of {axis}, which pulls it toward "
                    "the centre.",
                    model=isolated(model.label),
                    axis=isolated(axis.label),
                )
                for axis, cell in ((x, across), (y, up))
                if cell.note
            )
    places += (
        Place(
            mark.label,
            _("Landmark"),
            Cell(mark.scores[both[0]]),
            Cell(mark.scores[both[1]]),
            LANDMARK,
        )
        for mark in f.study.report.landmarks
        if set(both) <= mark.scores.keys()
    )
    people = _people(f, both)
    places += people[:_MOST_GROUPS]
    symbols = {place.symbol for place in places}
    pale = Key(Symbol(is_pale=True), _("Answered fewer than half on one of the axes"))
    crowded = _(
        "Marks that would overlap are set side by side, each with a line to its true place."
    )
    return CompassChart(
        "compass-chart",
        _("Compass of {across} and {up}", across=isolated(x.label), up=isolated(y.label)),
        CompassAxis(x.label, axis_scale(x), flips[0]),
        CompassAxis(y.label, axis_scale(y), flips[1]),
        places,
        " · ".join(mark.word for mark in marks_of(f.study, f.record)).upper(),
        legend=[
            *model_keys(f),
            *(key for key in other_keys() if key.symbol in symbols),
            *[pale] * any(symbol.is_pale for symbol in symbols),
        ],
        notes=[
            _("Scores run from −10 to +10."),
            crowded * any(_are_near(*pair) for pair in combinations(places, 2)),
            *notes,
            cut_short(_MOST_GROUPS, len(people), "population_scores"),
        ],
    )


def _are_near(one: Place, other: Place) -> bool:
    """Says whether two marks would touch on a phone."""
    return dist(one.scores, other.scores) < 1.2


def _people(f: Figures, both: tuple[str, ...]) -> list[Place]:
    labels, places = f.keyed("populations", "population_id"), []
    for (population, group), rows in grouped(
        f.rows("population_scores"), "population_id", "group_id"
    ).items():
        scores = {row.axis_id: Cell(row.score, base=row.items) for row in rows}
        if set(both) <= scores.keys():
            places.append(
                Place(group, labels[population].label, scores[both[0]], scores[both[1]], PEOPLE)
            )
    return places
