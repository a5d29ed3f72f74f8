"""Writes exhibits into a page, each with its address and its files."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import singledispatchmethod
from itertools import groupby
from typing import Any
from urllib.parse import urlencode

from markupsafe import Markup

from ..exhibit import (
    Cell,
    Cells,
    Chart,
    Column,
    CompassChart,
    DotChart,
    Exhibit,
    LineChart,
    Section,
    Table,
)
from ..figures import Figures
from ..pages import render_page, script_json
from ..selection import Selection, encode
from ..source import Credit
from . import drawings
from .csv import as_csv
from .markup import element, joined
from .svg import as_svg
from .text_size import text_width

# A browser lays out a table with more cells only when the reader comes near it.
_HEAVY_CELLS = 2000
_LONGEST_NAME = 40
# In pixels. On a phone, figures that need more room than this go under their drawing.
_ROOM_FOR_FIGURES = 160
_NARROWEST_FIGURE, _ROOM_FOR_DRAWING = 60, 320


def files_of(exhibit: Exhibit, source: Credit) -> dict[str, str]:
    """Returns the files that a page offers for an exhibit, by their suffix."""
    drawn = {"svg": as_svg(exhibit, source)} if isinstance(exhibit, Chart) else {}
    return drawn | {"csv": as_csv(exhibit.as_table(), source)}


@dataclass(frozen=True)
class Html:
    """The writer of one page. Templates call `show`, `fold` and `opens`."""

    # None where exhibits cannot be downloaded.
    source: Credit | None
    # For each `Selection.run`: the address of its report, empty for this page, and its figures.
    reports: Mapping[str | None, tuple[str, Figures]]

    @property
    def without_files(self) -> "Html":
        return Html(None, self.reports)

    def section(self, section: Section, f: Figures | None = None) -> Markup:
        """Renders a section's template, without its title. The page of a `diff` has no `f`."""
        run = f and {
            "f": f,
            "study": f.study,
            "record": f.record,
            "shape": f.shape,
            "terms": f.shape.terms,
        }
        tools = {
            "show": self.show,
            "fold": self.fold,
            "opens": self.opens,
            "is_folded": section.is_folded,
        }
        return Markup(
            render_page(f"sections/{section.id}.html.j2", **tools, **run or {}, **section.values)
        )

    def show(self, shown: Exhibit | Sequence[Exhibit] | None, titled: bool = True) -> Markup:
        """Shows one exhibit, or several side by side under one legend and one caption."""
        if not shown:
            return Markup()
        if isinstance(shown, Exhibit):
            return self._figure(shown, titled, _explanation([shown]))
        figures = (self._figure(one, titled, None) for one in shown)
        return _explanation(shown) + element("div", *figures, class_="panels")

    def fold(self, *folded: Exhibit | None) -> Markup:
        """Shows only each exhibit's title, until the reader opens it."""
        return joined(
            *(
                element("details", element("summary", one.title), self.show(one, titled=False))
                for one in folded
                if one
            )
        )

    def opens(self, replies: Selection | None, *content: object, **attributes: Any) -> Markup:
        """Makes the content open these replies, if this page can reach them."""
        if opener := self._opener(replies):
            return element("button", *content, class_="open", **opener, **attributes)
        if replies and replies.run in self.reports:
            page, figures = self.reports[replies.run]
            address = f"{page}#replies?{urlencode(encode(replies, figures))}"
            return element("a", *content, class_="open", href=address, **attributes)
        return (
            element("span", *content, role="img", **attributes) if attributes else joined(*content)
        )

    def _opener(self, replies: Selection | None) -> dict[str, Any]:
        page, figures = self.reports.get(replies.run, (None, None)) if replies else (None, None)
        if page or not (replies and figures):
            return {}
        # A lone space is all replies, as an empty attribute would be left out.
        return {"data_at": " ".join(map("".join, encode(replies, figures).items())) or " "}

    def _figure(self, exhibit: Exhibit, titled: bool, explanation: Markup | None) -> Markup:
        files = self.source and script_json(files_of(exhibit, self.source))
        return element(
            "figure",
            titled and element("h3", _directed(exhibit.title)),
            self._body(exhibit),
            explanation,
            files and element("script", files, type="application/json", class_="files"),
            id=exhibit.name,
            class_="exhibit chart" if isinstance(exhibit, Chart) else "exhibit",
            data_title=exhibit.title,
        )

    @singledispatchmethod
    def _body(self, exhibit: Exhibit) -> Markup:
        raise NotImplementedError

    @_body.register
    def _table(self, table: Table) -> Markup:
        def rows(part: str, listed: Sequence[Cells]) -> Markup:
            return element(part, *(_row(row, self._cells(table.columns, row)) for row in listed))

        groups = (
            element("th", name, scope="colgroup", colspan=size)
            if name
            else element("td", colspan=size)
            for name, found in groupby(column.group for column in table.columns)
            for size in [len(list(found))]
        )
        head = element(
            "thead",
            any(column.group for column in table.columns) and element("tr", *groups),
            element("tr", *map(_heading, table.columns)),
        )
        parts = (head, rows("tbody", table.rows), table.totals and rows("tfoot", table.totals))
        is_heavy = len(table.rows) * len(table.columns) > _HEAVY_CELLS
        return element(
            "div",
            element("table", *parts, class_="grid" if table.is_dense else "narrow"),
            class_="scroll heavy" if is_heavy else "scroll",
            role="region",
            aria_label=table.title,
            tabindex=0,
        )

    @_body.register
    def _dots(self, chart: DotChart) -> Markup:
        def row(cells: Cells) -> Markup:
            name, *figures = self._cells(chart.columns, cells)
            strip = element(
                "svg",
                drawings.strip(cells[1], chart.scale),
                class_="strip",
                width="100%",
                height=drawings.STRIP_HEIGHT,
                role="img",
                data_tip=1,
                aria_label=drawings.tip(str(cells[0].value), chart.columns[1], cells[1]),
                **self._opener(cells[1].replies),
            )
            return _row(cells, [name, element("td", strip), *figures])

        # A column is as wide as the longest word above it, so that no heading breaks inside one.
        widths = [
            round(max([_NARROWEST_FIGURE, *(text_width(word, 12) + 10 for word in words)]))
            for words in (column.heading.split() for column in chart.columns[1:])
        ]
        name, *figures = map(_heading, chart.columns, [None, *widths])
        ends = (element("span", end) for end in drawings.ruler_ends(chart.scale))
        ruler = element("th", element("span", *ends, class_="ruler"))
        head = element("thead", element("tr", name, ruler, *figures))
        is_board = not chart.columns[1].is_brief
        is_roomy = (
            is_board or len(widths) * max(widths) > _ROOM_FOR_FIGURES or not chart.columns[-1].show
        )
        kind = "forest" + " board" * is_board + " roomy" * is_roomy
        panels = [
            element(
                "div",
                title and element("h4", _directed(title)),
                element("table", head, element("tbody", *map(row, rows)), class_=kind),
                style=f"--figures:{len(figures)};--figure:{max(widths)}px",
            )
            for title, rows in chart.panels
        ]
        return element(
            "div",
            *panels,
            class_="panels" if len(panels) > 1 else None,
            style=f"--panel-width:{sum(widths) + _ROOM_FOR_DRAWING}px",
        )

    @_body.register
    def _lines(self, chart: LineChart) -> Markup:
        box = f"0 0 {drawings.LINE_WIDTH} {drawings.LINE_HEIGHT}"
        panels = (
            element(
                "div",
                element("h4", _directed(line.title)),
                element("svg", drawings.line_panel(chart, line), class_="lines", viewBox=box),
            )
            for line in chart.lines
        )
        markers = ((n, label) for label, n in drawings.marker_numbers(chart).items())
        return element("div", *panels, class_="panels") + _numbered(markers, "")

    @_body.register
    def _compass(self, chart: CompassChart) -> Markup:
        parts = []
        for size, plane in drawings.planes(chart).items():
            drawn, numbered = drawings.compass(chart, plane, self._opener)
            box = f"0 0 {plane.size} {plane.size}"
            about = {"role": "group", "aria_label": chart.title}
            parts += [element("svg", drawn, class_=f"plane {size}", viewBox=box, **about)]
            parts += [_numbered(numbered, size)]
        return joined(*parts)

    def _cells(self, columns: Sequence[Column], row: Cells) -> list[Markup]:
        return [
            self._cell(column, cell, at == 0)
            for at, (column, cell) in enumerate(zip(columns, row, strict=True))
        ]

    def _cell(self, column: Column, cell: Cell, is_head: bool) -> Markup:
        text, small = column.text_of(cell), column.small_print(cell)
        tip = {"data_tip": 1, "aria_label": "; ".join([text, *small])}
        kind = "n" if column.show else "text" if len(text) > _LONGEST_NAME else "name"
        return element(
            "th" if is_head else "td",
            self.opens(
                cell.replies,
                text if column.show else _directed(text),
                **(tip if column.is_brief and small else {}),
            ),
            cell.tag and " " + element("span", cell.tag, class_="tag"),
            *(
                element("small", line, data_address=cell.anchor)
                for line in small
                if not column.is_brief
            ),
            scope="row" if is_head else None,
            class_=kind + " sure" * bool(cell.clear),
            style=cell.fill and f"background:{cell.fill}",
        )


