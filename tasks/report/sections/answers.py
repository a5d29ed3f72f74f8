"""A grid of the answer that each model, and each group of people, gave most often to each item."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..exhibit import Cell, Cells, Column, Section, Table
from ..figures import MOST_GRID_CELLS, MOST_ROWS, Figures, Row, grouped
from ..selection import Selection
from ..text.language import _
from ..text.wording import capitalised, percent, shortened
from .common import BLUE, ORANGE, cut_short, item_cell, shade
from .people import some_groups

_MOST_ITEMS_UNFOLDED = 60
_MOST_GROUPS = 8
_LONGEST_OPTION = 40
# For options that have no values.
_FILLS = ("#c9dcf3", "#f9d9b4", "#cfe8d2", "#ecd4eb", "#f3eec2", "#c7eaec", "#f5cfcd", "#e2e0dc")


def answers(f: Figures) -> Section | None:
    if f.shape.simple:
        return None
    items = f.query(
        "from items limit ?", min(MOST_ROWS, max(1, MOST_GRID_CELLS // 4 // len(f.models)))
    )

    def of_items(view: str, where: str, *key: str) -> dict[Any, list[Row]]:
        ids = [item.item_id for item in items]
        sql = f"""select * from {view} as shares join options using (item_id, option_id)
            where list_contains(?, item_id) and {where} order by ordinal"""
        return grouped(f.query(sql, ids), *key)

    if not (
        chosen := of_items(
            "option_shares", "framing_id = 'pooled' and samples > 0", "item_id", "model_id"
        )
    ):
        return None
    people = of_items("population_answers", "share > 0", "item_id", "population_id", "group_id")
    statuses = f.query(
        """select model_id, item_id, status from samples where list_contains(?, item_id)
        group by model_id, item_id, status order by count(*), status""",
        [item.item_id for item in items],
    )
    usual = {(row.model_id, row.item_id): row.status for row in statuses}
    models = [
        _Answers(
            Column(model.label), [chosen.get((item.item_id, id_), []) for item in items], id_, usual
        )
        for id_, model in f.models.items()
    ]
    groups = [
        _Answers(
            Column(group, group=one.label),
            [people.get((item.item_id, one.population_id, group), []) for item in items],
        )
        for one in f.rows("populations")
        for group in some_groups(
            f, one.population_id, max(2, _MOST_GROUPS // len(f.study.populations))
        )
    ]
    cut = cut_short(len(items), len(f.study.items), "option_shares")
    every_group = sum(len(one.answers) for one in f.study.populations)
    heading = Column(capitalised(f.shape.terms["item"]))

    def grid(name: str, title: str, who: list[_Answers], note: str, is_anchor: bool) -> Table:
        rows = [
            [item_cell(item, is_anchor=is_anchor), *(one.usual(item, at) for one in who)]
            for at, item in enumerate(items)
        ]
        columns = [replace(one.column, group="", is_brief=True) for one in who]
        return Table(name, title, [heading, *columns], rows, notes=[note, cut])

    torn = _("A percentage is shown where not all the answers were the same.")
    return Section(
        "answers",
        _("The answers, {item} by {item}", **f.shape.terms),
        is_folded=len(items) > _MOST_ITEMS_UNFOLDED
        or bool(f.query("from option_attributes limit 1")),
        grid=grid(
            "usual-answers", _("Each model’s most common answer"), models, torn, not f.shape.rated
        ),
        people=grid(
            "peoples-answers",
            _("Each group’s most common answer"),
            groups,
            cut_short(len(groups), every_group, "population_answers"),
            False,
        )
        if groups
        else None,
        shares=_shares(f, heading, items, models + groups),
    )


class _Answers:
    """One model's or group's rows of shares, for each item in turn."""

    def __init__(
        self,
        column: Column,
        shares: list[list[Row]],
        model_id: str | None = None,
        statuses: dict[Any, str] | None = None,
    ) -> None:
        self.column, self.shares, self.model_id = column, shares, model_id
        # The most frequent status, by model and item.
        self._statuses = statuses or {}

    def replies(self, item: Row) -> Selection | None:
        return Selection(self.model_id, item.item_id) if self.model_id else None

    def usual(self, item: Row, at: int) -> Cell:
        if not (rows := self.shares[at]):
            status = self._statuses.get((self.model_id, item.item_id), "")
            reasons = {"declined": _("declined"), "malformed": _("unread")}
            return Cell(text=reasons.get(status, _("no answer")), replies=self.replies(item))
        most = max(rows, key=lambda row: row.share)
        tied = [row for row in rows if row.share == most.share]
        words = " / ".join(row.text for row in tied[:3])
        return Cell(
            words,
            text=shortened(words, _LONGEST_OPTION) + f" {percent(most.share)}" * (most.share < 1),
            share=(most.samples, most.answered) if self.model_id else None,
            fill=_fill(item, most) if len(tied) == 1 else None,
            replies=self.replies(item),
        )

    def share_of(self, item: Row, at: int, option_id: str) -> Cell:
        share = next((row.share for row in self.shares[at] if row.option_id == option_id), 0)
        return Cell(
            share if self.shares[at] else None, fill=shade(share, BLUE), replies=self.replies(item)
        )


def _fill(item: Row, option: Row) -> str | None:
    """Options with values run from orange to blue, and others each have a colour."""
    if item.scale_min is None or option.value is None:
        return _FILLS[(option.ordinal - 1) % len(_FILLS)]
    lean = 2 * (option.value - item.scale_min) / (item.scale_max - item.scale_min) - 1
    return shade(0.7 * abs(lean), BLUE if lean > 0 else ORANGE)


def _shares(f: Figures, heading: Column, items: list[Row], who: Sequence[_Answers]) -> Table:
    rows: list[Cells] = []
    most = MOST_GRID_CELLS // 2 // len(who)
    for at, item in enumerate(items):
        given = {(row.ordinal, row.option_id, row.text) for one in who for row in one.shares[at]}
        rows += (
            [item_cell(item), Cell(text), *(one.share_of(item, at, id_) for one in who)]
            for _place, id_, text in sorted(given)
        )
    columns = [heading, Column(_("Option")), *(replace(one.column, show=percent) for one in who)]
    notes = [
        cut_short(most, len(rows), "option_shares")
        or cut_short(len(items), len(f.study.items), "option_shares")
    ]
    return Table(
        "option-shares", _("How often each option was chosen"), columns, rows[:most], notes=notes
    )
