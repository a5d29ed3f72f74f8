"""Works out a run's window, and which models are still to be asked inside it."""

import time

from ...providers.endpoint import Endpoint, panel_endpoints
from ...warehouse.records.ledger import Ledger
from ...warehouse.run_folder import RunFolder


def endpoints_to_ask(run: RunFolder, ledger: Ledger, *, again: bool) -> list[Endpoint]:
    if window_has_closed(run):
        return []
    return [e for e in panel_endpoints(run.study) if any(ledger.to_ask(e.id, again=again))]


def opening_time(run: RunFolder) -> float | None:
    """Returns when the window opens. A length has no start, so a clock set back stops no call."""
    window = run.study.window
    return window.opens.timestamp() if window and window.opens else None


def closing_time(run: RunFolder) -> float | None:
    window = run.study.window
    closes = window.closing_time(run.record.started_at) if window else None
    return closes.timestamp() if closes else None


def window_has_closed(run: RunFolder) -> bool:
    return (closes := closing_time(run)) is not None and time.time() > closes
