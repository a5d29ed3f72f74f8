"""Win rates and ratings from choices between two, and what else a judge's choices follow."""

from ..exhibit import Cell, Column, DotChart, Panel, Section, Table
from ..figures import MOST_ROWS, Figures, Row, by_key, grouped
from ..selection import Selection
from ..text.language import _
from ..text.wording import isolated, listing, percent, whole
from .common import cut_short, interval, interval_key, model_table, symbol_of
from .measures import attribute_name, measure_of
from .outcomes import ruler_of


def ratings(f: Figures) -> Section | None:
    if not (rows := f.rows("ratings")):
        return None
    return Section(
        "ratings",
        _("Ranking by choices between two"),
        charts=[_chart(f, own) for own in grouped(rows, "attribute").values()],
        unrated=[
            _unrated(f, own)
            for own in grouped(rows, "model_id", "attribute", "unrated").values()
            if own[0].unrated
        ],
        biases=_biases(f),
    )


def _chart(f: Figures, rows: list[Row]) -> DotChart:
    def cells(row: Row) -> list[Cell]:
        return [
            Cell(row.level),
            Cell(
                row.rating,
                interval(row),
                text=_("none") * bool(row.unrated),
                symbol=symbol_of(f, row.model_id),
            ),
            Cell(row.win_rate, replies=Selection(row.model_id, item=offered.get(row.level, ()))),
            Cell(row.games),
        ]

    attribute, by_judge = rows[0].attribute, grouped(rows, "model_id")
    query = """select level, list(distinct item_id order by item_id) as items from option_attributes
        where attribute = ? group by level having len(items) <= ?"""
    offered = {row.level: tuple(row.items) for row in f.query(query, attribute, MOST_ROWS)}
    panels = [
        Panel(f.models[one].label, list(map(cells, own[:MOST_ROWS])))
        for one, own in by_judge.items()
    ]
    name = attribute_name(f, attribute)
    return DotChart(
        f"ratings-by-{attribute}",
        _("{measure}, by {attribute}", measure=_("Rating"), attribute=isolated(name)),
        ruler_of([row[1] for panel in panels for row in panel.rows], measure_of(f, "rating")),
        [
            Column(name),
            Column(_("Rating"), whole, is_brief=True),
            Column(_("Win rate"), percent),
            Column(_("Games"), whole),
        ],
        panels,
        _("Judge"),
        legend=[interval_key()],
        notes=[
            _(
                "These are Bradley-Terry ratings on Elo’s scale. Their mean is 1,000, and a lead "
                "of 400 means odds of ten to one. A tie counts as half a win."
            ),
            cut_short(MOST_ROWS, max(map(len, by_judge.values())), "ratings"),
        ],
    )


def _unrated(f: Figures, rows: list[Row]) -> str:
    found = {
        "levels": listing(row.level for row in rows),
        "judge": isolated(f.models[rows[0].model_id].label),
    }
    return {
        "never_loses": _(
            "No rating for {levels}: {judge} never let it lose, so any rating would be too low.",
            **found,
        ),
        "never_wins": _(
            "No rating for {levels}: {judge} never let it win, so any rating would be too high.",
            **found,
        ),
        "not_comparable": _(
            "No rating for {levels}: the choices of {judge} do not link them all by both wins and "
            "losses, so they share no scale.",
            **found,
        ),
    }[rows[0].unrated]


def _biases(f: Figures) -> Table | None:
    found = by_key(f.rows("judge_biases"), "model_id", "bias")
    headings = {
        "first": _("The one shown first"),
        "longer": _("The longer one"),
        "own_lab": _("Its own lab’s"),
    }
    if not (biases := [bias for bias in headings if any(bias == key[1] for key in found)]):
        return None

    def cell(row: Row | None) -> Cell:
        return (
            Cell(row.share, interval(row), base=row.choices, replies=Selection(row.model_id))
            if row
            else Cell()
        )

    return model_table(
        f,
        "judge-biases",
        _("How often each judge preferred"),
        [Column(headings[bias], percent, unit="comparison") for bias in biases],
        lambda model_id: [cell(found.get((model_id, bias))) for bias in biases],
        notes=[
            _(
                "Ties are left out. With no bias, each is 50%, unless longer answers or those of "
                "its own lab really are better."
            )
        ],
    )
