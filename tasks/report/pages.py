"""The Jinja environment of every page. Whatever a template prints is escaped."""

import base64
import hashlib
import re
from collections.abc import Callable, Iterator
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, FunctionLoader, StrictUndefined, pass_context
from markupsafe import Markup, escape

from ... import report_templates
from ...schemas.language import MESSAGE_TAG
from ...schemas.text import dump_json, storable
from ...schemas.versions import RELEASE
from .compiled import CompiledTemplates
from .shape import pole, system_prompts, wordings
from .text import nouns, wording
from .text.language import filled, language

_WORDINGS = (
    *(wording.number, wording.signed, wording.brief, wording.point, wording.points, wording.count),
    *(wording.percent, wording.dollars, wording.span, wording.day, wording.minute),
    *(wording.listing, wording.commas, wording.shortened, wording.settings, wording.spelled),
    *(wording.whole, wording.fraction, wording.arrow, wording.from_to, wording.period),
    *(wording.quoted, wording.isolated, wording.capitalised, nouns.plural, nouns.share),
    *(nouns.word, nouns.tally),
)
# wget would follow the `<a href` and `<img src` in Temml's strings. An escape means the same.
_TAG_IN_A_STRING = re.compile("`<(?=a |img )")
_LANGUAGE_SCRIPT = "scripts/language.js"
# What the report and the site both need to show a reply.
_REPLY_SCRIPTS = (
    *("vendor/temml.min.js", "vendor/markdown-it-footnote.min.js"),
    *("vendor/markdown-it.umd.min.js", "scripts/markdown.js"),
    *("scripts/dom.js", "replies/words.js", "replies/grades.js", "replies/reply.js"),
)
_ESCAPED_TAG = re.compile(MESSAGE_TAG.pattern.replace("<", "&lt;").replace(">", "&gt;"))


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
        bytecode_cache=CompiledTemplates(Path(__file__).read_text(encoding="utf-8")),
        autoescape=True,
        undefined=StrictUndefined,
        # Indents stay: they are the spaces between sentences that stand in separate blocks.
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    wordings_by_name: dict[str, Any] = {show.__name__: show for show in _WORDINGS}
    pages.filters.update({name: _at_each_use(show) for name, show in wordings_by_name.items()})
    pages.filters.update(script_json=script_json, pole=pole)
    pages.filters.update(wordings=wordings, system_prompts=system_prompts)
    pages.tests["web_address"] = is_web_address
    pages.globals.update(wordings_by_name, _=_translate, ngettext=_translate_counted)
    pages.globals.update(asset=asset, language=language)
    pages.globals.update(script_tags=script_tags, script_hash=script_hash)
    pages.globals.update(NONE=wording.NONE, RELEASE=RELEASE, REPLY_SCRIPTS=_REPLY_SCRIPTS)
    return pages


def _at_each_use(show: Callable[..., Any]) -> Callable[..., Any]:
    """Jinja would work out `1 | percent` as it compiles, in whichever language is then in use."""
    return pass_context(lambda _, /, *values, **named: show(*values, **named))


def _translate(message: str, /, **values: object) -> str:
    return _as_html(language().message(message), values)


def _translate_counted(one: str, many: str, amount: int, /, **values: object) -> str:
    return _as_html(language().message(one, many, amount), {"count": amount, **values})


def _as_html(message: str, values: dict[str, object]) -> str:
    """Plain text, unless the message has one of its few tags or a value is markup."""
    if not (MESSAGE_TAG.search(message) or any(isinstance(v, Markup) for v in values.values())):
        return filled(message, values)
    safe = _ESCAPED_TAG.sub(lambda tag: f"<{tag[0][4:-4]}>", str(escape(message)))
    return Markup(filled(safe, values, escape))


def script_tags(*names: str) -> Markup:
    """These scripts, with `_` and `ngettext` and the translations of their messages."""
    messages: dict[str, Any] = {"catalogues": []}
    if language().catalogues:
        from .text.messages import script_messages

        messages = script_messages([_source(one) for one in names if not one.startswith("vendor/")])
    data = Markup('<script type="application/json" id="messages">%s</script>\n')
    return data % script_json(messages) + Markup("<script>%s</script>") % asset(
        _LANGUAGE_SCRIPT, *names
    )


def script_hash(*names: str) -> str:
    """How a Content-Security-Policy names the script of `script_tags`."""
    script = asset(_LANGUAGE_SCRIPT, *names).encode()
    return "sha256-" + base64.b64encode(hashlib.sha256(script).digest()).decode()


def asset(*names: str) -> Markup:
    """Our own style sheets or scripts, to go inside a page."""
    return Markup(_TAG_IN_A_STRING.sub(r"`\\x3c", "\n".join(map(_source, names))))


def script_json(value: Any) -> Markup:
    """JSON that cannot end, or comment out the end of, the script element that holds it."""
    return Markup(dump_json(value).replace(b"<", b"\\u003c").decode())


def is_web_address(url: str | None) -> bool:
    """Only these become links: a study file could also hold a `javascript:` address."""
    return url is not None and url.lower().startswith(("https://", "http://"))


@cache
def _source(name: str) -> str:
    return files(report_templates).joinpath(name).read_text(encoding="utf-8")
