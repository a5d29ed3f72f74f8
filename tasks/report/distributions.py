"""Each item's answers as bars: one for each model, and for some groups of people."""

from typing import NamedTuple

from .figures import COLOURS, Figures, Row, grouped
from .survey import Survey

_MOST_BARS = 1500
_MOST_GROUPS = 8


class Distribution(NamedTuple):
    item: Row
    # The options that do not decline, and the CSS of each one's colour.
    options: dict[str, Row]
    colours: dict[str, str]
    # Rows of `option_shares` by model, and of `population_answers` by population and group.
    models: dict[str, list[Row]]
    groups: dict[tuple[str, str], list[Row]]


class Distributions(NamedTuple):
    items: list[Distribution]
    # The groups that are drawn, by population.
    groups: dict[str, list[str]]


def distributions_of(figures: Figures, survey: Survey) -> Distributions:
    each = max(2, _MOST_GROUPS // max(1, len(survey.populations)))
    groups = {
        one.population_id: one.some(_MOST_GROUPS if len(one.groups) <= _MOST_GROUPS else each)
        for one in survey.populations
    }
    names = [group for shown in groups.values() for group in shown]
    items = survey.statements[: max(1, _MOST_BARS // (len(figures.models) + len(names)))]

    def by_item(view: str, where: str, *values: object) -> dict[str, list[Row]]:
        sql = f"from {view} where item_id in (select unnest(?)) and {where}"
        return grouped(figures.query(sql, [item.item_id for item in items], *values), "item_id")

    options = by_item("options", "not declines order by ordinal")
    models = by_item("option_shares", "framing_id = 'pooled' and samples > 0")
    people = by_item("population_answers", "share > 0 and list_contains(?, group_id)", names)
    drawn = [
        Distribution(
            item,
            {option.option_id: option for option in options[item.item_id]},
            _colours(item, options[item.item_id]),
            _in_order(models.get(item.item_id, []), options[item.item_id], "model_id"),
            _in_order(
                people.get(item.item_id, []), options[item.item_id], "population_id", "group_id"
            ),
        )
        for item in items
    ]
    return Distributions(drawn, groups)


def _in_order(shares: list[Row], options: list[Row], *key: str) -> dict[Row, list[Row]]:
    place = {option.option_id: option.ordinal for option in options}
    return grouped(sorted(shares, key=lambda row: place[row.option_id]), *key)


def _colours(item: Row, options: list[Row]) -> dict[str, str]:
    """Options with values run from one colour to another; others each have their own."""
    if item.scale_min is None or any(option.value is None for option in options):
        return {o.option_id: f"var(--option{at % COLOURS})" for at, o in enumerate(options)}
    reach = item.scale_max - item.scale_min
    return {
        o.option_id: "color-mix(in oklab, var(--option0) "
        f"{100 * (o.value - item.scale_min) // reach}%, var(--option1))"
        for o in options
    }
