"""Each question of a benchmark, with its sources, its expected claims and its review status."""

from ..exhibit import Section
from ..figures import MOST_ROWS, Figures
from ..selection import Selection
from ..text.language import _
from .common import cut_short


def questions(f: Figures) -> Section | None:
    if f.study.scorer.on_scale:
        return None
    items = f.study.items[:MOST_ROWS]
    return Section(
        "questions",
        _("The questions"),
        is_folded=True,
        items=[(item, Selection(item=item.id)) for item in items],
        note=cut_short(len(items), len(f.study.items), "items"),
    )
