"""Scores by area, by criterion and by factor, and how often each grade was given."""

from collections.abc import Iterator

from ..exhibit import Cell, Cells, Column, Section, Table
from ..figures import Figures, Row, grouped
from ..selection import Selection
from ..text.language import _
from ..text.wording import percent, whole
from .common import (
    MOST_COLUMNS,
    TEAL,
    cut_short,
    factor_name,
    first_graders_note,
    interval,
    level_name,
    model_table,
    shade,
)


def breakdown(f: Figures) -> Section | None:
    tables = [*_by_area(f), *_by_criterion(f), *_by_factor(f)]
    graded = any(row.graded for row in f.rows("level_shares")) and f.scorers["rubric"]
    grades = [_grades(f, criterion) for criterion in f.rows("criteria") if graded]
    if not (tables or grades):
        return None
    title = _("Strengths and weaknesses")
    return Section("breakdown", title, is_folded=not tables, tables=tables, grades=grades)


def _by_area(f: Figures) -> Iterator[Table]:
    if len(areas := f.rows("areas")) > 1 and (
        rows := f.keyed("leaderboard_by_area", "model_id", "area_id")
    ):
        yield model_table(
            f,
            "leaderboard-by-area",
            _("Scores by area"),
            [Column(area.label, whole, unit="reply") for area in areas],
            lambda id_: [
                _score(
                    rows.get((id_, a.area_id)), Selection(id_, topic=a.area_id, outcome="scored")
                )
                for a in areas
            ],
            notes=_notes(f),
        )


def _by_criterion(f: Figures) -> Iterator[Table]:
    if len(ids := list(f.keyed("criteria", "criterion_id"))) > 1 and f.scorers["rubric"]:
        rows = f.keyed("leaderboard_by_criterion", "model_id", "criterion_id")
        yield model_table(
            f,
            "leaderboard-by-criterion",
            _("Scores by criterion"),
            [Column(criterion.label, whole, unit="reply") for criterion in f.rows("criteria")],
            lambda id_: [
                _score(rows.get((id_, c)), Selection(id_, criterion=c, outcome="scored"))
                for c in ids
            ],
            notes=_notes(f),
        )


def _by_factor(f: Figures) -> Iterator[Table]:
    rows = f.keyed("leaderboard_by_level", "model_id", "factor", "level")

    def table(factor: str, levels: list[Row]) -> Table:
        shown = [row.level for row in levels[:MOST_COLUMNS]]
        return model_table(
            f,
            f"scores-by-{factor}",
            _("Scores by {factor}", factor=factor_name(factor)),
            [Column(level_name(f, factor, level), whole, unit="reply") for level in shown],
            lambda id_: [
                _score(
                    rows.get((id_, factor, level)),
                    Selection(id_, factor=factor, level=level, outcome="scored"),
                )
                for level in shown
            ],
            notes=[*_notes(f), cut_short(len(shown), len(levels), "leaderboard_by_level")],
        )

    return (table(*factor) for factor in grouped(f.levels.values(), "factor").items() if rows)


def _score(row: Row | None, replies: Selection) -> Cell:
    if not row:
        return Cell()
    return Cell(
        row.score,
        interval(row),
        base=row.scored,
        replies=replies,
        fill=shade((row.score or 0) / 100, TEAL),
    )


def _notes(f: Figures) -> list[str]:
    return [_("Scores are out of 100, each with its 95% interval."), first_graders_note(f)]


def _grades(f: Figures, criterion: Row) -> Table:
    shares = f.keyed("level_shares", "model_id", "criterion_id", "level")
    levels = [row.level for row in f.rows("levels")]
    is_corrected = any(row.corrected_share is not None for row in shares.values())

    def cells(model_id: str) -> Cells:
        rows = [shares[model_id, criterion.criterion_id, level] for level in levels]
        given = [
            Cell(
                row.share,
                interval(row),
                (row.responses, row.graded),
                fill=shade(row.share, TEAL),
                replies=Selection(
                    model_id,
                    criterion=row.criterion_id,
                    outcome=f"level{list(f.study.levels).index(row.level) + 1}",
                ),
            )
            for row in rows
        ]
        return given + [
            Cell(r.corrected_share, (r.corrected_low, r.corrected_high))
            for r in rows
            if is_corrected
        ]

    groups = [_("First grader"), _("Corrected")] if is_corrected else [""]
    return model_table(
        f,
        f"levels-{criterion.criterion_id}",
        _("{criterion}: how often each grade was given", criterion=criterion.label),
        [Column(level.replace("_", " "), percent, group) for group in groups for level in levels],
        cells,
    )
