"""Finds the messages of the pages, for a catalogue and for a page's scripts."""

import io
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from babel.messages import Catalog
from babel.messages.extract import extract
from babel.messages.pofile import read_po, write_po

from ....schemas.language import SHIPPED_LANGUAGES, base_language
from .language import language, shipped_catalogue

_FOLDERS = ("report_templates", "tasks.report", "tasks.publish", "tasks.classify")
_EXTRACTORS = {".py": "python", ".j2": "jinja2.ext:babel_extract", ".js": "javascript"}
# Plural rules look at a number's last two digits, and at whether it is under 100.
_PLURAL_PERIOD = 200
_HEADER = """\
# The messages of panelist's pages. Keep each {placeholder}, and tags such as <em>.
# {item} and {items} are "statement", "question" or "item"; {condition} and {conditions} are
# "framing" or "condition". Those, and {count}, may be left out. An empty msgstr stays English."""

# One message, or its singular and its plural.
MessageId = str | tuple[str, ...]


def sources() -> Iterator[tuple[str, Path]]:
    """The files that pages are made from, by their names in the repository."""
    for name in _FOLDERS:
        folder = _folder(name)
        for path in sorted(folder.rglob("*")):
            inner = path.relative_to(folder)
            # The grading page is for the study's own graders, and stays English.
            if path.suffix in _EXTRACTORS and inner.parts[0] not in ("vendor", "grading"):
                yield f"{name.replace('.', '/')}/{inner.as_posix()}", path


def _folder(package: str) -> Path:
    return Path(import_module(f"panelist.{package}").__path__[0])


@cache
def messages_in(text: str, suffix: str) -> list[MessageId]:
    options = {"silent": "false", "parse_template_string": True}
    found = extract(_EXTRACTORS[suffix], io.BytesIO(text.encode()), options=options)
    return list(dict.fromkeys(message for _, message, _, _ in found))


def catalogue_for(tag: str) -> bytes:
    """A .po file with every message, and with the shipped translations if there are any."""
    code = base_language(tag)
    shipped = read_po(shipped_catalogue(code).split("\n")) if code in SHIPPED_LANGUAGES else None
    catalogue = Catalog(locale=tag.replace("-", "_"), fuzzy=False)
    for name, path in sources():
        for message in messages_in(path.read_text(encoding="utf-8"), path.suffix):
            known = shipped.get(message) if shipped else None
            text = known.string if known and known.id == message else None
            catalogue.add(message, text, [(name, 0)]).flags.clear()
    body = io.BytesIO()
    write_po(body, catalogue, width=0, omit_header=True, include_lineno=False)
    fields = {
        "Language": str(catalogue.locale),
        "Content-Type": "text/plain; charset=UTF-8",
        "Plural-Forms": catalogue.plural_forms,
    }
    head = "".join(f'"{name}: {value}\\n"\n' for name, value in fields.items())
    credit = "\n# A model made these translations. No native speaker has checked them." * bool(
        shipped
    )
    return f'{_HEADER}{credit}\nmsgid ""\nmsgstr ""\n{head}\n'.encode() + body.getvalue()


def script_messages(scripts: list[str]) -> dict[str, Any]:
    """What scripts/language.js needs to translate the messages of these scripts."""
    wanted = [one for text in scripts for one in messages_in(text, ".js")]
    keys = [one if isinstance(one, str) else one[0] for one in wanted]
    return {
        "catalogues": [
            {
                "forms": {key: catalogue.forms[key] for key in keys if key in catalogue.forms},
                "plurals": "".join(str(catalogue.form_of(n)) for n in range(_PLURAL_PERIOD)),
            }
            for catalogue in language().catalogues
        ]
    }


if __name__ == "__main__":
    for code in SHIPPED_LANGUAGES:
        (_folder("report_templates") / f"locales/{code}.po").write_bytes(catalogue_for(code))
