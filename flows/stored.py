"""The flows that start from what is stored: a run to go on with, or a file of replies."""

from prefect import flow
from prefect.client.schemas.objects import State

from ..schemas.options import Options
from ..schemas.run import RunResult
from .chain import chain
from .flow_runs import run_for, stored_run


@flow(name="resume", persist_result=False)
def resume(
    run_id: str,
    home: str | None = None,
    budget: float | None = None,
    study: str | None = None,
    dask: str | None = None,
    retry_transport: bool = False,
    give_up: bool = False,
) -> State[RunResult]:
    """Goes on with a run, asking only for what it lacks."""
    options = Options(budget, None, dask, retry_transport, give_up)
    return chain(stored_run(home, run_id), study, options)


@flow(name="import", persist_result=False)
def import_replies(
    study: str,
    replies: str,
    home: str | None = None,
    budget: float | None = None,
    run_id: str | None = None,
    columns: dict[str, str] | None = None,
) -> State[RunResult]:
    """Runs the chain on replies that were collected elsewhere."""
    return chain(run_for(home, run_id, study), study, Options(budget, columns=columns), replies)
