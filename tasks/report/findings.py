"""The few sentences with which a report begins."""

from .compare.models import History
from .exhibit import Finding
from .figures import Figures
from .selection import Selection
from .text.summary import what_was_asked


def findings_of(figures: Figures, history: History) -> list[Finding]:
    """Returns at most five findings, the most important first."""
    models = tuple(figures.models)
    return [
        Finding("asked", models, what_was_asked(figures), section="method", replies=Selection())
    ]
