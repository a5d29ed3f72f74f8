"""The Jinja environment of every page. Whatever a template prints is escaped."""

import base64
import hashlib
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup

from ... import report_templates
from ...schemas.text import dump_json, storable
from ...schemas.versions import RELEASE
from . import wording
from .shape import system_prompts, wordings

_FILTERS = (
    *(wording.number, wording.signed, wording.brief, wording.point, wording.count),
    *(wording.percent, wording.dollars, wording.plural, wording.listing),
    *(
        wording.day,
        wording.minute,
        wording.shortened,
        wording.settings,
        wording.spelled,
        wording.quoted,
    ),
)


def render_page(template: str, **values: Any) -> str:
    """`template` is a path under report_templates/, and usually extends base.html.j2."""
    return "".join(page_parts(template, **values))


def page_parts(template: str, **values: Any) -> Iterator[str]:
    """The page piece by piece, so that a long one need not be held in memory."""
    stream = environment().get_template(template).stream(values)
    stream.enable_buffering(64)
    return map(storable, stream)


@cache
def environment() -> Environment:
    pages = Environment(
        loader=FunctionLoader(lambda name: (_source(name), name, lambda: True)),
        autoescape=True,
        undefined=StrictUndefined,
        # Indents stay: they are the spaces between sentences that stand in separate blocks.
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    pages.filters.update({show.__name__: show for show in _FILTERS}, script_json=script_json)
    pages.filters.update(named=named, wordings=wordings, system_prompts=system_prompts)
    pages.tests["web_address"] = is_web_address
    pages.globals.update(asset=asset, asset_hash=asset_hash, span=wording.span)
    pages.globals.update(number=wording.number, percent=wording.percent, NONE=wording.NONE)
    pages.globals.update(signed=wording.signed, points=wording.points, along=along, RELEASE=RELEASE)
    return pages


def asset(*names: str) -> Markup:
    """Our own style sheets or scripts, to go inside a page."""
    return Markup("".join(map(_source, names)))


def asset_hash(*names: str) -> str:
    """How a Content-Security-Policy names that inline script."""
    return "sha256-" + base64.b64encode(hashlib.sha256(asset(*names).encode()).digest()).decode()


def script_json(value: Any) -> Markup:
    """JSON that cannot end, or comment out the end of, the script element that holds it."""
    return Markup(dump_json(value).replace(b"<", b"\\u003c").decode())


def named(ids: Iterable[str], rows: Mapping[str, Any]) -> list[str]:
    return [rows[id_].label for id_ in ids]


def along(value: float, ends: tuple[float, float]) -> str:
    """A position on a chart's line, as a percentage of its length."""
    low, high = ends
    return f"{round(100 * (value - low) / (high - low), 6):.1f}%"


def is_web_address(url: str | None) -> bool:
    """Only these become links: a study file could also hold a `javascript:` address."""
    return url is not None and url.lower().startswith(("https://", "http://"))


@cache
def _source(name: str) -> str:
    return files(report_templates).joinpath(name).read_text(encoding="utf-8")
