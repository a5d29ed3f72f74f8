"""Translates the messages of pages into the study's language.

    _("{model} leads by {gap} points.", model=name, gap=number(gap))
    ngettext("{count} reply was reused.", "{count} replies were reused.", kept)

Python, templates and scripts mark a message alike; docs/extending.md has the rules.
"""

import gettext
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property, lru_cache
from importlib.resources import files
from typing import NamedTuple

from babel import Locale
from babel.numbers import format_decimal

from .... import report_templates
from ....schemas.language import PLACEHOLDER, SHIPPED_LANGUAGES, SOURCE_LANGUAGE, base_language
from ....schemas.parts.fields import ReportOptions


class Catalogue(NamedTuple):
    # By the English message, or its singular: one translation, or one for each plural form.
    forms: dict[str, tuple[str, ...]]
    form_of: Callable[[int], int]


class PageLanguage:
    """A message comes from the study's own catalogue, else from the shipped one, else as it is."""

    def __init__(self, tag: str = SOURCE_LANGUAGE, own: str | None = None) -> None:
        self.tag, self.has_own = tag, bool(own)
        self.is_shipped = base_language(tag) in SHIPPED_LANGUAGES
        self.is_english = base_language(tag) == SOURCE_LANGUAGE
        texts = [own, shipped_catalogue(base_language(tag)) if self.is_shipped else None]
        self.catalogues = [_catalogue(text) for text in texts if text]

    @cached_property
    def locale(self) -> Locale:
        # The messages are in British English, which writes the day before the month.
        return Locale.parse("en-GB" if self.tag == SOURCE_LANGUAGE else self.tag, sep="-")

    @cached_property
    def direction(self) -> str:
        return self.locale.text_direction

    def message(self, one: str, many: str | None = None, amount: int = 1) -> str:
        for catalogue in self.catalogues:
            forms = catalogue.forms.get(one, ())
            if (at := 0 if many is None else catalogue.form_of(amount)) < len(forms):
                return forms[at]
        return one if many is None or amount == 1 else many


_ENGLISH = PageLanguage()
_current = ContextVar("language", default=_ENGLISH)
_language = lru_cache(maxsize=8)(PageLanguage)


def language() -> PageLanguage:
    return _current.get()


@contextmanager
def in_language(options: ReportOptions) -> Iterator[None]:
    """Outside it, everything is in English."""
    token = _current.set(_language(options.language, options.catalogue))
    try:
        yield
    finally:
        _current.reset(token)


def _(message: str, /, **values: object) -> str:
    return filled(language().message(message), values)


def ngettext(one: str, many: str, amount: int, /, **values: object) -> str:
    """`amount` picks the plural form, and is the placeholder `{count}`."""
    return filled(language().message(one, many, amount), {"count": amount, **values})


def filled(message: str, values: dict[str, object], show: Callable[[object], str] = str) -> str:
    """A whole number is written as the locale writes it."""

    def text_of(name: str) -> str:
        value = values.get(name, f"{{{name}}}")
        return whole_number(value, language()) if type(value) is int else show(value)

    return PLACEHOLDER.sub(lambda found: text_of(found[1]), message)


@lru_cache(maxsize=4096)
def whole_number(value: int, into: PageLanguage) -> str:
    return format_decimal(value, locale=into.locale)


def shipped_catalogue(code: str) -> str:
    return files(report_templates).joinpath(f"locales/{code}.po").read_text(encoding="utf-8")


def _catalogue(text: str) -> Catalogue:
    from babel.messages.pofile import read_po

    read, forms = read_po(text.split("\n")), {}
    for message in read:
        key = message.id if isinstance(message.id, str) else message.id[0]
        found = (message.string,) if isinstance(message.string, str) else message.string
        if key and found and all(found):
            forms[key] = tuple(found)
    return Catalogue(forms, gettext.c2py(read.plural_expr))
