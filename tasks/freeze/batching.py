"""Rejects options that conflict with batch jobs, and warns before a job is sent."""

from collections.abc import Iterator, Sequence

from ...providers.requests.route import Route
from ...schemas.errors import InputError
from ...schemas.options import Options
from ...schemas.study import Study
from ...warehouse.next_command import command
from ...warehouse.records.batch_jobs import open_jobs
from ...warehouse.run_folder import RunFolder


def refuse_against_jobs(run: RunFolder, options: Options) -> None:
    if options.cancels and not open_jobs(run):
        raise InputError.at("", repr(run), "has no open batch job, so there is nothing to cancel")
    flag = "--give-up" if options.give_up else "--dask" if options.dask else None
    if flag and (jobs := open_jobs(run, "panel")):
        cause = (
            f"{run} has the open batch job {jobs[0].name}, which is being paid for. "
            f"Resume without {flag} to wait for it, or first end it: {command(run, 'cancel')}"
        )
        raise InputError.at("", flag, cause)


def refuse_reuse_of_open_jobs(source: RunFolder) -> None:
    if jobs := open_jobs(source):
        cause = (
            f"{source} has the open batch job {jobs[0].name}, whose calls would be paid for twice. "
            f"First resume that run: {command(source, 'resume')}"
        )
        raise InputError.at("", "--reuse", cause)


def refuse_jobs_on_dask(routes: Sequence[Route], options: Options) -> None:
    batched = [r.provider_name for r in routes if r.provider.batch and r.endpoint.role == "panel"]
    if options.dask and batched:
        cause = f"cannot go with provider {batched[0]}'s batch: true. A batch job needs no workers"
        raise InputError.at("", "--dask", cause)


def batch_warnings(study: Study, routes: Sequence[Route]) -> Iterator[str]:
    batched = [r.endpoint.id for r in routes if r.provider.batch and r.endpoint.role == "panel"]
    if study.window and batched:
        yield (
            f"{', '.join(batched)}: the window limits when a batch job is sent. "
            "The provider may answer it up to two days after the window has closed."
        )
