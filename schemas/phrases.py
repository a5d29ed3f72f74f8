"""Formats the phrases that messages about invalid input share."""

import difflib
import unicodedata
from collections.abc import Iterable

_MOST_LISTED = 12
_LONGEST_QUOTED = 60
_MOST_COMPARED = 2000


def quoted(value: object) -> str:
    text = str(value)
    return repr(text if len(text) <= _LONGEST_QUOTED else text[:_LONGEST_QUOTED] + "...")


def listed(names: Iterable[str]) -> str:
    every = [name[:_LONGEST_QUOTED] for name in names]
    more = f" and {len(every) - _MOST_LISTED} more" if len(every) > _MOST_LISTED else ""
    return ", ".join(every[:_MOST_LISTED]) + more


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def suggestion(given: str, known: Iterable[str]) -> str:
    """Returns a sentence that names the nearest of `known`, or else lists them."""
    names = list(known)
    lowered = {name.lower(): name for name in names[:_MOST_COMPARED]}
    if given.isdigit() and (padded := [n for n in lowered if n.lstrip("0") == given]):
        return f"Did you mean {padded[0]}? Spreadsheets drop leading zeros unless a column is text"
    if close := difflib.get_close_matches(given.lower()[:_LONGEST_QUOTED], lowered, n=1):
        return f"Did you mean {lowered[close[0]]}?"
    return f"Choose from: {listed(names)}" if names else "There are none"


def spelling(name: str) -> str:
    """Normalises a name's case, spacing and Unicode form, for comparing it with others."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")
