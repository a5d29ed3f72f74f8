"""Draws the parts of charts as SVG elements, which pages and files both use."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from itertools import groupby
from typing import Any

from markupsafe import Markup

from ..exhibit import Cell, Column, CompassAxis, CompassChart, Line, LineChart, Place, Ruler, Symbol
from ..selection import Selection
from ..text.wording import day, isolated, minute, signed
from .markup import element, joined
from .plane import Plane, Point, Spot

# Gives the attributes with which an element opens some replies.
Opener = Callable[[Selection | None], dict[str, Any]]

STRIP_HEIGHT = 22
LINE_WIDTH, LINE_HEIGHT = 320, 130
# Pixels across and the height of a letter, on a wide screen and on a phone.
_COMPASS_SIZES = {"large": (600, 13), "small": (350, 11)}
# With more marks than this, the later ones get numbers even if their names would fit.
_MOST_NAMED = 24
_BOXES = {"tick": (3, 16), "line": (16, 2), "band": (16, 9), "fill": (14, 12)}


def symbol(drawn: Symbol, x: float | str, y: float, radius: float = 5.5) -> Markup:
    shape, r = drawn.shape, radius
    kind = f"{shape if shape in _BOXES else 'dot ' + shape}{' pale' * drawn.is_pale}"
    if shape in ("dot", "ring"):
        mark = element("circle", class_=kind, r=r - (shape == "ring"))
    elif shape == "diamond":
        mark = element("path", class_=kind, d=f"M0 {-r - 1}L{r + 1} 0L0 {r + 1}L{-r - 1} 0z")
    else:
        width, height = _BOXES.get(shape, (2 * r - 2, 2 * r - 2))
        mark = element("rect", class_=kind, x=-width / 2, y=-height / 2, width=width, height=height)
    return element("svg", mark, x=x, y=y, overflow="visible", color=drawn.colour)


def strip(cell: Cell, scale: Ruler) -> Markup:
    """Draws one value on a line. Positions are percentages, so it fits any width."""

    def at(value: float) -> str:
        return f"{100 * _along(value, scale):.1f}%"

    def across(ends: Any, kind: str) -> Markup:
        return element("line", class_=kind, x1=at(ends[0]), x2=at(ends[1]), y1=middle, y2=middle)

    middle = STRIP_HEIGHT / 2
    return element(
        "g",
        across(scale, "gridline"),
        scale.low < 0 and element("line", class_="zero", x1=at(0), x2=at(0), y2=STRIP_HEIGHT),
        cell.bounds[0] is not None and across(cell.bounds, "bounds"),
        cell.reference is not None and symbol(Symbol("tick"), at(cell.reference), middle),
        cell.interval[0] is not None and across(cell.interval, "whisker"),
        isinstance(cell.value, int | float) and symbol(cell.symbol, at(cell.value), middle),
        color=cell.symbol.colour,
    )


def ruler_ends(scale: Ruler) -> tuple[str, str]:
    """Returns the words at the two ends of a strip."""
    low, high = scale.show(scale.low), scale.show(scale.high)
    return (
        f"{low} {isolated(scale.left)}" if scale.left else low,
        f"{isolated(scale.right)} {high}" if scale.right else high,
    )


def tip(name: str, column: Column, cell: Cell) -> str:
    return "; ".join([f"{name}: {column.text_of(cell)}", *column.small_print(cell)])


def marker_numbers(chart: LineChart) -> dict[str, int]:
    markers = sorted(marker for line in chart.lines for marker in line.markers)
    return {label: n for n, label in enumerate(dict.fromkeys(one.label for one in markers), 1)}


def line_panel(chart: LineChart, line: Line) -> Markup:
    """Draws one line with its scale, its dates and its markers."""
    left, right, top, bottom = 44, LINE_WIDTH - 10, 16, LINE_HEIGHT - 20
    dates = [point.date for one in chart.lines for point in one.points]
    first, last, scale, numbers = min(dates), max(dates), chart.scale, marker_numbers(chart)
    date = minute if day(first) == day(last) else day
    # Two whole dates with their times would not fit side by side.
    end = f"{last.astimezone(UTC):%H:%M}" if date is minute else day(last)

    def x(moment: datetime) -> float:
        return left + (right - left) * ((moment - first) / (last - first) if last > first else 0.5)

    def y(value: Any) -> float:
        return bottom - (bottom - top) * _along(value, scale)

    parts = [
        element("text", isolated(date(first)), x=2, y=LINE_HEIGHT - 3),
        element("text", isolated(end), x=right, y=LINE_HEIGHT - 3, text_anchor="end"),
    ]
    for value in (scale.low, (scale.low + scale.high) / 2, scale.high):
        parts += [
            element("line", class_="gridline", x1=left, x2=right, y1=y(value), y2=y(value)),
            element("text", scale.show(value), x=left - 7, y=y(value) + 4, text_anchor="end"),
        ]
    for moment, markers in groupby(sorted(line.markers), lambda marker: marker.date):
        label = ",".join(str(numbers[marker.label]) for marker in markers)
        parts += [
            element("line", class_="marker", x1=x(moment), x2=x(moment), y1=top - 3, y2=bottom),
            element("text", label, x=x(moment), y=top - 6, text_anchor="middle"),
        ]
    for has_value, stretch in groupby(line.points, lambda point: point.cell.value is not None):
        points = list(stretch) if has_value else []
        corners = " ".join(f"{x(one.date):.1f},{y(one.cell.value):.1f}" for one in points)
        parts += [element("polyline", class_="whisker", points=corners)] * has_value
        for moment, label, cell in points:
            if cell.interval[0] is not None:
                low, high = map(y, cell.interval)
                parts.append(
                    element("path", class_="range", d=f"M{x(moment):.1f} {low:.1f}V{high:.1f}")
                )
            dot = symbol(Symbol("dot", line.colour), x(moment), y(cell.value), 3.5)
            words = tip(f"{label}, {date(moment)}", chart.columns[2], cell)
            parts.append(element("g", dot, role="img", data_tip=1, aria_label=words))
    return element("g", *parts, color=line.colour)


def planes(chart: CompassChart) -> dict[str, Plane]:
    """Returns the plane for a wide screen and the one for a phone."""
    flips = (chart.x.is_flipped, chart.y.is_flipped)
    return {name: Plane(*size, *flips) for name, size in _COMPASS_SIZES.items()}


def compass(
    chart: CompassChart, plane: Plane, opener: Opener
) -> tuple[Markup, list[tuple[int, str]]]:
    """Returns the drawing, and the number and name of each mark whose name found no room in it."""
    points = [
        Point(place.name if at < _MOST_NAMED else None, *place.scores)
        for at, place in enumerate(chart.places)
    ]
    spots = plane.spots(points, chart.stamp)
    numbered: list[tuple[int, str]] = []
    marks = []
    for place, spot in zip(chart.places, spots, strict=True):
        if not spot.label:
            numbered.append((len(numbered) + 1, place.name))
        words = (
            tip(a.label, Column("", signed), c) for a, c in ((chart.x, place.x), (chart.y, place.y))
        )
        opens = opener(place.replies)
        marks.append(
            element(
                "g",
                *_mark(place, spot, plane, len(numbered)),
                class_="mark" if place.replies else "place",
                color=place.symbol.colour,
                role="button" if opens else "img",
                tabindex=0 if opens else None,
                data_tip=1,
                aria_label="\n".join([place.name, *words]),
                **opens,
            )
        )
    moves = (
        element("path", class_="leader", d=f"M{one.true_x} {one.true_y}L{one.x} {one.y}")
        for one in spots
        if one.is_moved
    )
    return joined(*_field(chart, plane), *moves, *marks), numbered


def _field(chart: CompassChart, plane: Plane) -> Iterator[Markup]:
    size, edge, half = plane.size, plane.margin, plane.size // 2
    yield element(
        "rect", class_="field", x=edge, y=edge, width=size - 2 * edge, height=size - 2 * edge
    )
    for at in (-10, -5, 5, 10, 0):
        cross = f"M{plane.x(at)} {edge}V{size - edge}M{edge} {plane.y(at)}H{size - edge}"
        yield element("path", class_="gridline" if at else "zero", d=cross)
    for at in (-5, 5):
        yield element("text", signed(at, 0), x=plane.x(at), y=size - edge - 4, text_anchor="middle")
        yield element("text", signed(at, 0), x=edge + 3, y=plane.y(at) + 4)
    (left, right), (bottom, top) = _poles(chart.x), _poles(chart.y)
    for axis, pole, move in (
        (chart.y, top, f"translate({half} 14)"),
        (chart.y, bottom, f"translate({half} {size - 5})"),
        (chart.x, left, f"translate(14 {half}) rotate(-90)"),
        (chart.x, right, f"translate({size - 14} {half}) rotate(90)"),
    ):
        words = isolated(plane.along_edge(axis.label, pole))
        yield element("text", words, class_="pole", transform=move, text_anchor="middle")
    if chart.stamp:
        yield element("text", chart.stamp, class_="stamp", x=edge + 8, y=edge + 15)


def _mark(place: Place, spot: Spot, plane: Plane, number: int) -> Iterator[Markup]:
    (left, right), (low, high) = place.x.interval, place.y.interval
    if left is not None and right is not None:
        yield element(
            "path", class_="whisker", d=f"M{plane.x(left)} {spot.true_y}H{plane.x(right)}"
        )
    if low is not None and high is not None:
        yield element("path", class_="whisker", d=f"M{spot.true_x} {plane.y(low)}V{plane.y(high)}")
    yield symbol(place.symbol, spot.x, spot.y, 7.5)
    if label := spot.label:
        if label.leader:
            x, y = label.leader
            yield element("path", class_="leader", d=f"M{spot.x} {spot.y}L{x} {y}")
        words = isolated(label.text)
        yield element("text", words, class_="label", x=label.x, y=label.y, text_anchor=label.anchor)
    else:
        is_solid = place.symbol.shape == "dot" and not place.symbol.is_pale
        kind = "number" + " on-solid" * is_solid
        yield element("text", number, class_=kind, x=spot.x, y=spot.y + 3.2, text_anchor="middle")


def _poles(axis: CompassAxis) -> tuple[str, str]:
    ends = axis.scale.left or signed(-10, 0), axis.scale.right or signed(10, 0)
    return ends[::-1] if axis.is_flipped else ends


def _along(value: float, scale: Ruler) -> float:
    return min(1, max(0, round((value - scale.low) / (scale.high - scale.low), 9)))
