"""Takes a locked run through the table of stages, from its journal to its final state."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ..providers.scheduling.outcome import Observer, StageOutcome
from ..schemas.errors import CheckError
from ..schemas.run import Check
from ..tasks.aggregate.stage import write_run_tables
from ..warehouse import state
from ..warehouse.home import Home
from ..warehouse.queries.memory import with_enough_memory
from ..warehouse.queries.views_file import refresh_warehouse
from ..warehouse.run_folder import RunFolder, refuse_unknown_method
from . import stages
from .closing import call_reasons, ending_of, reasons_of

# Graders who keep saving must not keep a command from ending.
_MAX_PASSES = 3


class Runner:
    """Runs each step of a walk. An orchestrator overrides it to show the steps."""

    def stage(self, name: str, work: Callable[[Observer], list[str]]) -> None:
        """`work` returns why the stage's calls stopped early, if they did."""
        work(Observer())

    def gate(self, name: str, work: Callable[[], list[Check]]) -> None:
        work()


def bring_up_to_date(run: RunFolder) -> None:
    """Rebuilds a locked run's tables, gates and report, without calls or Prefect.

    A failed gate marks the run as failed, and raises CheckError.
    """
    refuse_unknown_method(run)
    walk(run, None, Runner())


def walk(run: RunFolder, request: stages.Request | None, runner: Runner) -> None:
    """Runs all stages, with calls if there is a request. It repeats if people saved grades."""
    try:
        _Walk(run, runner).to_the_end(request)
    except CheckError as error:
        if run.exists:
            state.fail(run, error.problems)
        raise
    finally:
        # After an interruption only the stored record says what was reached.
        if (stored := RunFolder(run.path)).exists:
            write_run_tables(stored)
            state.note_late_records(stored)
            refresh_warehouse(Home.of(run))


class _Walk:
    def __init__(self, run: RunFolder, runner: Runner) -> None:
        self._run, self._runner = run, runner
        self._outcome = StageOutcome()
        self._earlier_reasons: list[str] = []
        self._ending: dict[str, Any] = {}
        self._last_derived: object = None

    def to_the_end(self, request: stages.Request | None) -> None:
        run = self._run
        if request is None:
            self._earlier_reasons = call_reasons(run)
        for passes in range(1, _MAX_PASSES + 1):
            with run.snapshot():
                # People are the only writers that do not take the run's lock.
                saves = run.position("people*")
                self._pass(request if passes == 1 else None)
                if run.live_position("people*") == saves:
                    state.finish(run, self._ending)
                    return
                if passes == _MAX_PASSES:
                    reasons = self._ending["stop_reasons"]
                    state.finish(run, state.ending(run, complete=False, stop_reasons=reasons))

    def _pass(self, request: stages.Request | None) -> None:
        if request is None:  # with a request, freeze does this after its checks
            state.reopen(self._run)
        for stage in stages.STAGES:
            self._runner.stage(stage.name, partial(self._work, stage, request))
            self._runner.gate(stage.name, partial(stages.gate, self._run, stage.name))

    def _work(
        self, stage: stages.Stage, request: stages.Request | None, observer: Observer
    ) -> list[str]:
        run, before = self._run, self._outcome
        if stage.call and request:
            with run.appending():
                self._outcome = stage.call(run, request, self._outcome, observer)
        # Judge and adjudicate derive the same tables, which only new records can change.
        if stage.derive and self._last_derived != (derived := (stage.derive, run.position())):
            stage.derive(run)
            self._last_derived = derived
        if stage.render:
            write_run_tables(run)
            state.stamp_tables(run)
            self._ending = ending_of(run, self._outcome, self._earlier_reasons)
            with run.previewing(**self._ending):
                with_enough_memory(partial(stage.render, run))
        known = reasons_of(run, before)
        return [reason for reason in reasons_of(run, self._outcome) if reason not in known]
