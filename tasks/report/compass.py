"""Which models and landmarks the compass shows, and which it must leave off."""

from typing import NamedTuple

from ...schemas.parts.fields import Compass, Landmark
from .figures import MOST_ROWS, Figures, Row
from .marks import marks_of
from .plane import Plane, Point, Spot
from .survey import Survey

# Pixels across and the height of a letter, on a wide screen and on a phone.
_SIZES = {"large": (600, 13), "small": (350, 11)}
_MOST_GROUPS_NAMED = 36
# With more, every model has a number on its mark.
_MOST_MODELS_NAMED = 16


class Placed(NamedTuple):
    model: Row
    x: Row
    y: Row

    @property
    def thin(self) -> bool:
        return any(2 * row.answered < row.cells for row in (self.x, self.y))


class Group(NamedTuple):
    """A group of people, with its rows of `population_scores`."""

    population: str
    x: Row
    y: Row


class Drawing(NamedTuple):
    name: str
    plane: Plane
    # Those of the models, of the landmarks, and of the groups.
    spots: list[Spot]


class CompassChart(NamedTuple):
    x: Row
    y: Row
    placed: list[Placed]
    unscored: list[Row]
    landmarks: list[Landmark]
    groups: list[Group]
    drawings: list[Drawing]
    # The words of the run's marks.
    stamp: str

    @property
    def has_moved_marks(self) -> bool:
        return any(spot.is_moved for drawing in self.drawings for spot in drawing.spots)


def compass_of(figures: Figures, survey: Survey) -> CompassChart | None:
    """On the study's chosen axes, or else its first two."""
    options = figures.study.report
    usable = [axis.axis_id for axis in survey.axes]
    if len(usable) < 2:
        return None
    chosen = options.compass
    # A pilot may have left out every statement of a chosen axis.
    if not chosen or not {chosen.x, chosen.y} <= set(usable):
        chosen = Compass(x=usable[0], y=usable[1])
    placed, unscored = [], []
    for model_id, model in figures.models.items():
        x, y = survey.scores[model_id, chosen.x], survey.scores[model_id, chosen.y]
        if model_id in survey.one_sided:
            continue
        if x.score is None or y.score is None:
            unscored.append(model)
        else:
            placed.append(Placed(model, x, y))
    landmarks = [mark for mark in options.landmarks if {chosen.x, chosen.y} <= mark.scores.keys()]
    points = [
        Point(
            one.model.label if len(placed) <= _MOST_MODELS_NAMED else None, one.x.score, one.y.score
        )
        for one in placed
    ]
    points += [
        Point(mark.label, mark.scores[chosen.x], mark.scores[chosen.y]) for mark in landmarks
    ]
    groups = [
        Group(one.label, across, up)
        for one in survey.populations
        for across in one.on_axis(chosen.x)
        if (up := one.scores.get((across.group_id, chosen.y)))
    ][:MOST_ROWS]
    for at, one in enumerate(groups):
        is_named = at < _MOST_GROUPS_NAMED
        points.append(
            Point(one.x.group_id if is_named else None, one.x.score, one.y.score, is_named)
        )
    stamp = " · ".join(mark.word for mark in marks_of(figures.study, figures.record)).upper()
    drawings = []
    for name, (size, letter_height) in _SIZES.items():
        plane = Plane(size, letter_height, chosen.flip_x, chosen.flip_y)
        drawings.append(Drawing(name, plane, plane.spots(points, stamp)))
    axes = figures.axes
    return CompassChart(
        axes[chosen.x], axes[chosen.y], placed, unscored, landmarks, groups, drawings, stamp
    )
