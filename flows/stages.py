"""Lists the stages, for the flows and for `rebuild`, `report`, `publish` and `verify`.

`verify` imports this module, so it loads none of Prefect, LiteLLM and Great Expectations.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ..providers.scheduling.outcome import Observer, StageOutcome
from ..schemas.errors import CheckError, Problem
from ..schemas.options import Options
from ..schemas.run import Check
from ..schemas.run import Stage as StageName
from ..tasks.aggregate.stage import aggregate
from ..tasks.classify.reader_calls import ask_reader
from ..tasks.classify.stage import classify
from ..tasks.collect.stage import Cluster, collect
from ..tasks.freeze.stage import open_run
from ..tasks.judge.stage import judge
from ..tasks.judge.tables import write_grading_tables
from ..tasks.report.render import write_report
from ..warehouse import state
from ..warehouse.run_folder import RunFolder


@dataclass(frozen=True)
class Request:
    """What the user asked of a flow."""

    options: Options
    study: Path | None = None
    replies: Path | None = None
    cluster: Cluster | None = None


@dataclass(frozen=True)
class Stage:
    """One stage. Its parts run in this order, and its gate follows them."""

    name: StageName
    # Only in a flow: it may call models and append to the journal. Returns the outcome so far.
    call: Callable[[RunFolder, Request, StageOutcome, Observer], StageOutcome] | None = None
    # Writes tables from the study, the journal and earlier tables alone.
    derive: Callable[[RunFolder], None] | None = None
    # Writes pages from the tables, and sees the state that the run is about to end in.
    render: Callable[[RunFolder], Path] | None = None


def _freeze(run: RunFolder, request: Request, so_far: StageOutcome, _: Observer) -> StageOutcome:
    open_run(run, request.study, request.options, request.replies)
    return so_far


def _collect(run: RunFolder, request: Request, so_far: StageOutcome, to: Observer) -> StageOutcome:
    return so_far | collect(run, request.options, to, request.cluster)


def _read(run: RunFolder, request: Request, so_far: StageOutcome, to: Observer) -> StageOutcome:
    return ask_reader(run, so_far, to, request.options.batches)


def _judge(run: RunFolder, request: Request, so_far: StageOutcome, to: Observer) -> StageOutcome:
    return judge(run, "grader", so_far, to, request.options.batches)


def _adjudicate(
    run: RunFolder, request: Request, so_far: StageOutcome, to: Observer
) -> StageOutcome:
    return judge(run, "adjudicator", so_far, to, request.options.batches)


STAGES = (
    Stage("freeze", call=_freeze),
    Stage("collect", call=_collect),
    Stage("classify", call=_read, derive=classify),
    Stage("judge", call=_judge, derive=write_grading_tables),
    Stage("adjudicate", call=_adjudicate, derive=write_grading_tables),
    Stage("aggregate", derive=aggregate),
    Stage("report", render=write_report),
)


def derive_tables(run: RunFolder) -> None:
    """Writes every table from the journal, with no call, no gate and no change of state."""
    with run.snapshot():
        for derive in dict.fromkeys(stage.derive for stage in STAGES if stage.derive):
            derive(run)


def derived_copy(run: RunFolder, scratch: Path) -> RunFolder:
    """Returns the run with fresh tables in an empty folder, which leaves its own as they are."""
    copy = RunFolder(scratch)
    copy.create(run.record, run.study)
    copy.journal_dir = run.journal_dir
    derive_tables(copy)
    return copy


def gate(run: RunFolder, stage: StageName) -> list[Check]:
    """Runs a stage's suite and stores the results. Raises CheckError if one is an error."""
    from ..suites.gate import run_suite

    checks = run_suite(run, stage)
    state.store_checks(run, stage, checks)
    if broken := [check for check in checks if check.is_error]:
        raise CheckError(Problem(repr(run), f"{stage} gate, {c.name}", c.detail) for c in broken)
    return checks
