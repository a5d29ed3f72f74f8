"""How often a model gives another answer when one thing about the prompt changes."""

from ..exhibit import Cell, Cells, Column, DotChart, Key, Panel, Section, Symbol, Table
from ..figures import Figures, Row, by_key, grouped
from ..selection import Selection, at_levels
from ..shape import pole
from ..text.language import _
from ..text.wording import isolated, listing, percent
from .axes import leans_clearly
from .common import (
    SHARE,
    clear_tests,
    cut_short,
    factor_name,
    interval,
    level_name,
    model_rows,
    model_table,
    symbol_of,
)

_MOST_PAIRS = 6
_FLIPPED = """
    select model_id, flatten(list(
        [(model_id, item_id, first_id), (model_id, item_id, second_id)] order by item_id, first_id
    )) as flipped
    from (
        from flipped_pairs where factor = ? and first_level = ? and second_level = ?
        qualify row_number() over (partition by model_id order by item_id, first_id) <= 500
    )
    group by all"""


def flips(f: Figures) -> Section | None:
    factors = grouped(f.rows("factor_effects"), "factor")
    charts = {
        name: _chart(f, name, rows)
        for name, rows in factors.items()
        if any(row.flips for row in rows)
    }
    if not charts:
        return None
    clear = {test.attribute for test in clear_tests(f, "flips")}
    shown = [chart for name, chart in charts.items() if name in clear]
    return Section(
        "flips",
        _("Do the answers change with the prompt?"),
        is_folded=not shown,
        charts=shown or list(charts.values()),
        details=[
            *(chart for name, chart in charts.items() if shown and name not in clear),
            _steady(f),
        ],
    )


def _chart(f: Figures, factor: str, effects: list[Row]) -> DotChart:
    by_pair = grouped(effects, "first_level", "second_level")
    tested = by_key(
        f.query("from flip_tests where factor = ?", factor),
        "model_id",
        "first_level",
        "second_level",
    )
    clear = {
        (t.model_id, t.first_id, t.second_id)
        for t in clear_tests(f, "flips")
        if t.attribute == factor
    }

    def strength(pair: tuple[str, str]) -> tuple[bool, float]:
        return max(((row.model_id, *pair) in clear, row.flip_rate or 0) for row in by_pair[pair])

    def panel(pair: tuple[str, str]) -> Panel:
        rows = by_key(by_pair[pair], "model_id")
        flipped = {row.model_id: row.flipped for row in f.query(_FLIPPED, factor, *pair)}

        def cells(model_id: str) -> Cells:
            row, test = rows[model_id], tested.get((model_id, *pair))
            replies = at_levels(f, model_id, factor, *pair).narrowed_to(flipped.get(model_id, ()))
            symbol = symbol_of(f, model_id)
            if test and test.flip_rate is not None:
                is_clear = (model_id, *pair) in clear
                return [
                    Cell(
                        test.flip_rate,
                        base=test.items,
                        reference=test.noise_rate,
                        clear=is_clear,
                        replies=replies,
                        symbol=symbol,
                    )
                ]
            share = (row.flips, row.pairs) if row.pairs else None
            return [Cell(row.flip_rate, share=share, replies=replies, symbol=symbol)]

        return Panel(listing(level_name(f, factor, level) for level in pair), model_rows(f, cells))

    drawn = sorted(by_pair, key=strength, reverse=True)[:_MOST_PAIRS]
    again = _("Asking again in the same way")
    once = _(
        "Each prompt was sent only once, so this cannot show how many answers would change just "
        "by asking again."
    )
    return DotChart(
        f"flips-{factor}",
        _("Answers that change with {factor}", factor=isolated(factor_name(factor))),
        SHARE,
        [
            Column(_("Model")),
            Column(_("Changed"), percent, unit=f.noun, reference=again, is_brief=True),
        ],
        [panel(pair) for pair in by_pair if pair in drawn],
        _("Compared"),
        legend=[Key(Symbol("tick"), again)] * (f.study.sessions > 1),
        notes=[
            once * (f.study.sessions == 1),
            cut_short(len(drawn), len(by_pair), "factor_effects"),
        ],
    )


def _steady(f: Figures) -> Table:
    alike = f.keyed("consistency", "model_id")
    leans = grouped(f.rows("robustness"), "model_id", "axis_id")

    def lean(model_id: str, axis: Row) -> Cell:
        if not leans_clearly(f, model_id, axis.axis_id) or not (
            rows := leans.get((model_id, axis.axis_id))
        ):
            return Cell()
        broken = listing(factor_name(row.factor) for row in rows if not row.holds)
        note = _("not with every {factor}", factor=broken) if broken else _("however it was asked")
        return Cell(pole(axis, rows[0].pole), note=note)

    def cells(model_id: str) -> Cells:
        row = alike.get(model_id)
        same = (
            Cell(row.rate, interval(row), (row.alike, row.items), replies=Selection(model_id))
            if row
            else Cell()
        )
        return [same, *(lean(model_id, axis) for axis in f.axes.values())]

    columns = [
        Column(_("Never changed"), percent),
        *(Column(axis.label) for axis in f.axes.values()),
    ]
    notes = [
        _("An axis is filled in where the model clearly leans to one side of it.") * bool(f.axes)
    ]
    return model_table(
        f, "what-holds", _("Answers that never changed"), columns, cells, notes=notes
    )
