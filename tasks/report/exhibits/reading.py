"""Reads the HTML of one chart or table into its columns, cells, drawings and legend."""

import re
from html.parser import HTMLParser
from typing import NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder

# XML has no place for these.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u2066-\u2069]")
_WITHOUT_END_TAG = {"br", "hr", "input", "wbr"}
_NOT_TEXT = {"small", "svg"}
_LINES = {"div", "li", "p", "button", "dt", "dd", "br"}


class Source(NamedTuple):
    """What every file says about where it comes from."""

    study: str
    # The run and its protocol.
    origin: str
    date: str
    # Such as "Simulated", with its explanation.
    marks: list[tuple[str, str]]


class Cell(NamedTuple):
    text: str
    # The small print beneath it.
    notes: list[str]
    columns: int
    is_bold: bool
    is_figure: bool
    drawing: Element | None
    # The words at the left, the middle and the right of a chart's line.
    ruler: list[str]


class Exhibit(NamedTuple):
    # Its address in the page, and the name of its files.
    name: str
    title: str
    is_chart: bool
    head: list[list[Cell]]
    body: list[list[Cell]]
    # A chart that is one drawing, and not a table of them.
    drawing: Element | None
    # The key and the words of each entry.
    legend: list[tuple[Element | None, str]]
    caption: str

    @property
    def headings(self) -> list[str]:
        """One for each column, with the headings above it."""
        rows = (
            [" ".join([cell.text, *(f"({note})" for note in cell.notes)]) for cell in spread(row)]
            for row in self.head
        )
        headings = [": ".join(filter(None, above)) for above in zip(*rows, strict=False)]
        return headings or [""] * max((len(spread(row)) for row in self.body), default=0)


def read_exhibit(html: str, name: str) -> Exhibit:
    """`html` is what the macro `exhibit` of report/parts.html.j2 gives."""
    parser = _Parser()
    parser.feed(html)
    root: Element = parser.tree.close()
    parts = list(root.iterfind("*/table/*")) or list(root.iterfind("table/*"))
    head = [list(map(_cell, row)) for part in parts if part.tag == "thead" for row in part]
    body = [list(map(_cell, row)) for part in parts if part.tag != "thead" for row in part]
    legend = [
        (next((key for key in entry if _has_class(key, "key")), None), text_of(entry))
        for found in root.iter("ul")
        if _has_class(found, "legend") and not _has_class(found, "small")
        for entry in found
    ]
    caption = " ".join(text_of(one) for one in root.iter("p") if _has_class(one, "caption"))
    title, is_chart = root.attrib["data-title"], _has_class(root, "chart")
    return Exhibit(name, title, is_chart, head, body, root.find("svg"), legend, caption)


def spread(row: list[Cell]) -> list[Cell]:
    """A cell once for each column that it spans."""
    return [cell for cell in row for _ in range(cell.columns)]


def without_direction_marks(text: str) -> str:
    return _DIRECTION_MARKS.sub("", text)


def text_of(element: Element) -> str:
    return " ".join(_pieces(element).split())


def _pieces(element: Element) -> str:
    text = element.text or ""
    for child in element:
        if _has_class(child, "tag"):
            text += f" ({text_of(child)}) "
        elif child.tag not in _NOT_TEXT and not _has_class(child, "on-screen"):
            inner = child.get("aria-label") or _pieces(child)
            text += f" {inner} " if child.tag in _LINES else inner
        text += child.tail or ""
    return text


def _cell(element: Element) -> Cell:
    ruler = next((list(one) for one in element if _has_class(one, "ruler")), [])
    label = element.get("aria-label") if element.tag == "th" else None
    if (bar := element.find("svg[@class='bar']")) is not None:
        label = bar.attrib["aria-label"].replace("\n", "; ")
    is_group = element.get("scope") == "rowgroup"
    return Cell(
        "" if ruler else label or text_of(element),
        [note for small in element.iter("small") if (note := text_of(small))],
        int(element.get("colspan", 1)),
        is_group or _has_class(element, "sure") or element.find("strong") is not None,
        _has_class(element, "n"),
        element.find("svg"),
        list(map(text_of, ruler)),
    )


def _has_class(element: Element, name: str) -> bool:
    return name in element.get("class", "").split()


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.tree = TreeBuilder()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tree.start(tag, {name: _UNPRINTABLE.sub("\ufffd", text or "") for name, text in attrs})
        if tag in _WITHOUT_END_TAG:
            self.tree.end(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag not in _WITHOUT_END_TAG:
            self.tree.end(tag)

    def handle_data(self, data: str) -> None:
        self.tree.data(_UNPRINTABLE.sub("\ufffd", data))
