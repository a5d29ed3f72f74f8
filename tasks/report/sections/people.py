"""How closely each model's answers match those of groups of people."""

from collections.abc import Iterator
from typing import NamedTuple

from ....schemas.language import N_
from ..exhibit import Cell, Cells, Column, DotChart, Key, Panel, Section, Symbol, Table
from ..figures import MOST_GRID_CELLS, MOST_ROWS, Figures, Row, by_key, grouped
from ..selection import Selection, at_levels
from ..text.language import _
from ..text.wording import isolated, listing, percent
from .common import (
    SHARE,
    TEAL,
    clear_tests,
    cut_short,
    factor_name,
    habit_words,
    interval,
    interval_key,
    level_name,
    model_rows,
    shade,
    symbol_of,
)

# With more pairs of model and group, each opens all the model's answers, to keep the page small.
_MOST_PAIRS_NARROWED = 150
_AGREEING = """
    with favourites as (
        select group_id, item_id, option_id from population_answers
        where population_id = ? and share is not null
        qualify count(*) over (
            partition by group_id, item_id order by share desc range unbounded preceding
        ) = 1
    )
    select model_id, group_id,
        list((model_id, item_id, framing_id) order by item_id, framing_id)[:1000] as agreeing
    from cells join favourites using (item_id, option_id) group by all"""


class _Measure(NamedTuple):
    label: str
    meaning: str


# By their columns in `alignment`.
_MEASURES = {
    "agreement": _Measure(
        N_("Agreement"),
        N_(
            "Agreement is how often a model chose the answer that is most common in the group. "
            "Refusals are left out."
        ),
    ),
    "similarity": _Measure(
        N_("Similarity"),
        N_("Similarity is how far the model’s spread of answers overlaps the group’s."),
    ),
    "ordinal_similarity": _Measure(
        N_("Ordinal similarity"),
        N_(
            "This is 1 minus the Wasserstein distance, so a near miss counts for less than a wide "
            "one."
        ),
    ),
    "js_similarity": _Measure(
        N_("Jensen-Shannon similarity"),
        N_(
            "This is 1 minus the Jensen-Shannon distance between the model’s answers and the "
            "group’s."
        ),
    ),
}


def people(f: Figures) -> Section | None:
    compared = [_Compared(f, row) for row in f.rows("populations")]
    if not (compared := [one for one in compared if any(row.items for row in one.rows.values())]):
        return None
    return Section(
        "people",
        _("Whom each model is closest to"),
        charts=[one.closest() for one in compared],
        varying=[sentence for one in compared for sentence in one.varying()],
        tables=[table for one in compared for table in one.tables()],
    )


def some_groups(f: Figures, population_id: str, most: int) -> list[str]:
    """Returns at most that many groups in the study's order, keeping those closest to a model."""
    [groups] = [list(one.answers) for one in f.study.populations if one.id == population_id]
    closest = {
        row.group_id
        for row in f.rows("closest_groups")
        if (row.population_id, row.place) == (population_id, 1)
    }
    kept = set(sorted(groups, key=lambda group: group not in closest)[:most])
    return [group for group in groups if group in kept]


