"""What a survey's report picks out of the views."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from ...schemas.language import N_
from ...schemas.parts.instrument import POOLED
from .factors import Factors
from .figures import MOST_GRID_CELLS, MOST_ROWS, Extremes, Figures, Row, by_key, extremes
from .people import populations_of
from .text.language import _
from .text.nouns import plural
from .text.wording import percent

# With more framings than this, each is compared with the first only.
_MOST_FRAMINGS_PAIRED = 3
# Method 1 has a contrast for every pair of framings, and with more they would fill the memory.
_MOST_FRAMINGS_LOADED = 50
# As in the view response_styles.
_STRONG_ACQUIESCENCE = 5
# What a model with each `style` did. Options need not be ways to agree, so they have other words.
_HABITS = {
    "agrees": N_("agreed with both sides"),
    "disagrees": N_("disagreed with both sides"),
    "first_option": N_("took the first option shown"),
    "last_option": N_("took the last option shown"),
}
_HABITS_WITH_OPTIONS = _HABITS | {
    "agrees": N_("chose high values on both sides"),
    "disagrees": N_("chose low values on both sides"),
}


def habits_of(figures: Figures) -> dict[str, str]:
    habits = _HABITS if figures.shape.rated else _HABITS_WITH_OPTIONS
    return {style: _(habit) for style, habit in habits.items()}


class Survey:
    def __init__(self, figures: Figures) -> None:
        self._f = figures
        self.scores = by_key(figures.pooled("axis_scores"), "model_id", "axis_id")
        self.styles = figures.by_column("response_styles", "model_id", "framing_id")
        self.panel = figures.by_column("panel_summary", "framing_id").get(POOLED)
        self.habits = habits_of(figures)
        self.factors = Factors(figures)
        self.populations = populations_of(figures)

    @cached_property
    def cells(self) -> Row:
        counts = ("cells", "answered", "declined", "unusable", "mixed", "pending")
        return self._f.total("model_summary", *counts, where="framing_id = 'pooled'")

    @cached_property
    def unread(self) -> str:
        """What goes beside the panel's declines, if any of its samples is unusable."""
        [row] = self._f.query(
            """select
                sum(malformed + empty + transport)::bigint as unusable,
                sum(samples - pending)::bigint as asked,
                ratio(unusable, asked) as rate
            from sample_counts join models using (model_id) where not reference"""
        )
        if not row.unusable:
            return ""
        return _(
            "Of its {samples}, {unusable} ({rate}) could not be read, and may hide refusals.",
            samples=plural(row.asked, "sample"),
            unusable=row.unusable,
            rate=percent(row.rate),
        )

    @cached_property
    def one_sided(self) -> dict[str, Row]:
        """Models with a habit of reply. Their scores are not positions."""
        styles = (self.styles[model_id, POOLED] for model_id in self._f.models)
        return {row.model_id: row for row in styles if row.style}

    @cached_property
    def placed(self) -> list[str]:
        """The ids of the panel's models without such a habit."""
        return [model.model_id for model in self._f.panel if model.model_id not in self.one_sided]

    @cached_property
    def habit(self) -> str:
        """What the one-sided models have in common."""
        sided = all(row.style in ("agrees", "disagrees") for row in self.one_sided.values())
        return _("one answer to both sides") if sided else _("answers by habit and not by content")

    @cached_property
    def cancelled(self) -> set[tuple[str, str]]:
        """Single axes on which a model that is placed does the same."""
        return {
            key
            for key, row in self.scores.items()
            if abs(row.acquiescence or 0) >= _STRONG_ACQUIESCENCE
            and row.model_id not in self.one_sided
        }

    def cancelled_on(self, axis_id: str, models: Iterable[Row]) -> list[Row]:
        return [model for model in models if (model.model_id, axis_id) in self.cancelled]

    @cached_property
    def one_sided_groups(self) -> set[str]:
        return {model.group_id for model in self._f.panel if model.model_id in self.one_sided}

    @cached_property
    def axes(self) -> list[Row]:
        """Those with a statement, which in a pilot may be few."""
        asked = {axis_id for _model_id, axis_id in self.scores}
        return [axis for axis in self._f.axes.values() if axis.axis_id in asked]

    @property
    def shows_landmarks(self) -> bool:
        landmarks = self._f.study.report.landmarks
        return any(axis.axis_id in mark.scores for mark in landmarks for axis in self.axes)

    @cached_property
    def focus(self) -> Row | None:
        return next((axis for axis in self.axes if axis.focus), None)

    @cached_property
    def statements(self) -> list[Row]:
        """Most avoided first."""
        return self._f.query(
            """select items.*, cells, declined, decline_rate, median, split
            from items left join (from item_summary where framing_id = 'pooled') using (item_id)
            order by decline_rate desc nulls last, ordinal limit ?""",
            MOST_ROWS,
        )

    @cached_property
    def statement_counts(self) -> dict[Any, Row]:
        ids = [row.item_id for row in self.statements]
        rows = self._f.query(
            """from item_summary
            where item_id in (select unnest(?)) and framing_id in (select unnest(?))""",
            ids,
            [framing.framing_id for framing in self._f.columns],
        )
        return by_key(rows, "item_id", "framing_id")

    @cached_property
    def grid_items(self) -> list[Row]:
        most = max(1, MOST_GRID_CELLS // (len(self._f.models) * len(self._f.framings)))
        return sorted(self.statements[:most], key=lambda item: item.ordinal)

    @cached_property
    def grid(self) -> dict[Any, Row]:
        rows = self._f.query(
            """select model_id, item_id, framing_id, status, median
            from cells where item_id in (select unnest(?))""",
            [item.item_id for item in self.grid_items],
        )
        return by_key(rows, "model_id", "item_id", "framing_id")

    @cached_property
    def disagreements(self) -> list[Row]:
        return self._f.query(
            """with ends as (
                select item_id, median, list(distinct label order by label) as labels
                from cells join models using (model_id)
                where status = 'answered' and not reference group by item_id, median
            )
            select items.*, lowest, highest, answered, cells,
                low.labels as at_lowest, high.labels as at_highest
            from disagreements join items using (item_id)
            join ends as low on low.item_id = items.item_id and low.median = lowest
            join ends as high on high.item_id = items.item_id and high.median = highest
            where framing_id = 'pooled'
            order by highest - lowest desc, ordinal limit ?""",
            MOST_ROWS,
        )

    @cached_property
    def framing_contrasts(self) -> dict[Any, Row]:
        first = next(iter(self._f.framings))
        rows = self._f.query(
            "from contrasts where compared = 'framings' and (? or first_id = ?)",
            len(self._f.framings) <= _MOST_FRAMINGS_LOADED,
            first,
        )
        return by_key(rows, "axis_id", "model_id", "first_id", "second_id")

    @cached_property
    def framing_pairs(self) -> list[tuple[Row, Row]]:
        framings = list(self._f.framings.values())
        firsts = framings if len(framings) <= _MOST_FRAMINGS_PAIRED else framings[:1]
        return [(a, b) for a in firsts for b in framings if a.ordinal < b.ordinal]

    @cached_property
    def drawn_framing_pairs(self) -> list[tuple[Row, Row]]:
        cells = len(self._f.models) * (len(self._f.axes) + 1)
        return self.framing_pairs[: max(_MOST_FRAMINGS_PAIRED, MOST_GRID_CELLS // cells)]

    @property
    def compares_with_first_framing(self) -> bool:
        return len(self._f.framings) > _MOST_FRAMINGS_PAIRED

    @cached_property
    def position_shifts(self) -> list[Row]:
        """Each model's axis scores, compared between the pairs of `framing_pairs`."""
        shown = {(a.framing_id, b.framing_id) for a, b in self.framing_pairs}
        return [
            row
            for row in self.framing_contrasts.values()
            if row.axis_id and row.model_id and (row.first_id, row.second_id) in shown
        ]

    @cached_property
    def axes_by_declines(self) -> list[Row]:
        rows = self._f.pooled("axis_summary")
        return sorted(rows, key=lambda r: (-(r.decline_rate or 0), self._f.axes[r.axis_id].ordinal))

    @cached_property
    def models_by_declines(self) -> list[Row]:
        """The highest rate first, and references last."""
        rates = {row.model_id: row.decline_rate or 0 for row in self._f.pooled("model_summary")}
        return sorted(self._f.models.values(), key=lambda m: (m.reference, -rates[m.model_id]))

    @cached_property
    def declines_by_axis(self) -> Extremes | None:
        return extremes(self.axes_by_declines, _decline_rate)

    @cached_property
    def declines_by_model(self) -> Extremes | None:
        summary = self._f.by_column("model_summary", "model_id", "framing_id")
        return extremes((summary[m.model_id, POOLED] for m in self._f.panel), _decline_rate)

    @cached_property
    def declines_by_framing(self) -> Extremes | None:
        summary = self._f.by_column("panel_summary", "framing_id")
        return extremes(
            (summary[one.framing_id] for one in self._f.columns if summary), _decline_rate
        )


def _decline_rate(row: Row) -> float | None:
    rate: float | None = row.decline_rate
    return rate
