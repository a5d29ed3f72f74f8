"""Gives each chart and table of a page its address and its files."""

import re
from collections import Counter
from html import unescape

from markupsafe import Markup

from ..pages import asset, script_json
from .as_csv import as_csv
from .as_svg import as_svg
from .reading import Exhibit, Source, read_exhibit

# Escaped text has no "<", so only the macro can write these.
_EXHIBIT = re.compile(r'<div data-exhibit="([^"]*)"(.*?)</div><!--exhibit-->', re.DOTALL)
_LONGEST_NAME = 60


class Downloads:
    """Those of one page. A template passes its body through `added_to`."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.exhibits: list[Exhibit] = []
        self._uses = Counter[str]()

    def added_to(self, html: str) -> Markup:
        return Markup(_EXHIBIT.sub(self._with_files, html))

    def files_of(self, exhibit: Exhibit) -> dict[str, str]:
        """By their suffix."""
        files = {}
        if exhibit.is_chart:
            files["svg"] = as_svg(exhibit, self.source, str(asset("styles/drawings.css")))
        if exhibit.body:
            files["csv"] = as_csv(exhibit, self.source)
        return files

    def _with_files(self, found: re.Match[str]) -> str:
        name = self._unique(unescape(found[1]))
        self.exhibits.append(exhibit := read_exhibit(found[0], name))
        files = script_json(self.files_of(exhibit))
        data = f'<script type="application/json" class="files">{files}</script>'
        return f'<div id="{name}"{found[2]}{data}</div>'

    def _unique(self, wanted: str) -> str:
        """A name that suits both an address and a file."""
        name = re.sub(r"[\W_]+", "-", wanted.lower()).strip("-")[:_LONGEST_NAME] or "table"
        self._uses[name] += 1
        return name if self._uses[name] == 1 else f"{name}_{self._uses[name]}"
