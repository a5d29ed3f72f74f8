"""Defines the flows that start from a stored run or from a file of replies."""

from ..runtime.libraries import large_imports
from ..schemas.options import Options, waiting
from ..schemas.run import RunResult

with large_imports():
    from prefect import flow
    from prefect.client.schemas.objects import State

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
    wait: bool = True,
) -> State[RunResult]:
    """Continues a run, asking only for the replies that are missing."""
    options = Options(budget, None, dask, retry_transport, give_up, batches=waiting(wait))
    return chain(stored_run(home, run_id), study, options)


@flow(name="cancel", persist_result=False)
def cancel(run_id: str, home: str | None = None, abandon: bool = False) -> State[RunResult]:
    """Ends a run's batch jobs, and keeps what they had finished."""
    options = Options(batches="abandon" if abandon else "cancel")
    return chain(stored_run(home, run_id), None, options)


@flow(name="import", persist_result=False)
def import_replies(
    study: str,
    replies: str,
    home: str | None = None,
    budget: float | None = None,
    run_id: str | None = None,
    columns: dict[str, str] | None = None,
) -> State[RunResult]:
    """Runs the stages on replies that were collected elsewhere."""
    return chain(run_for(home, run_id, study), study, Options(budget, columns=columns), replies)
