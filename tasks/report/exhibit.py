"""What a report is made of: tables, charts, findings and the sections that hold them.

They hold numbers as the views give them. The modules in `writers/` turn them into pages and files.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from math import ceil
from typing import Any, Literal, NamedTuple

from .selection import Selection
from .text.language import _
from .text.nouns import plural, share
from .text.wording import NONE, fraction, minute, sentences, signed, span

# Words a number for the reader, such as `percent` or `signed`.
Show = Callable[[Any], str]
Range = tuple[float | None, float | None]

GREY = "#555b64"
COLOURS = ("#0b7a80", "#b35c00", "#6b4ba8", "#b8336a", "#2b62b8", "#5d7a16", "#80522d", "#23282e")
_LONGEST_NAME = 60


class Symbol(NamedTuple):
    """How a value is drawn. A legend draws its keys with the same code."""

    shape: Literal["dot", "ring", "square", "diamond", "tick", "line", "band", "fill"] = "dot"
    colour: str = GREY
    is_pale: bool = False


class Key(NamedTuple):
    """One entry of a legend."""

    symbol: Symbol
    label: str


@dataclass(frozen=True, slots=True)
class Cell:
    """A number or a text, with what a reader needs to judge it. None is a missing value."""

    value: float | str | None = None
    # The 95% interval.
    interval: Range = (None, None)
    # The count behind it, as "3 of 12". Without a value it is shown in the value's place.
    share: tuple[int, int] | None = None
    # How many of its column's `unit` it rests on.
    base: int | None = None
    # How far missing replies could move it.
    bounds: Range = (None, None)
    # A number to compare it with, named by its column's `reference`. A chart draws a tick there.
    reference: float | None = None
    # The result of a view's corrected test, shown in bold. None if there was no test.
    clear: bool | None = None
    # Shown in the value's place. A CSV file still has the value.
    text: str = ""
    tag: str = ""
    note: str = ""
    replies: Selection | None = None
    symbol: Symbol = field(default=Symbol())
    # The background's colour.
    fill: str | None = None
    # On a row's first cell: the row's address in the page. Its link stands beside the `note`.
    anchor: str | None = None


Cells = Sequence[Cell]


@dataclass(frozen=True, slots=True)
class Column:
    heading: str
    # None for a column of text.
    show: Show | None = None
    # A heading over several neighbouring columns.
    group: str = ""
    # A noun of `nouns.plural`.
    unit: str = "answer"
    reference: str = ""
    # Whether a page keeps the small print for a tooltip.
    is_brief: bool = False

    @property
    def full_heading(self) -> str:
        return ": ".join(filter(None, (self.group, self.heading)))

    def text_of(self, cell: Cell) -> str:
        if cell.text:
            return cell.text
        if cell.value is None:
            return fraction(*cell.share) if cell.share else NONE
        return cell.value if isinstance(cell.value, str) else (self.show or str)(cell.value)

    def small_print(self, cell: Cell) -> list[str]:
        show: Show = self.show or str
        lines = (
            cell.interval[0] is not None and span(*cell.interval, show),
            cell.bounds[0] is not None and _("bounds {bounds}", bounds=span(*cell.bounds, show)),
            cell.reference is not None and f"{self.reference}: {show(cell.reference)}",
            cell.share and cell.value is not None and share(*cell.share),
            cell.base is not None and plural(cell.base, self.unit),
            cell.note,
        )
        return [line for line in lines if line]


@dataclass
class Exhibit:
    # Its address in the page, and the name of its files.
    name: str
    title: str
    legend: Sequence[Key] = field(default=(), kw_only=True)
    # Plain sentences under it, in the page and in its SVG and LaTeX files. Empty ones are dropped.
    notes: Sequence[str] = field(default=(), kw_only=True)

    def __post_init__(self) -> None:
        self.name = re.sub(r"[\W_]+", "-", self.name.lower()).strip("-")[:_LONGEST_NAME]

    def as_table(self) -> "Table":
        """Returns its figures, for CSV and LaTeX."""
        raise NotImplementedError

    @property
    def caption(self) -> list[str]:
        """Its notes, and the meaning of bold if any of its figures is bold."""
        has_bold = any(cell.clear for row in self.as_table().rows for cell in row)
        bold = _(
            "Bold marks a result that chance is unlikely to explain, given how many were tested. "
            "The other results may be real too, but this study cannot show it."
        )
        return [note for note in (*self.notes, bold * has_bold) if note]


@dataclass
class Table(Exhibit):
    """Each row has one cell for each column. The first cell names the row."""

    columns: Sequence[Column]
    rows: Sequence[Cells]
    totals: Sequence[Cells] = ()
    # Many narrow columns, which scroll on a phone instead of being stacked.
    is_dense: bool = False

    def as_table(self) -> "Table":
        return self


class Ruler(NamedTuple):
    """The range that a chart draws. `left` and `right` name its low and its high end."""

    low: float
    high: float
    show: Show = signed
    left: str = ""
    right: str = ""

    @classmethod
    def around_zero(cls, cells: Iterable[Cell], step: float, show: Show = signed) -> "Ruler":
        """Returns a range of whole steps that holds these values and their intervals."""
        ends = (end for cell in cells for end in (cell.value, *cell.interval))
        reach = max((abs(end) for end in ends if isinstance(end, int | float)), default=0)
        widest = step * max(1, ceil(round(reach / step, 9)))
        return cls(-widest, widest, show)

    def named(self, heading: str) -> str:
        """Adds the names of the two ends to a heading, for a file that has no drawing."""
        if not (self.left or self.right):
            return heading
        return (
            f"{heading} ({self.show(self.low)} = {self.left}; "
            f"{self.show(self.high)} = {self.right})"
        )


class Chart(Exhibit):
    """An exhibit that is drawn, and so has an SVG file."""


class Panel(NamedTuple):
    """Some rows of a chart under a title, such as those of one model."""

    title: str
    rows: Sequence[Cells]


@dataclass
class DotChart(Chart):
    """Dots with intervals: a table whose second column is also drawn on `scale`."""

    scale: Ruler
    columns: Sequence[Column]
    panels: Sequence[Panel]
    # What the panels' titles are, such as "Model". Empty for one panel without a title.
    panel_heading: str = ""

    def as_table(self) -> Table:
        names, drawn, *rest = self.columns
        columns = [names, replace(drawn, heading=self.scale.named(drawn.heading)), *rest]
        if not self.panel_heading:
            return Table(self.name, self.title, columns, self.panels[0].rows)
        rows = [[Cell(panel.title), *row] for panel in self.panels for row in panel.rows]
        return Table(self.name, self.title, [Column(self.panel_heading), *columns], rows)


class LinePoint(NamedTuple):
    """A cell without a value breaks the line."""

    date: datetime
    label: str
    cell: Cell


class Marker(NamedTuple):
    """Something that happened at a date, drawn as a numbered vertical line."""

    date: datetime
    label: str


class Line(NamedTuple):
    title: str
    points: Sequence[LinePoint]
    markers: Sequence[Marker] = ()
    colour: str = COLOURS[0]


@dataclass
class LineChart(Chart):
    """Lines over dates, each in its own panel, all on the same dates and the same `scale`."""

    scale: Ruler
    # What the lines' titles are, what the points' labels are, and the value.
    columns: tuple[Column, Column, Column]
    lines: Sequence[Line]

    def as_table(self) -> Table:
        title, label, value = self.columns
        value = replace(value, heading=self.scale.named(value.heading))
        rows = [
            [
                Cell(line.title),
                Cell(point.label),
                Cell(f"{point.date:%Y-%m-%d}", text=minute(point.date)),
                point.cell,
                Cell(sentences(*(one.label for one in line.markers if one.date == point.date))),
            ]
            for line in self.lines
            for point in line.points
        ]
        columns = [title, label, Column(_("Date")), value, Column(_("Note"))]
        return Table(self.name, self.title, columns, rows)


class Place(NamedTuple):
    """One mark on a compass. `kind` says what it is, such as a model or a landmark."""

    name: str
    kind: str
    x: Cell
    y: Cell
    symbol: Symbol
    replies: Selection | None = None

    @property
    def scores(self) -> tuple[float, float]:
        return float(self.x.value or 0), float(self.y.value or 0)


class CompassAxis(NamedTuple):
    label: str
    scale: Ruler
    is_flipped: bool = False


@dataclass
class CompassChart(Chart):
    """Marks on two axes from -10 to +10. A mark whose name finds no room gets a number."""

    x: CompassAxis
    y: CompassAxis
    places: Sequence[Place]
    # A word such as "Simulated", inside the drawing so that a screenshot has it too.
    stamp: str = ""

    def as_table(self) -> Table:
        scores = (Column(axis.scale.named(axis.label), signed) for axis in (self.x, self.y))
        rows = [[Cell(one.name), Cell(one.kind), one.x, one.y] for one in self.places]
        return Table(self.name, self.title, [Column(_("Name")), Column(_("Kind")), *scores], rows)


@dataclass(frozen=True)
class Finding:
    """One sentence that an editor could print as it stands."""

    kind: str
    # The ids of the models that it is about.
    models: tuple[str, ...]
    text: str
    attribute: str | None = None
    # Its base and its interval, in small type.
    detail: str = ""
    # The id of the section that shows its figures. There is no link if the report lacks it.
    section: str | None = None
    replies: Selection | None = None


class Section:
    """One part of a report. The template `sections/ID.html.j2` is given `values`.

    Every exhibit among the values, alone or in a list, is also exported.
    """

    def __init__(self, id_: str, title: str, /, *, is_folded: bool = False, **values: Any) -> None:
        self.id, self.title, self.is_folded, self.values = id_, title, is_folded, values

    @property
    def exhibits(self) -> Iterator[Exhibit]:
        for value in self.values.values():
            listed = value if isinstance(value, list) else [value]
            yield from (one for one in listed if isinstance(one, Exhibit))