def _row(cells: Cells, written: list[Markup]) -> Markup:
    return element("tr", *written, id=cells[0].anchor) + "\n"


def _heading(column: Column, width: int | None = None) -> Markup:
    kind, style = "n" if column.show else None, width and f"--width:{width}px"
    return element("th", _directed(column.heading), class_=kind, style=style)


def _directed(text: str) -> Markup:
    """Lets a study's text run in its own direction. A phrase of ours has isolated its names."""
    return joined(text) if "\u2068" in text else element("bdi", text)


def _numbered(entries: Iterable[tuple[int, str]], size: str) -> Markup:
    items = [element("li", element("b", n), " ", _directed(name)) for n, name in entries]
    return element("ul", *items, class_=f"legend numbered {size}") if items else Markup()


def _explanation(exhibits: Sequence[Exhibit]) -> Markup:
    keys = [
        element(
            "li",
            element("svg", drawings.symbol(symbol, 9, 8), width=18, height=16, aria_hidden="true"),
            _directed(label),
        )
        for symbol, label in dict.fromkeys(key for one in exhibits for key in one.legend)
    ]
    notes = " ".join(dict.fromkeys(note for one in exhibits for note in one.caption))
    return joined(
        keys and element("ul", *keys, class_="legend"), notes and element("p", notes, class_="note")
    )
