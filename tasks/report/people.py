"""The groups of people that a survey's models are compared with, as rows of the views."""

from typing import NamedTuple

from ...schemas.language import N_
from .figures import MOST_GRID_CELLS, Figures, Row, by_key, grouped


class Measure(NamedTuple):
    """A column of `alignment`. `interval` is what the names of its interval's ends start with."""

    column: str
    label: str
    interval: str | None
    meaning: str


MEASURES = (
    Measure(
        "agreement",
        N_("Agreement"),
        "",
        N_("The share of a model’s cells whose option is the group’s most common one."),
    ),
    Measure(
        "similarity",
        N_("Similarity"),
        "similarity_",
        N_("How far the model’s shares of the options overlap the group’s, averaged over items."),
    ),
    Measure(
        "ordinal_similarity",
        N_("Ordinal similarity"),
        None,
        N_(
            "1 less the Wasserstein distance over the range of values: "
            "a near miss counts for less. "
            "Items without values are left out."
        ),
    ),
    Measure(
        "js_similarity",
        N_("Jensen-Shannon similarity"),
        None,
        N_("1 less the Jensen-Shannon distance between the model’s shares and the group’s."),
    ),
)


class Population(NamedTuple):
    population_id: str
    label: str
    source: str | None
    groups: list[str]
    # Pooled rows of `alignment`, by model and group.
    alignment: dict[tuple[str, str], Row]
    # Each model's rows of `closest_groups`, the highest first.
    closest: dict[str, list[Row]]
    # Rows of `population_scores`, by group and axis.
    scores: dict[tuple[str, str], Row]

    @property
    def measures(self) -> list[Measure]:
        rows = self.alignment.values()
        return [m for m in MEASURES if any(getattr(row, m.column) is not None for row in rows)]

    def some(self, most: int) -> list[str]:
        """At most that many groups, in the study's order. Those closest to a model are kept."""
        highest = {rows[0].group_id for rows in self.closest.values()}
        kept = set(sorted(self.groups, key=lambda group: group not in highest)[:most])
        return [group for group in self.groups if group in kept]

    def in_grid(self, models: int) -> list[str]:
        return self.some(max(1, MOST_GRID_CELLS // (len(MEASURES) * models)))

    def on_axis(self, axis_id: str) -> list[Row]:
        return [row for (_, on), row in self.scores.items() if on == axis_id]

    def ticks(self, axis_id: str) -> list[tuple[float, str]]:
        return [(row.score, "plain") for row in self.on_axis(axis_id)]


def populations_of(figures: Figures) -> list[Population]:
    def of(sql: str, population: Row) -> list[Row]:
        return [row for row in figures.query(sql) if row.population_id == population.population_id]

    groups = """select distinct population_id, group_ordinal, group_id from population_answers
        order by all"""
    return [
        Population(
            one.population_id,
            one.label,
            one.source,
            [row.group_id for row in of(groups, one)],
            by_key(of("from alignment where framing_id = 'pooled'", one), "model_id", "group_id"),
            grouped(of("from closest_groups", one), "model_id"),
            by_key(of("from population_scores", one), "group_id", "axis_id"),
        )
        for one in figures.rows("populations")
    ]
