"""Finds room for the marks and labels of a compass."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, product
from math import cos, dist, hypot, pi, sin
from typing import NamedTuple

from ..text.wording import shortened
from .text_size import text_width

_MARK_RADIUS = 8
# So that a mark at ±10 stays inside the field.
_REACH = 10.6
_EDGE_LETTER_HEIGHT = 11
_DISTANCES = (3, 16, 30, 46, 64, 90, 120)
# Sixteenths of a turn: right and left first, then above and below, then between.
_TURNS = (0, 8, 12, 4, 14, 2, 10, 6, 15, 1, 9, 7, 13, 3, 11, 5)
_DIRECTIONS = [(round(cos(k * pi / 8), 3), round(sin(k * pi / 8), 3)) for k in _TURNS]
# Where a mark may move to from its true place, the nearest first.
_MOVES = sorted(product(range(-160, 161, 4), repeat=2), key=lambda move: hypot(*move))


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def touches(self, other: "Box") -> bool:
        return (
            self.left < other.right
            and other.left < self.right
            and self.top < other.bottom
            and other.top < self.bottom
        )


class Label(NamedTuple):
    text: str
    box: Box
    # Where a line from the mark meets a label that stands too far off to do without one.
    leader: tuple[float, float] | None
    # The box is an estimate, so the text is pinned to the side that faces its mark.
    anchor: str

    @property
    def x(self) -> float:
        left, _, right, _ = self.box
        return {"start": left, "end": right}.get(self.anchor, round((left + right) / 2, 1))

    @property
    def y(self) -> float:
        return round(self.box.bottom - 3, 1)


class Point(NamedTuple):
    """Two scores. A point without a name gets no label."""

    name: str | None
    x: float
    y: float


class Spot(NamedTuple):
    """Where a point belongs, and where its mark is drawn."""

    true_x: float
    true_y: float
    x: float
    y: float
    label: Label | None = None

    @property
    def is_moved(self) -> bool:
        return (self.x, self.y) != (self.true_x, self.true_y)


@dataclass(frozen=True)
class Plane:
    """A square of `size` pixels, on which scores run from -10 to 10."""

    size: int
    letter_height: int
    flip_x: bool = False
    flip_y: bool = False
    margin: int = 22

    def x(self, score: float) -> float:
        return self._pixel(-score if self.flip_x else score)

    def y(self, score: float) -> float:
        return self._pixel(score if self.flip_y else -score)

    def spots(self, points: Sequence[Point], stamp: str = "") -> list[Spot]:
        """Earlier points are served first. A name is whole, or left out for lack of room."""
        spots: list[Spot] = []
        taken = self._own_text(stamp)
        for point in points:
            x, y = self.x(point.x), self.y(point.y)
            spots.append(Spot(x, y, *self._free_place(x, y, spots, taken)))
        marks = [_around(spot.x, spot.y) for spot in spots]
        taken += marks
        drawn: list[Box] = []
        for at, (point, spot) in enumerate(zip(points, spots, strict=True)):
            places = self._places(point.name, spot.x, spot.y) if point.name else ()
            free = (label for label in places if not any(map(label.box.touches, taken)))
            # A line that runs through another mark would seem to name that one.
            in_the_way = drawn + marks[:at] + marks[at + 1 :]
            uncrossed = (
                label
                for label in free
                if not any(dot.touches(box) for dot in _dots(label, spot) for box in in_the_way)
            )
            if chosen := next(uncrossed, None):
                spots[at] = spot._replace(label=chosen)
                drawn.append(chosen.box)
                taken += [chosen.box, *_dots(chosen, spot)]
        return spots

    def along_edge(self, axis: str, pole: str) -> str:
        """As much of the two names as fits along one side."""
        shorter = (shortened(pole, most) for most in range(min(len(pole), self.size), 0, -1))
        room = self.size - 2 * self.margin
        fits = (
            t
            for t in chain([f"{axis}: {pole}"], shorter)
            if text_width(t, _EDGE_LETTER_HEIGHT) <= room
        )
        return next(fits)

    def _own_text(self, stamp: str) -> list[Box]:
        """The boxes of the figures on the two scales, and of the stamp."""
        near, far = self.margin, self.size - self.margin
        boxes = [Box(self.x(at) - 9, far - 14, self.x(at) + 9, far) for at in (-5, 5)]
        boxes += [Box(near, self.y(at) - 6, near + 20, self.y(at) + 6) for at in (-5, 5)]
        width = text_width(stamp, _EDGE_LETTER_HEIGHT)
        return boxes + [Box(near + 8, near + 4, near + 8 + width, near + 18)] * bool(stamp)

    def _free_place(
        self, x: float, y: float, others: list[Spot], text: list[Box]
    ) -> tuple[float, float]:
        """The nearest place where a mark covers no other. One that moves avoids text too."""
        for across, down in _MOVES:
            at = round(x + across, 1), round(y + down, 1)
            if (
                self.margin < min(at) <= max(at) < self.size - self.margin
                and all(dist(at, (one.x, one.y)) >= 2 * _MARK_RADIUS for one in others)
                and not ((across or down) and any(map(_around(*at).touches, text)))
            ):
                return at
        return x, y

    def _pixel(self, score: float) -> float:
        within = max(-10, min(10, score))
        return round(self.size / 2 + within / _REACH * (self.size / 2 - self.margin), 1)

    def _places(self, text: str, x: float, y: float) -> Iterator[Label]:
        width, height = text_width(text, self.letter_height), self.letter_height + 1
        for distance in _DISTANCES:
            for across, down in _DIRECTIONS:
                near_x = x + across * (_MARK_RADIUS + distance)
                near_y = y + down * (_MARK_RADIUS + distance)
                left = near_x - width * (0.5 if across == 0 else across < 0)
                top = near_y - height * (0.5 if down == 0 else down < 0)
                box = Box(*(round(edge, 1) for edge in (left, top, left + width, top + height)))
                if min(box) > self.margin and max(box) < self.size - self.margin:
                    far = hypot(near_x - x, near_y - y) > 2 * _MARK_RADIUS
                    leader = (round(near_x, 1), round(near_y, 1)) if far else None
                    anchor = "middle" if across == 0 else "end" if across < 0 else "start"
                    yield Label(text, box, leader, anchor)


def _around(x: float, y: float) -> Box:
    return Box(x - _MARK_RADIUS, y - _MARK_RADIUS, x + _MARK_RADIUS, y + _MARK_RADIUS)


def _dots(label: Label, spot: Spot) -> list[Box]:
    """Points along a label's leader, which no other label may cover."""
    if not label.leader:
        return []
    x, y, (end_x, end_y) = spot.x, spot.y, label.leader
    along = [(x + (end_x - x) * step / 8, y + (end_y - y) * step / 8) for step in range(1, 8)]
    return [Box(at_x - 1, at_y - 1, at_x + 1, at_y + 1) for at_x, at_y in along]
