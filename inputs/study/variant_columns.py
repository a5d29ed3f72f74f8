"""Reads columns such as `text.de` and `text.de.a`, which hold one text at several levels."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from ..tables.cells import column_name, tidy
from ..tables.table_file import Row, TableFile

# The ids of each factor's levels.
LevelIds = Mapping[str, Sequence[str]]
# The levels of each column that holds a variant. A plain column has none.
Spread = dict[str, tuple[str, ...]]


def spread_of(table: TableFile, base: str, factors: LevelIds, *, needs_dot: bool = False) -> Spread:
    """Returns the columns that hold `base`. Beside a plain column, only a dot marks a variant."""
    needs_dot = needs_dot or base in table.columns
    found = {
        name: levels
        for name in table.columns
        if name.startswith(f"{base}_") and (not needs_dot or "." in table.headers[name])
        if (levels := next(_readings(name.removeprefix(base), factors), None))
    }
    return found or ({base: ()} if base in table.columns else {})


def dotted_bases(table: TableFile) -> list[str]:
    headers = (table.headers[name] for name in table.columns)
    return list(dict.fromkeys(column_name(h.partition(".")[0]) for h in headers if "." in h[1:]))


def expected_names(base: str, factors: LevelIds) -> set[str]:
    """Returns enough of a column's variant names to recognise the header row."""
    ids = [column_name(level) for levels in factors.values() for level in levels[:8]]
    return {base, *(f"{base}_{a}" for a in ids), *(f"{base}_{a}_{b}" for a in ids for b in ids)}


def gathered(
    row: Row, spread: Spread, read: Callable[[Any], Any] = tidy, *, keep_empty: bool = False
) -> Any:
    """Returns the cell of a plain column, or else a map by level. Empty text if there is none."""
    tree: dict[str, Any] = {}
    # Longer ones first, so that `text.de` never hides `text.de.a`.
    for name, levels in sorted(spread.items(), key=lambda entry: -len(entry[1])):
        value = read(row.get(name))
        if not levels:
            return value
        if value or keep_empty:
            branch = tree
            for level in levels[:-1]:
                branch = branch.setdefault(level, {})
            branch.setdefault(levels[-1], value)
    return tree or ""


def _readings(suffix: str, factors: LevelIds) -> Iterator[tuple[str, ...]]:
    """Yields each way to read `_de_a` as levels of different factors."""
    for name, levels in factors.items():
        for level in levels:
            part = f"_{column_name(level)}"
            if suffix == part:
                yield (level,)
            elif suffix.startswith(f"{part}_"):
                others = {other: ids for other, ids in factors.items() if other != name}
                yield from ((level, *rest) for rest in _readings(suffix[len(part) :], others))
