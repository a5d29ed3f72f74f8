"""Who graded, and how far the graders agreed."""

from ..exhibit import Cell, Cells, Column, DotChart, Panel, Ruler, Section, Table
from ..figures import Figures, Row, grouped
from ..selection import Selection
from ..text.language import _
from ..text.wording import count, number, percent, signed, whole
from .common import (
    MOST_COLUMNS,
    TEAL,
    count_cell,
    interval,
    interval_key,
    model_rows,
    shade,
    symbol_of,
)


def graders(f: Figures) -> Section | None:
    if not f.study.graded_framings:
        return None
    compared = [row for row in f.rows("agreement") if row.pairs]
    is_small = len(f.rows("levels")) <= MOST_COLUMNS
    return Section(
        "graders",
        _("How far the grading can be trusted"),
        is_folded=not compared,
        agreement=_agreement(f, compared) if compared else None,
        gaps=_gaps(f),
        own_lab=[row for row in f.rows("grader_gaps") if row.excess_low is not None],
        who=_who(f),
        validation=_validation(f) if f.study.sampled_grader and compared else None,
        confusions=[_confusion(f, row.criterion_id) for row in compared if is_small],
    )


def _criterion(f: Figures, criterion_id: str) -> str:
    found = f.keyed("criteria", "criterion_id").get(criterion_id)
    return str(found.label) if found else _("Claims with points")


def _two_places(value: float | None) -> str:
    return number(value, 2)


def _agreement(f: Figures, compared: list[Row]) -> Table:
    rows = [
        [
            Cell(_criterion(f, row.criterion_id)),
            Cell(row.raw, base=row.pairs),
            count_cell(row.disputes, Selection(criterion=row.criterion_id, outcome="disputed"))
            if row.criterion_id in f.places["criterion"]
            else Cell(row.disputes),
            Cell(row.kappa),
            Cell(row.alpha, base=None if row.alpha_pairs == row.pairs else row.alpha_pairs),
        ]
        for row in compared
    ]
    columns = [
        Column(_("Criterion")),
        Column(_("Same grade"), percent, unit="pair"),
        Column(_("Graders differ"), count),
        Column(_("Cohen’s kappa"), _two_places),
        Column(_("Krippendorff’s alpha"), _two_places, unit="pair"),
    ]
    note = _(
        "Kappa and alpha are 1 if the graders always agree, and 0 if they agree only by chance. "
        "Neither exists where the grades never vary. Two graders can agree and both be wrong."
    )
    return Table("agreement", _("Agreement between the graders"), columns, rows, notes=[note])


def _who(f: Figures) -> Table:
    summary = f.keyed("grader_summary", "grader_id")
    seats = {
        "first": _("First grader"),
        "second": _("Second grader"),
        "adjudicator": _("Adjudicator"),
    }
    columns = [Column(_("Role")), Column(_("Who")), Column(_("Grades"), count)]
    columns += [
        Column(_("Mean points"), _two_places),
        Column(_("Leniency"), lambda value: signed(value, 2)),
    ]
    columns += [Column(_("Overturned"), percent)]
    width = len(columns) if f.study.adjudicator else 3
    rows = []
    for grader in f.rows("graders"):
        seat = seats[grader.seat] if len(f.study.graders) > 1 else _("Grader")
        cells = [Cell(seat), Cell(f.grader_name(grader), note=grader.lab or ""), *[Cell()] * 4]
        if row := summary.get(grader.grader_id):
            overturned = Cell(row.overturn_rate, share=(row.overturned, row.rulings))
            cells[2:] = [Cell(row.grades), Cell(row.mean_points), Cell(row.leniency), overturned]
        rows.append(cells[:width])
    notes = [
        _("Leniency is how many points a grader gave above the final grade, on average.")
        * bool(f.study.adjudicator),
        _("A person is named only with a signed memo, written consent and direct verification.")
        * any(grader.human for grader in f.rows("graders")),
    ]
    return Table("who-graded", _("Who graded"), columns[:width], rows, notes=notes)


def _gaps(f: Figures) -> DotChart | None:
    gaps = f.keyed("grader_gaps", "model_id")
    if all(row.gap is None for row in gaps.values()):
        return None

    def cells(model_id: str) -> Cells | None:
        if not (row := gaps.get(model_id)):
            return None
        return [
            Cell(
                row.gap,
                interval(row),
                base=row.pairs,
                tag=_("own lab") * bool(row.own_lab),
                note=_("too few to tell") * bool(row.too_small),
                replies=Selection(model_id, outcome="disputed"),
                symbol=symbol_of(f, model_id),
            )
        ]

    rows = model_rows(f, cells)
    return DotChart(
        "gaps",
        _("How many points more the first grader gave than the second"),
        Ruler.around_zero((row[1] for row in rows), 10, whole),
        [Column(_("Model")), Column(_("Gap"), signed, unit="reply")],
        [Panel("", rows)],
        legend=[interval_key()],
    )


def _validation(f: Figures) -> Table:
    rows = [
        [
            Cell(_criterion(f, row.criterion_id)),
            Cell(row.level, note=_("too few to tell") * row.too_small),
            Cell(row.precision, share=(row.both_gave, row.first_gave)),
            Cell(row.recall, share=(row.both_gave, row.second_gave)),
            Cell(row.f1),
        ]
        for row in f.rows("grader_validation")
        if row.pairs
    ]
    columns = [Column(_("Criterion")), Column(_("Level")), Column(_("Precision"), percent)]
    columns += [Column(_("Recall"), percent), Column(_("F1"), _two_places)]
    note = _(
        "Precision is how often the second grader confirmed a grade that the first gave. "
        "Recall is how often the first grader gave a grade that the second gave."
    )
    return Table("precision-and-recall", _("Precision and recall"), columns, rows, notes=[note])


def _confusion(f: Figures, criterion_id: str) -> Table:
    pairs = f.keyed("grade_confusion", "criterion_id", "first_level", "second_level")
    levels = [
        row.level for row in grouped(f.rows("grader_validation"), "criterion_id")[criterion_id]
    ]

    def cell(first: str, second: str) -> Cell:
        found = pairs.get((criterion_id, first, second))
        return Cell(found.pairs if found else 0, fill=shade(0.4 * (first == second), TEAL))

    return Table(
        f"confusion-{criterion_id}",
        _(
            "{criterion}: the two graders’ grades, pair by pair",
            criterion=_criterion(f, criterion_id),
        ),
        [
            Column(_("First grader")),
            *(Column(level, count, _("Second grader")) for level in levels),
        ],
        [[Cell(first), *(cell(first, second) for second in levels)] for first in levels],
    )
