"""A chart as an SVG file that stands alone, with its title, marks, legend, source and date."""

from itertools import accumulate
from xml.etree.ElementTree import Element

from ..text.language import _
from ..text_size import text_width, wrapped
from .drawing import LINE_HEIGHT, MARGIN, Drawing
from .reading import Cell, Exhibit, Source, spread

_WIDTH = 760
_TEXT, _SMALL = 13, 11
_GAP = 12
_WIDEST_NAME, _WIDEST_TEXT, _NARROWEST_DRAWING = 210, 130, 110
_KEY_WIDTH = 22


def as_svg(exhibit: Exhibit, source: Source, styles: str) -> str:
    widths = _column_widths(exhibit)
    side = 0 if exhibit.drawing is None else float(exhibit.drawing.attrib["viewbox"].split()[2])
    drawing = Drawing((side or sum(widths) - _GAP) + 2 * MARGIN, exhibit.title, styles)
    drawing.paragraph(exhibit.title, 18, "ink bold")
    drawing.paragraph(source.study, _TEXT)
    for word, explanation in source.marks:
        drawing.paragraph(f"{word.upper()}: {explanation}", _TEXT, "warning bold")
    drawing.y += 8
    if exhibit.drawing is not None:
        drawing.place(exhibit.drawing, MARGIN, drawing.y, side, side)
        drawing.y += side
    for rows, is_head in ((exhibit.head, True), (exhibit.body, False)):
        for row in rows:
            _draw_row(drawing, row, widths, is_head)
        if rows:
            drawing.add("path", "gridline", d=f"M{MARGIN} {drawing.y:.1f}H{drawing.width - MARGIN}")
    drawing.y += 8
    _draw_legend(drawing, exhibit.legend)
    drawing.paragraph(exhibit.caption, _SMALL)
    drawing.paragraph(f"{_('Source')}: {source.origin} {source.date}", _SMALL)
    return drawing.finished()


def _column_widths(exhibit: Exhibit) -> list[float]:
    """Text takes what it needs, up to a limit, and the drawings share the rest."""
    widths: list[float] = []
    for at, cells in enumerate(zip(*map(spread, exhibit.head + exhibit.body), strict=False)):
        own = [cell for cell in cells if cell.columns == 1]
        if any(cell.drawing is not None or cell.ruler for cell in own):
            widths.append(0)
            continue
        needs = [1.1 * text_width(cell.text, _TEXT) for cell in own]
        needs += [text_width(note, _SMALL) for cell in own for note in cell.notes]
        widths.append(min(max(needs, default=0) + 1, _WIDEST_TEXT if at else _WIDEST_NAME) + _GAP)
    each = max(_NARROWEST_DRAWING, (_WIDTH - sum(widths)) / max(1, widths.count(0)))
    return [width or each for width in widths]


def _draw_row(drawing: Drawing, row: list[Cell], widths: list[float], is_head: bool) -> None:
    edges = list(accumulate(widths, initial=MARGIN))
    starts = accumulate((cell.columns for cell in row), initial=0)
    top, bottoms = drawing.y + 2, []
    for cell, start in zip(row, starts, strict=False):
        left, right = edges[start], edges[min(start + cell.columns, len(widths))] - _GAP
        bottoms.append(_draw_cell(drawing, cell, left, right, top, is_head))
    drawing.y = max(bottoms) + 3


def _draw_cell(
    drawing: Drawing, cell: Cell, left: float, right: float, top: float, is_head: bool
) -> float:
    """Returns how far down the cell reaches."""
    width = right - left
    if cell.ruler:
        room = width / sum(map(bool, cell.ruler)) - 4
        places = ((left, ""), ((left + right) / 2, "middle"), (right, "end"))
        return max(
            drawing.write(wrapped(words, _SMALL, room), x, top, _SMALL, anchor=anchor)
            for words, (x, anchor) in zip(cell.ruler, places, strict=True)
        )
    x, anchor = (right, "end") if cell.is_figure else (left, "")
    if cell.drawing is not None:
        height = float(cell.drawing.attrib["height"])
        drawing.place(cell.drawing, left, top, width, height)
        top += height
    elif is_head:
        top = drawing.write(wrapped(cell.text, _SMALL, width), x, top, _SMALL, anchor=anchor)
    else:
        lines, kind = wrapped(cell.text, 1.1 * _TEXT, width), "ink" + " bold" * cell.is_bold
        top = drawing.write(lines, x, top + 3, _TEXT, kind, anchor)
    for note in cell.notes:
        top = drawing.write(wrapped(note, _SMALL, width), x, top, _SMALL, anchor=anchor)
    return top


def _draw_legend(drawing: Drawing, legend: list[tuple[Element | None, str]]) -> None:
    x, bottom = float(MARGIN), drawing.y
    for key, words in legend:
        indent = 0 if key is None else _KEY_WIDTH
        lines = wrapped(words, _SMALL, drawing.width - 2 * MARGIN - indent)
        width = indent + max((text_width(line, _SMALL) for line in lines), default=0)
        if x > MARGIN and x + width > drawing.width - MARGIN:
            x, drawing.y = MARGIN, bottom + 2
        if key is not None:
            _draw_key(drawing, key, x, drawing.y + _SMALL * LINE_HEIGHT / 2)
        bottom = max(bottom, drawing.write(lines, x + indent, drawing.y, _SMALL))
        x += width + _GAP
    drawing.y = bottom + 6


def _draw_key(drawing: Drawing, key: Element, x: float, y: float) -> None:
    kinds = key.attrib["class"]
    sizes = {"line": (16, 2), "band": (16, 9), "tick": (3, 12), "square": (8, 8), "faint": (6, 6)}
    width, height = next((sizes[kind] for kind in kinds.split() if kind in sizes), (0, 0))
    if width:
        box = {"x": x + 8 - width / 2, "y": y - height / 2, "width": width, "height": height}
        shape = drawing.add("rect", kinds, **box)
    else:
        shape = drawing.add("circle", kinds, cx=x + 8, cy=y, r=4.5)
    if style := key.get("style"):
        shape.set("style", style)
