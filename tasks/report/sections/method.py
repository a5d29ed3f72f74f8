"""How the figures were made, the prompts word for word, and the limits of the study."""

from ..exhibit import Cell, Column, Section, Table
from ..figures import Figures
from ..text.language import _
from ..text.wording import brief, commas, isolated


def method(f: Figures) -> Section:
    limits = f.study.report.limits
    return Section(
        "method",
        _("Method and limits"),
        is_folded=True,
        rubric=_rubric(f) if f.scorers["rubric"] else None,
        limits=[limits] if isinstance(limits, str) else limits or [],
    )


def _rubric(f: Figures) -> Table:
    points = commas(f"{isolated(row.level)} {brief(row.points, 6)}" for row in f.rows("levels"))
    return Table(
        "rubric",
        _("The rubric"),
        [
            Column(_("Criterion")),
            Column(_("Weight"), lambda weight: brief(weight, 6)),
            Column(_("What the graders are told")),
        ],
        [[Cell(row.label), Cell(row.weight), Cell(row.guide)] for row in f.rows("criteria")],
        notes=[f"{_('Points for each level:')} {points}."],
    )
