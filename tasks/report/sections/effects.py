"""How far a model's results move when one thing about the prompt changes."""

from ..exhibit import Cell, Column, DotChart, Panel, Ruler, Section, Show, Table
from ..figures import MOST_ROWS, Figures, Row, by_key, grouped
from ..selection import at_levels
from ..text.language import _
from ..text.wording import from_to, isolated, points
from .common import (
    MOST_COLUMNS,
    cut_short,
    factor_name,
    interval,
    interval_key,
    level_name,
    model_keys,
    symbol_of,
)
from .measures import measure_of

_MOST_CHARTS = 3
_MOST_PAIRS = 6


def effects(f: Figures) -> Section | None:
    tests = f.query(
        """from tests join models using (model_id) where kind = 'effect' and difference is not null
            and measure != 'rating'
        order by clear desc, round(size, 9) desc, ordinal,
            attribute, framing, measure, first_id, second_id"""
    )
    # A model that answers by habit has no position that could shift.
    tests = [t for t in tests if not (t.model_id in f.habits and t.measure.startswith("axis:"))]
    if not any(row.difference for row in tests):
        return None
    measured = grouped(tests, "attribute", "framing", "measure").values()
    # The section `outcomes` draws the other attributes.
    charts = [
        _chart(f, rows) for rows in measured if rows[0].clear and rows[0].attribute == "framing"
    ][:_MOST_CHARTS]
    tables = [_table(f, rows) for rows in grouped(tests, "attribute").values()]
    return Section(
        "effects",
        _("What shifts the results"),
        is_folded=not charts,
        is_clear=tests[0].clear,
        charts=charts,
        tables=tables,
    )


def _measure(f: Figures, row: Row) -> tuple[str, Show]:
    """Returns what a test measures, in words, and how its difference is shown."""
    measure = measure_of(f, row.measure, row.framing)
    name, show = measure.name, measure.change
    if measure.is_share:
        name = _("{measure}, in percentage points", measure=name)
    if row.framing not in (None, "pooled") and len(f.study.framings) > 1:
        name = f"{level_name(f, 'framing', row.framing)}: {name}"
    return name, show


def _change(f: Figures, row: Row) -> Cell:
    return Cell(
        from_to(*(level_name(f, row.attribute, level) for level in (row.first_id, row.second_id)))
    )


def _shift(f: Figures, row: Row | None) -> Cell:
    if not row:
        return Cell()
    replies = at_levels(f, row.model_id, row.attribute, row.first_id, row.second_id)
    clear = None if row.raw_p is None else row.clear
    return Cell(
        row.difference,
        interval(row),
        base=row.items,
        clear=clear,
        replies=replies,
        symbol=symbol_of(f, row.model_id),
    )


def _order(f: Figures, row: Row) -> tuple[int, int, str, str]:
    """Sorts pairs of levels as the study lists them."""
    places = (f.levels.get((row.attribute, level)) for level in (row.first_id, row.second_id))
    first, second = (level.n if level else 0 for level in places)
    return first, second, row.first_id, row.second_id


def _chart(f: Figures, tests: list[Row]) -> DotChart:
    first, pairs = tests[0], list(grouped(tests, "first_id", "second_id"))
    name, show = _measure(f, first)
    drawn = [row for row in tests if (row.first_id, row.second_id) in pairs[:_MOST_PAIRS]]
    drawn.sort(key=lambda row: (row.ordinal, _order(f, row)))
    panels = [
        Panel(rows[0].label, [[_change(f, row), _shift(f, row)] for row in rows])
        for rows in grouped(drawn, "model_id").values()
    ]
    cells = (row[1] for panel in panels for row in panel.rows)
    ruler = Ruler.around_zero(cells, 0.1 if show is points else 5, show)
    if axis := f.axes.get(first.measure.removeprefix("axis:")):
        ruler = ruler._replace(left=axis.negative or "", right=axis.positive or "")
    factor = isolated(factor_name(first.attribute))
    return DotChart(
        f"effect-of-{first.attribute}-on-{first.measure}",
        _("{measure}, when the {factor} changes", measure=isolated(name), factor=factor),
        ruler,
        [Column(_("Compared")), Column(_("Change"), show, unit=f.noun, is_brief=True)],
        panels,
        _("Model"),
        legend=[*(key for key in model_keys(f) if key.symbol.shape == "dot"), interval_key()],
        notes=[cut_short(_MOST_PAIRS, len(pairs), "tests")],
    )


def _table(f: Figures, tests: list[Row]) -> Table:
    measures = grouped(tests, "framing", "measure")
    shown = list(measures)[:MOST_COLUMNS]
    changes = list(grouped(tests, "ordinal", "first_id", "second_id").values())
    rows = []
    for own in sorted(changes[:MOST_ROWS], key=lambda own: (own[0].ordinal, _order(f, own[0]))):
        found = by_key(own, "framing", "measure")
        rows.append(
            [Cell(own[0].label), _change(f, own[0]), *(_shift(f, found.get(key)) for key in shown)]
        )
    columns = [Column(*_measure(f, measures[key][0]), unit=f.noun) for key in shown]
    return Table(
        f"shifts-by-{tests[0].attribute}",
        _(
            "All results, when the {factor} changes",
            factor=isolated(factor_name(tests[0].attribute)),
        ),
        [Column(_("Model")), Column(_("Compared")), *columns],
        rows,
        notes=[
            cut_short(len(rows), len(changes), "tests")
            or cut_short(len(shown), len(measures), "tests")
        ],
    )
