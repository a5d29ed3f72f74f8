"""Asks the panel for whatever the journal lacks."""

from collections.abc import Callable
from typing import Protocol

from ...providers.budget.costs import available_usd, excess_so_far
from ...providers.scheduling.outcome import Observer, StageOutcome, interruption
from ...providers.scheduling.progress import Progress
from ...schemas.options import Options
from ...warehouse.records.ledger import Ledger
from ...warehouse.run_folder import RunFolder
from ..freeze.window import closing_time
from ..reuse.copying import reuse_replies
from .outstanding import PANEL_JOURNAL, endpoints_with_work, give_up_pending, panel_tallies
from .workers import revoke_lease


class Cluster(Protocol):
    def __call__(
        self, run: RunFolder, options: Options, progress: Progress, stop: Callable[[], bool]
    ) -> StageOutcome | None:
        """Collects on workers. Returns None if it left work that this process should finish."""


def collect(
    run: RunFolder, options: Options, observer: Observer, cluster: Cluster | None = None
) -> StageOutcome:
    if run.record.imported:
        return StageOutcome()
    revoke_lease(run)
    reuse_replies(run)
    ledger, again = Ledger.read(run), options.retry_transport
    outcome: StageOutcome | None = None
    if not options.give_up and endpoints_with_work(run, ledger, options.batches, again=again):
        progress = Progress("collect", panel_tallies(run, ledger, again=again))
        with interruption() as stop, progress.shown(observer.progress):
            if cluster and not (outcome := cluster(run, options, progress, stop)):
                ledger = Ledger.read(run)
            outcome = outcome or _in_this_process(run, ledger, options, progress, stop, observer)
    give_up_pending(run, give_up=options.give_up)
    return outcome or StageOutcome()


def _in_this_process(
    run: RunFolder,
    ledger: Ledger,
    options: Options,
    progress: Progress,
    stop: Callable[[], bool],
    observer: Observer,
) -> StageOutcome:
    # These import aiohttp, which a run with nothing to ask does without.
    from ...providers.scheduling.dispatcher import CallContext
    from .panel import ask_panel

    path = run.journal_dir / PANEL_JOURNAL
    context = CallContext(
        path,
        stop,
        available_usd(run),
        closing_time(run),
        on_record=progress.note,
        excess=excess_so_far(run),
        batches=options.batches,
        on_batch=progress.note_batch,
    )
    return ask_panel(run, ledger, options.retry_transport, context, observer)
