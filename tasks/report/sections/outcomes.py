"""Each attribute's levels with their intervals, in the study's own units."""

import math
from collections.abc import Sequence

from ..exhibit import Cell, Column, DotChart, Panel, Ruler, Section, Table
from ..figures import MOST_ROWS, Figures, Row, by_key, grouped
from ..selection import Selection, at_levels
from ..text.language import _
from ..text.wording import isolated, number, sentences
from .common import cut_short, interval, interval_key, level_name, model_cell, symbol_of
from .measures import Measure, attribute_name, measure_of, under_framing

_MOST_CHARTS = 12
_MOST_SHOWN = 3
_MOST_LEVELS = 20


def outcomes(f: Figures) -> Section | None:
    subjects = f.query(
        """select attribute, framing, measure, bool_or(clear) as clear from tests
        where kind = 'effect' and framing is not null and difference is not null
            and attribute not in (select attribute from ratings)
        group by attribute, framing, measure
        having bool_or(first_value != 0 or second_value != 0)
        order by clear desc, round(max(size) filter (clear), 9) desc, measure = 'declined',
            attribute, framing, measure"""
    )
    means = _mean_numbers(f)
    if not (subjects or means):
        return None
    charts = [_chart(f, one) for one in subjects[:_MOST_CHARTS]]
    clear = sum(one.clear for one in subjects)
    # An audit's rates are its result, whether or not they differ.
    shown = min(_MOST_SHOWN, clear) or bool(f.study.attributes)
    areas = [table for one in subjects[:_MOST_SHOWN] if (table := _by_area(f, one))]
    return Section(
        "outcomes",
        _("How the answers depend on what was varied") if subjects else _("Mean answers"),
        is_folded=not shown and bool(subjects),
        shown=charts[:shown] or means,
        folded=[*charts[shown:], *areas, *(means if charts[:shown] else [])],
        is_varied=bool(subjects),
        is_clear=bool(clear),
    )


def _rows(f: Figures, subject: Row, areas: str) -> list[Row]:
    return f.query(
        f"""select outcomes.*, baseline, members, ranges_over
        from outcomes join attributes using (attribute, level) join models using (model_id)
        where (attribute, framing, outcome) = (?, ?, ?) and area_id {areas} 'pooled'
        order by models.ordinal, area_id, level_ordinal""",
        subject.attribute,
        subject.framing,
        subject.measure,
    )


def _replies(f: Figures, row: Row) -> Selection:
    is_option = row.members is None
    return (
        Selection(row.model_id)
        if is_option
        else at_levels(f, row.model_id, row.attribute, row.level)
    )


def _level(f: Figures, row: Row) -> Cell:
    return Cell(
        row.estimate,
        interval(row),
        base=row.samples,
        replies=_replies(f, row),
        symbol=symbol_of(f, row.model_id),
    )


def _title(f: Figures, subject: Row, measure: Measure) -> str:
    name = isolated(attribute_name(f, subject.attribute))
    return under_framing(
        f, subject, _("{measure}, by {attribute}", measure=isolated(measure.name), attribute=name)
    )


def _chart(f: Figures, subject: Row) -> DotChart:
    rows, measure = _rows(f, subject, "="), measure_of(f, subject.measure, subject.framing)
    about = (subject.attribute, subject.framing, subject.measure)
    tests = by_key(
        f.query("from tests where (attribute, framing, measure) = (?, ?, ?)", *about),
        "model_id",
        "second_id",
    )

    def cells(row: Row) -> list[Cell]:
        test = tests.get((row.model_id, row.level))
        difference = Cell(text=_("baseline") * row.baseline)
        if test:
            difference = Cell(
                test.difference, interval(test), clear=None if test.raw_p is None else test.clear
            )
        return [
            Cell(level_name(f, row.attribute, row.level)),
            _level(f, row),
            difference,
            *[Cell(row.impact_ratio)] * measure.is_share,
        ]

    by_model = grouped(rows, "model_id")
    panels = [
        Panel(f.models[one].label, list(map(cells, own[:_MOST_LEVELS])))
        for one, own in by_model.items()
    ]
    columns = [
        Column(attribute_name(f, subject.attribute)),
        Column(measure.name, measure.level, is_brief=True),
        Column(_("Difference"), measure.change, is_brief=True),
        *[Column(_("Impact ratio"), lambda ratio: number(ratio, 2))] * measure.is_share,
    ]
    ratio = sentences(
        _("Differences are in percentage points."),
        _("The impact ratio is a level’s rate divided by the highest rate."),
    )
    scale = ruler_of([row[1] for panel in panels for row in panel.rows], measure)
    if measure.kind == "axis":
        axis = f.axes[measure.subject]
        scale = Ruler(-10, 10, measure.level, axis.negative or "", axis.positive or "")
    return DotChart(
        f"{subject.measure}-by-{subject.attribute}",
        _title(f, subject, measure),
        scale,
        columns,
        panels,
        _("Model"),
        legend=[interval_key()],
        notes=[
            sentences(_ranges_over(f, rows[0]), ratio * measure.is_share),
            cut_short(_MOST_LEVELS, max(map(len, by_model.values())), "outcomes"),
        ],
    )


