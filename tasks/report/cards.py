"""A headline figure, and a finding."""

from typing import NamedTuple

from .compare.models import Comparison
from .figures import Row
from .text.language import _
from .text.nouns import share, word
from .text.wording import commas, count, day


class Headline(NamedTuple):
    label: str
    value: str
    detail: str


class Finding(NamedTuple):
    claim: str
    evidence: str


def change_headlines(comparison: Comparison) -> list[Headline]:
    """The first also goes at the top of a report."""
    earlier = {"run": comparison.a.run_id, "date": day(comparison.a.date)}
    is_imported = comparison.a.origin == "imported" and not comparison.a.collected_at
    run = (
        _("run {run}, imported on {date}", **earlier)
        if is_imported
        else _("run {run}, of {date}", **earlier)
    )
    if comparison.has_options:
        same = _("The same status and answer as in {run}.", run=run)
        changed, how = _("Changed answer"), _("An answer both times, but not the same.")
    else:
        same = _("The same status and score as in {run}.", run=run)
        changed, how = _("Changed score"), _("A score both times, but not the same.")
    return [
        Headline(_("Cells unchanged"), share(comparison.identical, comparison.compared), same),
        Headline(
            _("Changed status"), count(comparison.status_changed), _("Another outcome altogether.")
        ),
        Headline(changed, count(comparison.score_changed), how),
        Headline(
            _("Recovered"),
            count(comparison.recovered),
            _("Changes of status in which a cell that was lost came back readable."),
        ),
    ]


def tally(row: Row, *statuses: str) -> str:
    """`3 declined, 1 mixed`, without the statuses that have none."""
    amounts = ((getattr(row, status), word(status)) for status in statuses)
    return commas(_("{amount} {status}", amount=n, status=name) for n, name in amounts if n)
