"""Reads a study as plain mappings, in which any value may have the wrong type."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from ..parts.reply_formats import REPLY_FORMATS, FormatTraits

KeyPath = tuple[str | int, ...]
Fault = tuple[KeyPath, str]
Raw = dict[str, Any]
Entries = list[tuple[KeyPath, Raw]]


def entries(owner: Raw, key: str, above: KeyPath = ()) -> Entries:
    listing = owner.get(key)
    numbered = enumerate(listing if isinstance(listing, list) else ())
    return [((*above, key, at), entry) for at, entry in numbered if isinstance(entry, dict)]


def section(owner: Raw, key: str) -> Raw:
    value = owner.get(key)
    return value if isinstance(value, dict) else {}


def dotted(keys: KeyPath) -> str:
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys).lstrip(".")


def reply_formats(study: Raw) -> list[FormatTraits]:
    """Returns the format that each framing names. An unknown name counts as the default."""
    names = (str(framing.get("reply")) for _, framing in entries(study, "framings"))
    return [REPLY_FORMATS.get(name, REPLY_FORMATS["json"]) for name in names]


def has_choices(study: Raw) -> bool:
    """Returns whether an item needs no axis, because the study offers something else to answer."""
    formats = reply_formats(study)
    return bool(study.get("options")) or not all(one.rates_statements for one in formats)


def repeated(names: Iterable[str]) -> list[str]:
    return [name for name, uses in Counter(names).items() if uses > 1]
