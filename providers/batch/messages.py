"""Writes the messages that say why batch jobs stopped and what to do next."""

from ...warehouse.records.batch_jobs import BatchJob
from ..requests.route import Route
from ..scheduling.stop_reasons import refusal
from .api import JobState
from .client import BatchError

_ABANDON = (
    "type `panelist cancel RUN --abandon`, which also cancels the run's other open jobs. "
    "The next resume then sends its calls again"
)


def not_submitted(route: Route, error: BatchError) -> str:
    advice = "Resume later." if error.is_transient else "Fix that, or resume without batch: true."
    took_none = f"Provider {route.provider_name} did not accept a batch job for {route.endpoint.id}"
    return _about_the_account(route, error) or f"{took_none} ({_clean(route, error)}). {advice}"


def unreachable(route: Route, job: BatchJob, error: BatchError) -> str:
    what = "cannot be read" if job.job_id else "may have been created, but cannot be looked up"
    return _about_the_account(route, error) or (
        f"{_named(job)} {what} at {route.provider_name} ({_clean(route, error)}). "
        f"It is not sent again. Resume later, or, if it no longer exists, {_ABANDON}."
    )


def not_listed(route: Route, job: BatchJob) -> str:
    return (
        f"{_named(job)} may have been created: {route.provider_name} did not confirm it, and does "
        f"not list it yet. It is not sent again, since it could be billed twice. Resume later to "
        f"look again, or, if the provider's site shows no such job of {calls(job.lines)}, "
        f"{_ABANDON}."
    )


def other_account(route: Route, job: BatchJob) -> str:
    return (
        f"{_named(job)} may have been created with another key or address, and is not listed "
        f"under this one. Resume with the earlier one, or, if {route.provider_name} shows no such "
        f"job of {calls(job.lines)}, {_ABANDON}."
    )


def not_recognised(job: BatchJob) -> str:
    return (
        f"{_named(job)} cannot yet be distinguished from the account's other jobs, so none was "
        "cancelled. Resume to wait for it, or cancel it on the provider's site."
    )


def queue_full(route: Route, detail: str) -> str:
    return (
        f"Provider {route.provider_name} has no room in its batch queue for {route.endpoint.id} "
        f"({_clean(route, detail)}). Resume later."
    )


def unfinished(route: Route, job: BatchJob, state: JobState, unrun: int) -> str:
    if state.ending == "failed":
        detail = f" ({_clean(route, state.detail)})" if state.detail else ""
        return f"{_named(job)} failed{detail}. Fix that, or resume without batch: true."
    how = {"expired": "expired", "cancelled": "was cancelled"}.get(state.ending or "", "ended")
    return f"{_named(job)} {how} with {unrun:,} of {calls(job.lines)} unanswered."


def abandoned(job: BatchJob) -> str:
    return f"{_named(job)} is abandoned. If it exists, the provider may still bill it."


def calls(count: int) -> str:
    return f"{count:,} call{'s' * (count != 1)}"


def _named(job: BatchJob) -> str:
    return f"Batch job {job.name} of {job.endpoint_id}"


def _about_the_account(route: Route, error: BatchError) -> str | None:
    return (
        refusal(route, error.account_fault, _clean(route, error)) if error.account_fault else None
    )


def _clean(route: Route, detail: object) -> str:
    return " ".join(route.scrub_error(str(detail)).split()).rstrip(".")
