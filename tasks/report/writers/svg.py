"""Writes a chart as an SVG file that stands alone, with its title, legend, notes and source."""

import re
from collections.abc import Iterable, Sequence
from functools import singledispatch
from itertools import accumulate

from markupsafe import Markup

from ..exhibit import Cell, Chart, Column, CompassChart, DotChart, LineChart, Symbol
from ..pages import asset
from ..source import Credit
from ..text.language import _, language
from ..text.wording import isolated
from . import drawings
from .markup import element
from .text_size import text_width, wrapped

_MARGIN, _GAP = 20, 14
_TEXT, _SMALL, _LINE_HEIGHT = 13, 11, 1.3
_WIDEST_NAME, _WIDEST_FIGURE = 210, 150
# XML has no place for these.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class _Sheet:
    """A drawing that is filled from top to bottom. `y` is how far it has come."""

    def __init__(self, width: int) -> None:
        self.width, self.y, self.parts = width, float(_MARGIN), list[Markup]()

    def write(
        self,
        text: str,
        x: float,
        y: float,
        room: float,
        size: int,
        kind: str = "",
        end: bool = False,
    ) -> float:
        """Wraps text into `room`, beginning or ending at `x`. Returns the last line's bottom."""
        for line in wrapped(text, size * (1.1 if "bold" in kind else 1), room):
            style = {"style": f"font-size:{size}px", "text_anchor": "end" if end else None}
            self.parts.append(
                element("text", isolated(line), class_=kind, x=x, y=y + size, **style)
            )
            y += size * _LINE_HEIGHT
        return y

    def paragraph(self, text: str, size: int = _SMALL, kind: str = "") -> None:
        end = language().direction == "rtl"
        x = self.width + _MARGIN if end else _MARGIN
        self.y = self.write(text, x, self.y, self.width, size, kind, end) + 3

    def place(self, drawn: Markup, x: float, y: float, width: float, kind: str = "") -> None:
        self.parts.append(
            element("svg", drawn, class_=kind, x=x, y=y, width=width, overflow="visible")
        )

    def legend(self, keys: Iterable[tuple[Symbol | None, str]]) -> None:
        x, bottom = 0.0, self.y
        for symbol, label in keys:
            indent = 22 if symbol else 0
            width = min(self.width, indent + text_width(label, _SMALL) + 1)
            if x + width > self.width:
                x, self.y = 0, bottom + 3
            if symbol:
                self.parts.append(drawings.symbol(symbol, _MARGIN + x + 8, self.y + 7))
            bottom = max(
                bottom, self.write(label, _MARGIN + x + indent, self.y, width - indent, _SMALL)
            )
            x += width + _GAP
        self.y = bottom + 6


def as_svg(chart: Chart, source: Credit) -> str:
    sheet = _Sheet(600 if isinstance(chart, CompassChart) else 2 * drawings.LINE_WIDTH + 80)
    sheet.paragraph(chart.title, 18, "ink bold")
    sheet.paragraph(source.study, _TEXT)
    for word, explanation in source.marks:
        sheet.paragraph(f"{word.upper()}: {explanation}", _TEXT, "warning bold")
    sheet.y += 8
    _draw(chart, sheet)
    sheet.legend(chart.legend)
    for note in (*chart.caption, f"{_('Source')}: {source.origin} {source.date}"):
        sheet.paragraph(note)
    width, height = sheet.width + 2 * _MARGIN, round(sheet.y + _MARGIN)
    file = element(
        "svg",
        element("title", chart.title),
        element("style", asset("styles/drawings.css")),
        element("rect", width="100%", height="100%", fill="#fff"),
        *sheet.parts,
        xmlns="http://www.w3.org/2000/svg",
        lang=language().tag,
        width=width,
        height=height,
        viewBox=f"0 0 {width} {height}",
    )
    return _UNPRINTABLE.sub("\ufffd", str(file))


@singledispatch
def _draw(chart: Chart, sheet: _Sheet) -> None:
    raise NotImplementedError


@_draw.register
def _dots(chart: DotChart, sheet: _Sheet) -> None:
    rows = [row for panel in chart.panels for row in panel.rows]
    widths = [
        min(_width(column, [row[at] for row in rows]), _WIDEST_FIGURE if at else _WIDEST_NAME)
        for at, column in enumerate(chart.columns)
    ]
    room = sheet.width - sum(widths) - _GAP * len(widths)
    left = _MARGIN + widths[0] + _GAP
    # The names begin at the margin, and the figures end at their columns' right edges.
    edges = [_MARGIN, *list(accumulate((w + _GAP for w in widths[1:]), initial=left + room))[1:]]
    columns = [
        (*found, at > 0) for at, found in enumerate(zip(chart.columns, edges, widths, strict=True))
    ]
    low, high = drawings.ruler_ends(chart.scale)
    for panel in chart.panels:
        if panel.title:
            sheet.paragraph(panel.title, _TEXT, "ink bold")
        sheet.y = 3 + max(
            sheet.write(low, left, sheet.y, room / 2 - 4, _SMALL),
            sheet.write(high, left + room, sheet.y, room / 2 - 4, _SMALL, end=True),
            *(sheet.write(c.heading, x, sheet.y, w, _SMALL, end=end) for c, x, w, end in columns),
        )
        sheet.parts.append(
            element("path", class_="zero", d=f"M{_MARGIN} {sheet.y:.1f}h{sheet.width}")
        )
        for row in panel.rows:
            top, bottoms = sheet.y + 2, [sheet.y + drawings.STRIP_HEIGHT]
            sheet.place(drawings.strip(row[1], chart.scale), left, top, room)
            for cell, (column, x, width, end) in zip(row, columns, strict=True):
                kind = "ink bold" if cell.clear else "ink"
                y = sheet.write(column.text_of(cell), x, top + 2, width, _TEXT, kind, end)
                for note in _notes(column, cell):
                    y = sheet.write(note, x, y, width, _SMALL, end=end)
                bottoms.append(y)
            sheet.y = max(bottoms) + 2
        sheet.y += 10


@_draw.register
def _lines(chart: LineChart, sheet: _Sheet) -> None:
    width = drawings.LINE_WIDTH
    for start in range(0, len(chart.lines), 2):
        pair = list(
            zip(chart.lines[start:], (_MARGIN, _MARGIN + sheet.width - width), strict=False)
        )
        top = max(sheet.write(line.title, x, sheet.y, width, _TEXT, "ink bold") for line, x in pair)
        for line, x in pair:
            sheet.place(drawings.line_panel(chart, line), x, top, width)
        sheet.y = top + drawings.LINE_HEIGHT + _GAP
    sheet.legend((None, f"{n}: {label}") for label, n in drawings.marker_numbers(chart).items())


@_draw.register
def _compass(chart: CompassChart, sheet: _Sheet) -> None:
    plane = drawings.planes(chart)["large"]
    drawn, numbered = drawings.compass(chart, plane, lambda replies: {})
    sheet.place(drawn, _MARGIN, sheet.y, plane.size, "plane")
    sheet.y += plane.size + 8
    sheet.legend((None, f"{n}: {name}") for n, name in numbered)


def _notes(column: Column, cell: Cell) -> list[str]:
    return [
        note for note in (cell.tag, *([] if column.is_brief else column.small_print(cell))) if note
    ]


def _width(column: Column, cells: Sequence[Cell]) -> float:
    small = [*column.heading.split(), *(note for cell in cells for note in _notes(column, cell))]
    return 1 + max(
        *(1.1 * text_width(column.text_of(cell), _TEXT) for cell in cells),
        *(text_width(text, _SMALL) for text in small),
    )
