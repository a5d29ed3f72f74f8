"""The expected claims that answers most often lack, and the faults that they most often make."""

from ..exhibit import Cell, Column, Section, Table
from ..figures import Figures
from ..selection import Selection
from ..text.language import _
from ..text.wording import brief, count, shortened
from .common import count_cell, cut_short

_MOST_CLAIMS = 8


def claims(f: Figures) -> Section | None:
    missed = _table(
        f,
        "missed",
        "coalesce(claims.points, 0) >= 0",
        _("Points most often left out"),
        _("Replies without it"),
    )
    faults = _table(
        f, "made", "claims.points < 0", _("Faults most often made"), _("Replies with it")
    )
    if not (missed or faults):
        return None
    return Section("claims", _("What the answers lack"), missed=missed, faults=faults)


def _table(f: Figures, outcome: str, which: str, title: str, heading: str) -> Table | None:
    found = f.query(
        f"""select claim_summary.*, claims.text, items.text as question, {outcome} as times
        from claim_summary join claims using (item_id, claim_id) join items using (item_id)
        where times > 0 and {which}
        order by round(times / marked, 9) desc, times desc, ordinal, claim_id"""
    )
    columns = [Column(_("Claim")), Column(heading, count), Column(_("Graders differ"), count)]
    width = 3 if f.study.adjudicator else 2
    rows = []
    for row in found[:_MOST_CLAIMS]:
        about = {"item": row.item_id, "claim": row.claim_id, "panel_only": True}
        points = "" if row.points is None else brief(row.points, 6, True)
        cells = [
            Cell(row.text, tag=points, note=f"{row.item_id} · {shortened(row.question, 160)}"),
            Cell(share=(row.times, row.marked), replies=Selection(**about, outcome=outcome)),
            count_cell(row.contested, Selection(**about, outcome="contested")),
        ]
        rows.append(cells[:width])
    note = cut_short(len(rows), len(found), "claim_summary")
    return Table(f"claims-{outcome}", title, columns[:width], rows, notes=[note]) if rows else None
