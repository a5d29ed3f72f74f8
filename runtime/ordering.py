"""Orders the calls that a resumed run still has to make."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Entry = TypeVar("Entry")


def untried_first(
    entries: Iterable[Entry], rank: Callable[[Entry], tuple[int, ...] | None]
) -> Iterator[Entry]:
    """Yields the entries that were never tried, whose `rank` is None, and then the rest by rank.

    If prompts that always fail came first, they would look like an outage at every resume.
    """
    tried = []
    for entry in entries:
        if (place := rank(entry)) is None:
            yield entry
        else:
            tried.append((place, entry))
    yield from (entry for _, entry in sorted(tried, key=lambda ranked: ranked[0]))
