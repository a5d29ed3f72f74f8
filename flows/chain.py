"""Runs the stages for every flow, each as a Prefect task."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from ..providers.scheduling.outcome import StageOutcome
from ..runtime.libraries import large_imports, library_settings
from ..schemas.errors import CheckError, InputError
from ..schemas.options import Options
from ..schemas.run import RunResult
from .closing import locked_run
from .flow_runs import RunFolder, final_state
from .prefect_tasks import PrefectRunner
from .stages import Request
from .walk import walk

with large_imports():
    from prefect.client.schemas.objects import State


def chain(
    run: RunFolder,
    study: str | None,
    options: Options,
    replies: str | None = None,
    publish: str | None = None,
) -> State[RunResult]:
    if publish and not Path(publish).expanduser().is_absolute():
        raise InputError.at("", "publish", "must be an absolute path")
    request = Request(options, _path(study), _path(replies), _on_dask if options.dask else None)
    # A failed gate is stored as the run's state, which the flow then ends in.
    with library_settings(), locked_run(run), suppress(CheckError):
        walk(run, request, PrefectRunner(run))
    state = final_state(run)
    if publish and run.record.state == "complete" and not run.record.pilot:
        from .series import add_to_series

        add_to_series(run, Path(publish).expanduser())
    return state


def _path(name: str | None) -> Path | None:
    return Path(name).expanduser() if name else None


def _on_dask(*arguments: Any, **named: Any) -> StageOutcome | None:
    from .cluster import collect_on_dask  # freeze has checked by now that Dask is installed

    return collect_on_dask(*arguments, **named)
