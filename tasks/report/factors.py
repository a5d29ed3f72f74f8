"""What each factor changes, and what holds at all its levels, as rows of the views."""

from functools import cached_property
from typing import Any, NamedTuple

from .figures import Figures, Row, by_key, grouped

MOST_PAIRS = 6
MOST_LEVELS = 12


class Factor(NamedTuple):
    name: str
    levels: list[str]
    # Its rows of `factor_effects`.
    effects: list[Row]
    # The pairs of levels that are drawn, and how many were compared.
    pairs: list[tuple[str, str]]
    compared: int

    @property
    def shown_levels(self) -> list[str]:
        """Past the cap, those of the pairs that are drawn."""
        drawn = {level for pair in self.pairs for level in pair}
        few = len(self.levels) <= MOST_LEVELS
        return [level for level in self.levels if few or level in drawn]

    @property
    def measured(self) -> list[Row]:
        return [row for row in self.effects if row.pairs]


class Factors:
    """A simple study has none: its framings are compared column by column."""

    def __init__(self, figures: Figures) -> None:
        self._f = figures
        effects = [] if figures.shape.simple else figures.rows("factor_effects")
        by_factor = grouped(effects, "factor")
        self.effects = by_key(effects, "factor", "first_level", "second_level", "model_id")
        self.all = [
            _factor(name, [row.level for row in levels], by_factor[name])
            for name, levels in grouped(figures.levels.values(), "factor").items()
            if name in by_factor
        ]

    @cached_property
    def contrasts(self) -> dict[Any, Row]:
        """Those of the pairs that are drawn. The axis is None for a shift in declines."""
        rows = self._f.query(
            """from contrasts where model_id is not null
                and list_contains(?::varchar[][], [factor, first_id, second_id])""",
            [[factor.name, *pair] for factor in self.all for pair in factor.pairs],
        )
        return by_key(rows, "factor", "first_id", "second_id", "model_id", "axis_id")

    @cached_property
    def leans(self) -> dict[Any, list[Row]]:
        """The rows of `robustness` of each model and axis with a clear lean."""
        rows = self._f.query("from robustness where pole is not null")
        return grouped(rows, "model_id", "axis_id")

    def shifts_declines(self, effect: Row) -> bool:
        """`contrasts` corrects for many pairs, and `factor_effects` leaves unusable cells out."""
        key = (effect.factor, effect.first_level, effect.second_level, effect.model_id)
        if effect.decline_ci_low is None or key not in self._separated_in_declines:
            return False
        return bool(effect.decline_ci_low > 0 or effect.decline_ci_high < 0)

    @cached_property
    def _separated_in_declines(self) -> set[Row]:
        sql = """select factor, first_id, second_id, model_id from contrasts
            where separated and axis_id is null"""
        return set(self._f.each(sql))


def largest_flip(rows: list[Row]) -> Row | None:
    """One that stands out from noise comes first, and one without an interval last."""
    return max(
        rows,
        key=lambda row: (bool(row.beyond_noise), row.ci_low is not None, row.flip_rate),
        default=None,
    )


def flip_strength(rows: list[Row]) -> tuple[bool, float]:
    """For sorting: whether the largest flip rate stands out from noise, and that rate."""
    top = largest_flip(rows)
    return (bool(top.beyond_noise), top.flip_rate) if top else (False, -1)


def _factor(name: str, levels: list[str], effects: list[Row]) -> Factor:
    by_pair = grouped(effects, "first_level", "second_level")
    strengths = {
        pair: flip_strength([r for r in rows if r.pairs]) for pair, rows in by_pair.items()
    }
    drawn = sorted(by_pair, key=strengths.__getitem__, reverse=True)[:MOST_PAIRS]
    return Factor(name, levels, effects, [pair for pair in by_pair if pair in drawn], len(by_pair))