def _ranges_over(f: Figures, row: Row) -> str:
    texts = {
        "items": _("The intervals allow for the choice of {items}.", **f.shape.terms),
        "conditions": _(
            "There are few {items}, so the intervals hold only for these, over the other things "
            "that were varied.",
            **f.shape.terms,
        ),
        "sessions": _(
            "There are few {items}, so the intervals hold only for these, over repeated asking.",
            **f.shape.terms,
        ),
    }
    members = _(
        "They also allow for differences between the single levels of {factor} within a group.",
        factor=isolated(row.attribute.partition(".")[0]),
    )
    return sentences(texts[row.ranges_over], members * ((row.members or 0) > 1))


def ruler_of(cells: Sequence[Cell], measure: Measure) -> Ruler:
    """Returns a range between round numbers that holds these values. A share's starts at 0."""
    ends = [
        end for one in cells for end in (one.value, *one.interval) if isinstance(end, int | float)
    ]
    low, high = 0 if measure.is_share else min(ends, default=0), max(ends, default=1)
    step = 10 ** math.floor(math.log10(high - low or abs(high) or 1))
    low, high = step * math.floor(round(low / step, 9)), step * math.ceil(round(high / step, 9))
    return Ruler(low, max(high, low + step), measure.level)


def _by_area(f: Figures, subject: Row) -> Table | None:
    if not (rows := _rows(f, subject, "!=")):
        return None
    measure, areas = measure_of(f, subject.measure, subject.framing), f.keyed("areas", "area_id")
    columns = [Column(_("Model")), Column(_("Area")), Column(attribute_name(f, subject.attribute))]
    columns += [Column(measure.name, measure.level)]
    columns += [Column(_("Impact ratio"), lambda ratio: number(ratio, 2))] * measure.is_share
    cells = [
        [
            model_cell(f, row.model_id),
            Cell(areas[row.area_id].label),
            Cell(level_name(f, row.attribute, row.level)),
            _level(f, row),
        ]
        + [Cell(row.impact_ratio)] * measure.is_share
        for row in rows[:MOST_ROWS]
    ]
    return Table(
        f"{subject.measure}-by-{subject.attribute}-and-area",
        _("{title}, in each area", title=_title(f, subject, measure)),
        columns,
        cells,
        notes=[cut_short(len(cells), len(rows), "outcomes")],
    )


def _mean_numbers(f: Figures) -> list[DotChart]:
    charts = []
    rows = f.query("from mean_numbers join models using (model_id) order by framing, ordinal")
    for framing, own in grouped(rows, "framing").items():
        measure = measure_of(f, "value", framing)
        asked = tuple(
            one.framing_id for one in f.framings.values() if one.base_framing_id == framing
        )
        cells = [
            Cell(
                row.mean,
                interval(row),
                base=row.samples,
                symbol=symbol_of(f, row.model_id),
                replies=Selection(row.model_id, framing=asked),
            )
            for row in own
        ]
        named = [[model_cell(f, row.model_id), cell] for row, cell in zip(own, cells, strict=True)]
        columns = [Column(_("Model")), Column(measure.name, measure.level)]
        title, scale = under_framing(f, own[0], measure.name), ruler_of(cells, measure)
        charts.append(
            DotChart(
                f"mean-{framing}",
                title,
                scale,
                columns,
                [Panel("", named)],
                legend=[interval_key()],
            )
        )
    return charts
