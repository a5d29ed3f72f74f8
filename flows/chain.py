"""The one chain of stages that every flow runs."""

from pathlib import Path

from prefect.client.schemas.objects import State

from ..schemas.options import Options
from ..schemas.run import RunResult
from . import prefect_tasks as stages
from .closing import locked_run
from .flow_runs import RunFolder, final_state


def chain(
    run: RunFolder, study: str | None, options: Options, replies: str | None = None
) -> State[RunResult]:
    with locked_run(run):
        stages.freeze(run, _path(study), options, _path(replies))
        stages.gate(run, "freeze")
        outcome = stages.collect(run, options)
        stages.gate(run, "collect")
        stages.classify(run)
        stages.gate(run, "classify")
        outcome = stages.judge(run, outcome)
        stages.gate(run, "judge")
        outcome = stages.adjudicate(run, outcome)
        stages.gate(run, "adjudicate")
        stages.aggregate(run)
        stages.gate(run, "aggregate")
        stages.report(run, outcome)
        stages.gate(run, "report")
    return final_state(run)


def _path(name: str | None) -> Path | None:
    return Path(name).expanduser() if name else None
