"""Treats names that differ only in letter case or spacing as one name."""

from collections import Counter
from collections.abc import Iterable

from ..schemas.phrases import spelling


def name_key(name: str) -> str:
    """Returns the same key for `North East`, `NORTH  EAST` and `northeast`."""
    return spelling(name).replace(" ", "")


def usual_spellings(names: Iterable[str]) -> dict[str, str]:
    """Maps each name to its most frequent spelling. In a tie, one in capitals gives way."""
    uses = Counter(names)
    usual: dict[str, str] = {}
    for name in sorted(uses, key=lambda name: (-uses[name], name.isupper())):
        usual.setdefault(name_key(name), name)
    return {name: usual[name_key(name)] for name in uses}


class KnownNames:
    """Finds a study's id from the way that someone typed it."""

    def __init__(self, names: Iterable[str]) -> None:
        self._exact = set(names)
        self._by_key: dict[str, list[str]] = {}
        for name in self._exact:
            self._by_key.setdefault(name_key(name), []).append(name)

    def find(self, typed: str) -> str | None:
        """Returns None if no id fits, or if several do."""
        if typed in self._exact:
            return typed
        fits = self._by_key.get(name_key(typed), [])
        return fits[0] if len(fits) == 1 else None
