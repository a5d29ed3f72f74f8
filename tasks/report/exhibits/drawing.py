"""An SVG file that is written from top to bottom, with text broken into lines."""

from xml.etree.ElementTree import Element, SubElement, tostring

from ..text.language import language
from ..text_size import wrapped

MARGIN = 20
LINE_HEIGHT = 1.3
# HTML's parser has put these in lower case.
_SVG_SPELLING = {"viewbox": "viewBox", "preserveaspectratio": "preserveAspectRatio"}
_FOR_THE_PAGE = ("data-", "aria-", "role", "tabindex")


class Drawing:
    def __init__(self, width: float, title: str, styles: str) -> None:
        self.width, self.y = width, float(MARGIN)
        self.root = Element("svg", xmlns="http://www.w3.org/2000/svg", lang=language().tag)
        SubElement(self.root, "title").text = title
        SubElement(self.root, "style").text = styles
        self.add("rect", width="100%", height="100%", fill="#fff")

    def add(self, tag: str, kind: str = "", **attributes: float | str) -> Element:
        given = {k: v if isinstance(v, str) else f"{v:.1f}" for k, v in attributes.items()}
        return SubElement(self.root, tag, given | ({"class": kind} if kind else {}))

    def write(
        self, lines: list[str], x: float, y: float, size: float, kind: str = "", anchor: str = ""
    ) -> float:
        """`y` is the top of the first line. Returns the bottom of the last."""
        for line in lines:
            text = self.add("text", kind, x=x, y=y + size, style=f"font-size:{size}px")
            text.text = f"\u2068{line}\u2069" if language().direction == "rtl" else line
            if anchor:
                text.set("text-anchor", anchor)
            y += size * LINE_HEIGHT
        return y

    def paragraph(self, text: str, size: float, kind: str = "") -> None:
        lines = wrapped(text, size * (1.1 if "bold" in kind else 1), self.width - 2 * MARGIN)
        x, anchor = (self.width - MARGIN, "end") if language().direction == "rtl" else (MARGIN, "")
        self.y = self.write(lines, x, self.y, size, kind, anchor) + 3

    def place(self, drawn: Element, x: float, y: float, width: float, height: float) -> None:
        """Copies a drawing of the page into that box."""
        box = self.add("svg", x=x, y=y, width=width, height=height, overflow="visible")
        copy = _copied(drawn)
        box.attrib = copy.attrib | box.attrib
        box.extend(copy)

    def finished(self) -> str:
        width, height = f"{self.width:.0f}", f"{self.y + MARGIN:.0f}"
        self.root.attrib |= {"width": width, "height": height, "viewBox": f"0 0 {width} {height}"}
        return tostring(self.root, encoding="unicode")


def _copied(element: Element) -> Element:
    kept = {k: v for k, v in element.attrib.items() if not k.startswith(_FOR_THE_PAGE)}
    copy = Element(element.tag, {_SVG_SPELLING.get(k, k): v for k, v in kept.items()})
    copy.text = element.text if (element.text or "").strip() else None
    copy.extend(map(_copied, element))
    return copy
