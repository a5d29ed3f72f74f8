"""Defines the flows that start a run. Their signatures are the form in Prefect's UI."""

from typing import Annotated

from pydantic import Field

from ..runtime.libraries import large_imports
from ..schemas.options import Options, waiting
from ..schemas.run import RunResult

with large_imports():
    from prefect import flow
    from prefect.client.schemas.objects import State

    from .chain import chain
    from .flow_runs import run_for

StudyFile = Annotated[str, Field(description="The study file, on the worker.")]
HomeFolder = Annotated[str | None, Field(description="An absolute path. Default: PANELIST_HOME.")]
Budget = Annotated[float | None, Field(ge=0, description="A cap on this run's cost, in USD.")]
RunId = Annotated[str | None, Field(description="Empty for a new run. A known id resumes.")]
Pilot = Annotated[int | None, Field(ge=1, description="Try a draft on this many items.")]
Dask = Annotated[str | None, Field(description="A scheduler's address, or a number of processes.")]
Reuse = Annotated[str | None, Field(description="A run whose replies and grades are kept.")]
Publish = Annotated[str | None, Field(description="A tracker to renew, by its absolute path.")]
Wait = Annotated[bool, Field(description="Whether to wait for batch jobs. A retry collects them.")]


@flow(name="survey", persist_result=False)
def survey(
    study: StudyFile,
    home: HomeFolder = None,
    budget: Budget = None,
    run_id: RunId = None,
    pilot: Pilot = None,
    dask: Dask = None,
    reuse: Reuse = None,
    wait: Wait = True,
    publish: Publish = None,
) -> State[RunResult]:
    """Puts a survey's statements to the panel and reports where each model stands."""
    options = Options(budget, pilot, dask, reuse=reuse, batches=waiting(wait))
    return chain(run_for(home, run_id, study, "survey"), study, options, publish=publish)


@flow(name="benchmark", persist_result=False)
def benchmark(
    study: StudyFile,
    home: HomeFolder = None,
    budget: Budget = None,
    run_id: RunId = None,
    pilot: Pilot = None,
    dask: Dask = None,
    reuse: Reuse = None,
    wait: Wait = True,
    publish: Publish = None,
) -> State[RunResult]:
    """Puts a benchmark's questions to the panel, grades the answers and ranks the models."""
    options = Options(budget, pilot, dask, reuse=reuse, batches=waiting(wait))
    return chain(run_for(home, run_id, study, "benchmark"), study, options, publish=publish)
