"""The adjudicate stage: asks the adjudicator, if it is a model, about each open dispute."""

from ..providers.scheduling.outcome import Observer, StageOutcome
from ..schemas.options import BatchMode
from ..warehouse.run_folder import RunFolder
from .judge.stage import judge


def adjudicate(
    run: RunFolder, so_far: StageOutcome, observer: Observer, batches: BatchMode = "wait"
) -> StageOutcome:
    return judge(run, "adjudicator", so_far, observer, batches)
