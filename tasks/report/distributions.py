"""Each item's answers as bars: one for each model, and for some groups of people."""

from itertools import accumulate
from typing import NamedTuple

from .figures import Figures, Row, grouped
from .survey import Survey

_MOST_BARS = 1500
# Parts of bars and options together. It binds only where items have many options.
_MOST_SEGMENTS = 30_000
_MOST_OPTIONS = 12
_MOST_GROUPS = 8
_COLOURS = ("#8fb7e6", "#f2b268", "#9fd0a5", "#d9a8d6", "#e6dc85", "#8fd5d8", "#eb9f9a", "#c4c1b8")


class Segment(NamedTuple):
    """One option's part of a bar."""

    option_id: str
    text: str
    colour: str
    start: float
    share: float

    @property
    def figure(self) -> tuple[str, float]:
        name = self.text if self.text == self.option_id else f"{self.text} ({self.option_id})"
        return name, self.share


class Distribution(NamedTuple):
    item: Row
    # The options that do not decline, and each one's colour. Of many, those that someone chose.
    options: dict[str, Row]
    colours: dict[str, str]
    # Rows of `option_shares` by model, and of `population_answers` by population and group.
    models: dict[str, list[Row]]
    groups: dict[tuple[str, str], list[Row]]

    @property
    def legend(self) -> list[Row]:
        """Of a long scale, only its ends."""
        options = list(self.options.values())
        is_whole = self.item.has_options or len(options) < _MOST_OPTIONS
        return options if is_whole else [options[0], options[-1]]

    def segments(self, rows: list[Row]) -> list[Segment]:
        """On a long scale, only the options that someone chose."""
        shares = {row.option_id: row.share for row in rows}
        ids = [id_ for id_ in self.options if id_ in shares or len(self.options) <= _MOST_OPTIONS]
        starts = accumulate((shares.get(id_, 0) for id_ in ids), initial=0)
        return [
            Segment(id_, self.options[id_].text, self.colours[id_], start, shares.get(id_, 0))
            for id_, start in zip(ids, starts, strict=False)
        ]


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
    items = _fitting(figures, survey.statements, len(names))

    def by_item(view: str, where: str, *values: object) -> dict[str, list[Row]]:
        sql = f"from {view} where item_id in (select unnest(?)) and {where}"
        return grouped(figures.query(sql, [item.item_id for item in items], *values), "item_id")

    options = by_item("options", "not declines order by ordinal")
    models = by_item("option_shares", "framing_id = 'pooled' and samples > 0")
    people = by_item("population_answers", "share > 0 and list_contains(?, group_id)", names)
    drawn = [
        _distribution(item, *(rows.get(item.item_id, []) for rows in (options, models, people)))
        for item in items
    ]
    return Distributions(drawn, groups)


def _distribution(
    item: Row, options: list[Row], models: list[Row], people: list[Row]
) -> Distribution:
    if item.has_options and len(options) > _MOST_OPTIONS:
        chosen = {row.option_id for row in (*models, *people)}
        options = [option for option in options if option.option_id in chosen]
    return Distribution(
        item,
        {option.option_id: option for option in options},
        _colours(item, options),
        grouped(models, "model_id"),
        grouped(people, "population_id", "group_id"),
    )


def _fitting(figures: Figures, items: list[Row], groups: int) -> list[Row]:
    """The first items, as far as their bars and the parts of those are few enough."""
    design, models = figures.study.design, len(figures.models)
    options = (len(design.options_of(design.items[item.item_id])) for item in items)
    segments = accumulate(n * (1 + groups) + models * min(n, design.per_item) for n in options)
    count = min(_MOST_BARS // (models + groups), sum(n <= _MOST_SEGMENTS for n in segments))
    return items[: max(1, count)]


def _colours(item: Row, options: list[Row]) -> dict[str, str]:
    """Options with values run from one colour to another; others each have their own."""
    if item.scale_min is None or any(option.value is None for option in options):
        return {o.option_id: _COLOURS[at % len(_COLOURS)] for at, o in enumerate(options)}
    reach = item.scale_max - item.scale_min
    return {o.option_id: _blend((o.value - item.scale_min) / reach) for o in options}


def _blend(share: float) -> str:
    """That far from the second colour to the first."""
    high, low = (bytes.fromhex(colour[1:]) for colour in _COLOURS[:2])
    return "#" + bytes(round(a + share * (b - a)) for a, b in zip(low, high, strict=True)).hex()
