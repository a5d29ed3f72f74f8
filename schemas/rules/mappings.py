"""Walking a study as plain mappings, in which any value may have the wrong shape."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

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


def has_choices(study: Raw) -> bool:
    """Whether every item has options, if only the study's or the points of its scale."""
    return bool(study.get("options")) or any(
        framing.get("reply") == "choice" for _, framing in entries(study, "framings")
    )


def repeated(names: Iterable[str]) -> list[str]:
    return [name for name, uses in Counter(names).items() if uses > 1]
