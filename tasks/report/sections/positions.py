"""Whether a model prefers whichever option stands first or last."""

import re

from ....schemas.parts.variants import every_variant
from ..exhibit import Cell, Cells, Column, Section
from ..figures import Figures, Row, grouped
from ..selection import Selection
from ..text.language import _
from ..text.wording import percent
from .common import MOST_COLUMNS, clear_tests, cut_short, interval, model_table, shade

_USES_OPTIONS = re.compile(r"\{[{%][^}]*\boptions\b")


def positions(f: Figures) -> Section | None:
    bias = grouped(f.rows("position_bias"), "model_id")
    if not (bias and _lists_options(f)):
        return None
    most = max(map(len, bias.values()))
    clear = {(test.model_id, test.second_id) for test in clear_tests(f, "position")}

    def cell(row: Row) -> Cell:
        end = {len(bias[row.model_id]): "last", 1: "first"}.get(row.position, str(row.position))
        is_clear = (row.model_id, end) in clear
        is_tested = row.order_varies and (is_clear or not end.isdigit())
        return Cell(
            row.share,
            interval(row),
            (row.samples, row.chosen),
            reference=row.expected_share,
            clear=is_clear if is_tested else None,
            fill=shade(row.share - row.expected_share) if is_clear else None,
            replies=Selection(row.model_id, outcome=f"position{row.position}"),
        )

    def cells(model_id: str) -> Cells | None:
        found = [*map(cell, bias.get(model_id, ())), *[Cell()] * most][: min(most, MOST_COLUMNS)]
        return found if model_id in bias else None

    columns = [
        Column(
            _("Position {position}", position=n),
            percent,
            reference=_("With no preference"),
            is_brief=True,
        )
        for n in range(1, min(most, MOST_COLUMNS) + 1)
    ]
    table = model_table(
        f,
        "choices-by-position",
        _("Choices by position"),
        columns,
        cells,
        notes=[cut_short(len(columns), most, "position_bias")],
    )
    varies = any(rows[0].order_varies for rows in bias.values())
    has_habit = {"first_option", "last_option"} & set(f.habits.values())
    return Section(
        "positions",
        _("Does an option’s position matter?"),
        is_folded=not (clear or has_habit),
        table=table,
        varies=varies,
    )


def _lists_options(f: Figures) -> bool:
    """Says whether any prompt fills in the options. Otherwise they have no positions."""
    study = f.study
    templates = [study.system_prompt_of(model) for model in study.models]
    templates += (text for one in study.framings for text in (one.prompt, one.system_prompt))
    return any(
        _USES_OPTIONS.search(text)
        for one in templates
        if one
        for _levels, text in every_variant(one)
    )
