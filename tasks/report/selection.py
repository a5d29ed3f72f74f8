"""Names the replies behind a figure, and encodes that as an address in a report."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from .figures import Figures

# One id, or several.
Ids = str | tuple[str, ...]
# A model, an item and a condition.
CellKey = tuple[str, str, str]

# More would make the address, and a page of such addresses, too long.
_MOST_CELLS = 400


@dataclass(frozen=True, slots=True)
class Selection:
    """The replies that meet every field that is set. `Selection()` is all of them."""

    model: Ids = ()
    item: Ids = ()
    framing: Ids = ()
    # Axes or areas.
    topic: Ids = ()
    other_than_topic: Ids = ()
    direction: int | None = None
    # Levels of `factor`.
    level: Ids = ()
    factor: str | None = None
    criterion: Ids = ()
    # A claim of the one `item`.
    claim: Ids = ()
    cells: tuple[CellKey, ...] = ()
    panel_only: bool = False
    keyed_only: bool = False
    # A filter that the reader can change, from `outcomesOf` in scripts/selection.js.
    outcome: str | None = None
    # Another run than the report's own.
    run: str | None = None

    def narrowed_to(self, cells: Iterable[CellKey]) -> "Selection":
        """Returns only these cells, or the whole selection if they are none or too many to list."""
        listed = tuple(dict.fromkeys(cells))
        return replace(self, cells=listed) if len(listed) <= _MOST_CELLS else self


def at_levels(f: Figures, model: Ids, attribute: str, *levels: str) -> Selection:
    """Selects replies at some levels of a factor, or of a field of one such as `name.race`."""
    if all((attribute, level) in f.levels for level in levels):
        return Selection(model, factor=attribute, level=levels)
    rows = f.query(
        """select framing_id from condition_attributes
        where attribute = ? and list_contains(?, level) order by all""",
        attribute,
        levels,
    )
    return Selection(model, framing=tuple(row.framing_id for row in rows))


def encode(selection: Selection, f: Figures) -> dict[str, str]:
    """Returns the parts of the address `#replies?m=2&o=declined`. Numbers count from 1."""
    s, places = selection, f.places
    claims = f.study.design.items[_each(s.item)[0]].claims if s.claim else ()
    parts = {
        "p": "1" * s.panel_only,
        "m": _numbers(s.model, places["model"]),
        "i": _numbers(s.item, places["item"]),
        "t": _numbers(s.topic, places["topic"]),
        "f": _numbers(s.framing, places["framing"]),
        "x": _numbers(s.other_than_topic, places["topic"]),
        "d": str(s.direction or ""),
        "l": ".".join(str(f.levels[s.factor, level].n) for level in _each(s.level)),
        "c": _numbers(s.criterion, places["criterion"]),
        "k": _numbers(s.claim, {claim.id: n for n, claim in enumerate(claims, 1)}),
        "e": ".".join(
            f"{places['model'][model]}-{places['item'][item]}-{places['framing'][framing]}"
            for model, item, framing in s.cells
        ),
        "y": "1" * s.keyed_only,
        "o": s.outcome,
    }
    return {letter: value for letter, value in parts.items() if value}


def _each(ids: Ids) -> tuple[str, ...]:
    return (ids,) if isinstance(ids, str) else ids


def _numbers(ids: Ids, places: Mapping[Any, int]) -> str:
    return ".".join(str(places[one]) for one in _each(ids))
