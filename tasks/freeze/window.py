"""A run's window, and which models are still to be asked inside it."""

import math
import time

from ...providers.endpoint import Endpoint, panel_endpoints
from ...warehouse.ledger import Ledger
from ...warehouse.run_folder import RunFolder


def endpoints_to_ask(run: RunFolder, ledger: Ledger, *, again: bool) -> list[Endpoint]:
    if window_has_closed(run):
        return []
    return [e for e in panel_endpoints(run.study) if any(ledger.to_ask(e.id, again=again))]


def closing_time(run: RunFolder) -> float | None:
    window = run.study.window
    closes = window.closing_time(run.record.started_at) if window else None
    return closes.timestamp() if closes else None


def window_bounds(run: RunFolder) -> tuple[float, float]:
    """The earliest and the latest time at which a call to the panel may start.

    A window that is a length has no earliest time. No call can precede its own run, so one that
    seems to only shows that the clock was set back.
    """
    opens = run.study.window.opens if run.study.window else None
    return opens.timestamp() if opens else -math.inf, closing_time(run) or math.inf


def window_has_closed(run: RunFolder) -> bool:
    return (closes := closing_time(run)) is not None and time.time() > closes
