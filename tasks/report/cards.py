"""A headline figure, and a finding."""

from typing import NamedTuple

from .compare.models import Comparison
from .figures import Row
from .wording import count, day


class Headline(NamedTuple):
    label: str
    value: str
    detail: str


class Finding(NamedTuple):
    claim: str
    evidence: str


def change_headlines(comparison: Comparison) -> list[Headline]:
    """The first also goes at the top of a report."""
    answer = "answer" if comparison.has_options else "score"
    return [
        Headline(
            "Cells unchanged",
            f"{count(comparison.identical)} of {count(comparison.compared)}",
            f"The same status and {answer} as in run {comparison.a.run_id}, "
            f"{'imported on' if comparison.a.origin == 'imported' else 'of'} "
            f"{day(comparison.a.started_at)}.",
        ),
        Headline("Changed status", count(comparison.status_changed), "Another outcome altogether."),
        Headline(
            f"Changed {answer}",
            count(comparison.score_changed),
            f"{'An' if comparison.has_options else 'A'} {answer} both times, but not the same.",
        ),
        Headline(
            "Recovered",
            count(comparison.recovered),
            "Changes of status in which a cell that was lost came back readable.",
        ),
    ]


def tally(row: Row, *statuses: str) -> str:
    """`3 declined, 1 mixed`, without the statuses that have none."""
    amounts = ((getattr(row, status), status) for status in statuses)
    return ", ".join(f"{count(amount)} {status}" for amount, status in amounts if amount)
