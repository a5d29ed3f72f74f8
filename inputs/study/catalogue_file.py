"""Reads and validates the gettext catalogue that a study names."""

import gettext
import io
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ...schemas import limits
from ...schemas.errors import InputError, Problem
from ...schemas.language import (
    MESSAGE_TAG,
    PLACEHOLDER,
    SHIPPED_LANGUAGES,
    SOURCE_LANGUAGE,
    base_language,
    check_language,
)
from ...schemas.phrases import listed, quoted
from ...schemas.rules.mappings import Raw, section
from ..tables.text_file import check_file, open_text
from .yaml_file import Document

if TYPE_CHECKING:
    from babel.messages import Catalog, Message

# A translation may do without these: one or two need no number, and a noun can be reworded.
_OPTIONAL = {"count", "item", "items", "condition", "conditions"}


def read_catalogue(document: Document, raw: Raw) -> None:
    """Replaces the catalogue's file name by its translations. Problems go to the document."""
    report = section(raw, "report")
    given, tag = report.get("catalogue"), report.get("language", SOURCE_LANGUAGE)
    try:
        language = tag if tag == SOURCE_LANGUAGE else check_language(str(tag))
    except ValueError:
        return  # the schema names that problem
    if isinstance(given, str):
        try:
            report["catalogue"] = _translations(*_text_of(given, document.path), language)
        except InputError as error:
            document.problems += error.problems
    elif base_language(language) not in (SOURCE_LANGUAGE, *SHIPPED_LANGUAGES):
        cause = (
            f"panelist has pages in {listed((SOURCE_LANGUAGE, *SHIPPED_LANGUAGES))}. For another "
            f"language, translate what `panelist catalogue {language} {language}.po` writes, and "
            "name that file as report.catalogue"
        )
        document.problems.append(document.problem(("report", "language"), cause))


def _text_of(given: str, study: Path) -> tuple[str, str]:
    """Returns a catalogue's location and text. A bundle's study.json has the text inline."""
    if "\n" in given.strip():
        return f"{study}, report.catalogue", given
    path = study.parent / given.strip().replace("\\", "/")
    check_file(path, limits.STUDY_FILE_BYTES)
    with open_text(path) as file:
        return str(path), file.read()


def _translations(path: str, given: str, language: str) -> str:
    """Returns a catalogue of only the finished translations, without comments or names."""
    from babel.messages import Catalog
    from babel.messages.pofile import write_po

    read = _parsed(path, given, language)
    done = [one for one in read if one.id and any(_forms(one.string)) and not one.fuzzy]
    problems = [
        Problem(path, f"line {one.lineno}", cause)
        for one in done
        for cause in _faults(one, read.num_plurals)
    ]
    if problems:
        raise InputError(problems)
    if not done:
        raise InputError.at(path, "", "has no translation: every msgstr is empty or marked fuzzy")
    kept, text = Catalog(), io.BytesIO()
    for one in done:
        kept.add(one.id, one.string)
    kept.mime_headers = [("Plural-Forms", read.plural_forms)]
    write_po(text, kept, width=0, omit_header=True, sort_output=True)
    return f'msgid ""\nmsgstr "Plural-Forms: {read.plural_forms}\\n"\n\n{text.getvalue().decode()}'


def _parsed(path: str, text: str, language: str) -> "Catalog":
    from babel.messages.pofile import PoFileError, read_po

    lines = re.split(r"\r\n|\r|\n", text)
    try:
        read = read_po(lines, locale=language.replace("-", "_"), abort_invalid=True)
        form_of = gettext.c2py(read.plural_expr)
        if not {form_of(n) for n in range(1000)} <= set(range(min(read.num_plurals, 6))):
            raise ValueError("Plural-Forms picks a form that it does not count")
    except PoFileError as error:
        place = f"line {error.lineno + 1}"
        raise InputError.at(path, place, "is not a line of a gettext .po file") from None
    except (ValueError, LookupError, ArithmeticError) as error:
        raise InputError.at(path, "", f"cannot be read as a gettext .po file: {error}") from None
    stated = base_language(str(read.locale_identifier).replace("_", "-")).lower()
    if read.locale and stated != base_language(language):
        cause = f"is for the language {quoted(stated)}, but report.language is {quoted(language)}"
        raise InputError.at(path, "Language", cause)
    return read


def _faults(message: "Message", plural_forms: int) -> Iterator[str]:
    source, forms = _forms(message.id)[-1], _forms(message.string)
    if message.pluralizable and len(list(filter(str.strip, forms))) != plural_forms:
        yield f"needs all {plural_forms} plural forms"
        return
    known = set(PLACEHOLDER.findall(" ".join(_forms(message.id))))
    for form in forms:
        used = set(PLACEHOLDER.findall(form))
        if not form.strip():
            yield "is only white space"
        elif unknown := sorted(used - known - {"count"} if message.pluralizable else used - known):
            yield f"has the placeholder {{{unknown[0]}}}, which its msgid has not"
        elif lost := sorted(set(PLACEHOLDER.findall(source)) - used - _OPTIONAL):
            yield f"lacks the placeholder {{{lost[0]}}}"
        elif Counter(MESSAGE_TAG.findall(form)) != Counter(MESSAGE_TAG.findall(source)):
            yield "needs the same tags, such as <em> and </em>, as its msgid"


def _forms(text: object) -> list[str]:
    return list(text) if isinstance(text, list | tuple) else [str(text or "")]
