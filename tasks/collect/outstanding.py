"""What a run still has to ask its panel, and writing off what it never will."""

import time
from collections import Counter

from ...providers.progress import Tally
from ...schemas.journal import gave_up
from ...warehouse.journal import JournalWriter
from ...warehouse.ledger import Ledger
from ...warehouse.pricing import price_of
from ...warehouse.run_folder import RunFolder
from ..freeze.window import window_has_closed

PANEL_JOURNAL = "panel.jsonl"


def write_off(run: RunFolder, *, give_up: bool) -> None:
    """Makes `transport` of what is pending, if the window has closed or the user gives up."""
    closed = window_has_closed(run)
    if not (closed or give_up) or not any((ledger := Ledger.read(run)).to_ask()):
        return
    with JournalWriter(run.journal_dir / PANEL_JOURNAL) as journal:
        if closed:
            journal.append({"kind": "window_closed", "at": time.time()})
            return
        for key in ledger.to_ask():
            journal.append(gave_up(key, ledger.standing(key)[1], ledger.attempts(key)))


def panel_tallies(run: RunFolder, ledger: Ledger, *, again: bool) -> dict[str, Tally]:
    study = run.study
    total = study.design.per_model
    to_ask = Counter(key.model_id for key in ledger.to_ask(again=again))
    return {
        model.id: Tally(
            total,
            price_of(run, model),
            done_before=(replies := ledger.replies(model.id)),
            failed=total - replies - to_ask[model.id],
            cost_usd=ledger.cost_usd(model.id) or 0.0,
        )
        for model in study.models
        if not model.manual
    }
