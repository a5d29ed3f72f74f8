"""Works out which calls a run still needs, and gives up those that it will never make."""

import time
from collections import Counter

from ...providers.endpoint import Endpoint, panel_endpoints
from ...providers.scheduling.progress import ModelProgress
from ...schemas.journal import gave_up
from ...schemas.options import CANCELLING, BatchMode
from ...warehouse.records.batch_jobs import open_jobs, with_open_jobs
from ...warehouse.records.journal import JournalWriter
from ...warehouse.records.ledger import Ledger
from ...warehouse.records.pricing import price_of
from ...warehouse.run_folder import RunFolder
from ..freeze.window import endpoints_to_ask, window_has_closed

PANEL_JOURNAL = "panel.jsonl"


def endpoints_with_work(
    run: RunFolder, ledger: Ledger, batches: BatchMode, *, again: bool
) -> list[Endpoint]:
    """Returns the models that have calls to make, or a batch job to resume."""
    to_ask = [] if batches in CANCELLING else endpoints_to_ask(run, ledger, again=again)
    wanted = {endpoint.id for endpoint in to_ask} | with_open_jobs(run, "panel")
    return [endpoint for endpoint in panel_endpoints(run.study) if endpoint.id in wanted]


def give_up_pending(run: RunFolder, *, give_up: bool) -> None:
    """Marks pending samples as `transport`, if the window has closed or the user gives up."""
    if open_jobs(run, "panel"):  # its lines were sent in time
        return
    closed = window_has_closed(run)
    if not (closed or give_up) or not any((ledger := Ledger.read(run)).to_ask()):
        return
    with JournalWriter(run.journal_dir / PANEL_JOURNAL) as journal:
        if closed:
            journal.append({"kind": "window_closed", "at": time.time()})
            return
        for key in ledger.to_ask():
            journal.append(gave_up(key, ledger.standing(key)[1], ledger.attempts(key)))


def panel_tallies(run: RunFolder, ledger: Ledger, *, again: bool) -> dict[str, ModelProgress]:
    study = run.study
    total = study.design.per_model
    to_ask = Counter(key.model_id for key in ledger.to_ask(again=again))
    return {
        model.id: ModelProgress(
            total,
            price_of(run, model),
            done_before=(replies := ledger.replies(model.id)),
            failed=total - replies - to_ask[model.id],
            cost_usd=ledger.cost_usd(model.id) or 0.0,
        )
        for model in study.models
        if not model.manual
    }