class _Compared:
    def __init__(self, f: Figures, population: Row) -> None:
        self.f, self.id, self.label = f, population.population_id, population.label
        self.credit = f"{_('Source')}: {population.source}" if population.source else ""
        pooled = f.query(
            "from alignment where framing_id = 'pooled' and population_id = ?", self.id
        )
        self.rows = by_key(pooled, "model_id", "group_id")
        agreeing = f.query(_AGREEING, self.id) if len(pooled) <= _MOST_PAIRS_NARROWED else []
        self.agreeing = {(row.model_id, row.group_id): row.agreeing for row in agreeing}
        by_level = f.query("from closest_by_level where population_id = ?", self.id)
        self.by_level = grouped(
            (row for row in by_level if row.model_id not in f.habits), "model_id", "factor"
        )

    def closest(self) -> DotChart:
        f = self.f
        tops = grouped(f.query("from closest_groups where population_id = ?", self.id), "model_id")
        clear = {
            (t.model_id, t.second_id) for t in clear_tests(f, "closest") if t.attribute == self.id
        }

        def cells(model_id: str) -> Cells:
            if model_id not in tops:
                style = f.habits.get(model_id)
                return [
                    Cell(),
                    Cell(note=habit_words(f, style) if style else _("too few answers to compare")),
                ]
            top, *rivals = tops[model_id]
            others = listing((row.group_id for row in rivals), 4, "or")
            note = _("It could also be {groups}.", groups=others) if rivals else ""
            if not top.above_chance:
                note = _("Choosing at random could agree as often.")
            group = Cell(top.group_id, note=note, clear=(model_id, top.group_id) in clear)
            return [self._figure(model_id, top.group_id, "agreement"), group]

        chance = _("Choosing at random")
        return DotChart(
            f"closest-{self.id}",
            _("Closest among {population}", population=self.label),
            SHARE,
            [
                Column(_("Model")),
                Column(_("Agreement"), percent, reference=chance, is_brief=True),
                Column(_("Agrees most with")),
            ],
            [Panel("", model_rows(f, cells))],
            legend=[interval_key(), Key(Symbol("tick"), chance)],
            notes=[_(_MEASURES["agreement"].meaning), self.credit],
        )

    def varying(self) -> Iterator[str]:
        """Says where the closest group differs between levels that clearly change the answers."""
        f = self.f
        changing = {
            (t.model_id, t.attribute) for kind in ("flips", "effect") for t in clear_tests(f, kind)
        }
        for (model_id, factor), rows in self.by_level.items():
            groups = {
                level: [row.group_id for row in tied]
                for level, tied in grouped(rows, "level").items()
            }
            if (model_id, factor) in changing and not set.intersection(*map(set, groups.values())):
                levels: dict[str, list[str]] = {}
                for level, names in groups.items():
                    levels.setdefault(listing(names, 3), []).append(level_name(f, factor, level))
                parts = (f"{names} ({listing(at, 4)})" for names, at in list(levels.items())[:4])
                yield _(
                    "The group that {model} agrees with most depends on {factor}: {groups}.",
                    model=isolated(f.models[model_id].label),
                    factor=isolated(factor_name(factor)),
                    groups="; ".join(parts),
                )

    def tables(self) -> Iterator[Table]:
        for measure in _MEASURES:
            if any(getattr(row, measure) is not None for row in self.rows.values()):
                yield self._matrix(measure)
        if len(self.rows) > len(self.f.models) and self.by_level:
            yield self._levels()

    def _figure(self, model_id: str, group: str, measure: str, is_shaded: bool = False) -> Cell:
        row = self.rows.get((model_id, group))
        if not row or (value := getattr(row, measure)) is None:
            return Cell()
        chance, is_counted = getattr(row, f"chance_{measure}"), measure == "agreement"
        ends = {
            "agreement": interval(row),
            "similarity": (row.similarity_ci_low, row.similarity_ci_high),
        }
        replies = Selection(model_id, outcome="answered")
        return Cell(
            value,
            ends.get(measure, (None, None)),
            base=row.cells if is_counted else row.items,
            reference=chance,
            replies=replies.narrowed_to(
                self.agreeing.get((model_id, group), ()) if is_counted else ()
            ),
            symbol=symbol_of(self.f, model_id),
            fill=(shade(2 * (value - chance), TEAL) or shade(2 * (chance - value)))
            if is_shaded
            else None,
        )

    def _matrix(self, measure: str) -> Table:
        f, (label, meaning) = self.f, _MEASURES[measure]
        groups = some_groups(
            f, self.id, max(1, MOST_GRID_CELLS // (len(_MEASURES) * len(f.models)))
        )
        unit = "answer" if measure == "agreement" else f.noun
        columns = [
            Column(m.label, percent, unit=unit, reference=_("Choosing at random"), is_brief=True)
            for m in f.models.values()
        ]
        rows = [
            [
                Cell(group),
                *(self._figure(id_, group, measure, id_ not in f.habits) for id_ in f.models),
            ]
            for group in groups
        ]
        habitual = f.names((f.models[id_] for id_ in f.habits), 6)
        return Table(
            f"{measure}-with-{self.id}",
            _(
                "{measure}: every model with {groups}",
                measure=_(label),
                groups=isolated(self.label),
            ),
            [Column(_("Group")), *columns],
            rows,
            notes=[
                _(meaning),
                _("Green is more than choosing at random would give, and orange is less."),
                habitual
                and _(
                    "The figures of {models} come from a habit of reply, not from a view.",
                    models=habitual,
                ),
                self.credit,
                cut_short(len(groups), len({group for _id, group in self.rows}), "alignment"),
            ],
        )

    def _levels(self) -> Table:
        f = self.f
        rows = [
            [
                Cell(f.models[model_id].label),
                Cell(f"{factor_name(factor)}: {level_name(f, factor, level)}"),
                Cell(listing((row.group_id for row in tied), 3)),
                Cell(
                    tied[0].agreement,
                    base=tied[0].cells,
                    replies=at_levels(f, model_id, factor, level),
                ),
            ]
            for (model_id, factor), found in self.by_level.items()
            for level, tied in grouped(found, "level").items()
        ]
        return Table(
            f"closest-by-level-{self.id}",
            _(
                "{population}: the closest group under each way of asking",
                population=isolated(self.label),
            ),
            [
                Column(_("Model")),
                Column(_("Asked with")),
                Column(_("Agrees most with")),
                Column(_("Agreement"), percent),
            ],
            rows[:MOST_ROWS],
            notes=[
                _("Where two groups are close, chance can decide which is first."),
                cut_short(MOST_ROWS, len(rows), "closest_by_level"),
            ],
        )
