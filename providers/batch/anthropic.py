"""Implements Anthropic's Message Batches, where one request creates a job with all its lines.

Anthropic's jobs have no label. To find an unconfirmed job, we list the newer jobs of the same size
and check the ids in their results.
"""

from collections.abc import AsyncIterator, Container, Sequence
from typing import Any

from ...schemas.journal import BatchEnding, BatchPlanned
from ..responses.json_paths import dig
from .api import (
    BatchApi,
    JobState,
    Result,
    UndecidedError,
    checked_list,
    count,
    required,
    segment,
    timestamp,
)
from .client import BatchError

_COUNTS = ("processing", "succeeded", "errored", "canceled", "expired")
_STATUS_OF_ERROR = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "request_too_large": 413,
    "rate_limit_error": 429,
    "timeout_error": 504,
    "overloaded_error": 529,
}
# How far this machine's clock may be ahead of the provider's.
_CLOCK_ERROR_SECONDS = 2 * 86_400


class AnthropicBatches(BatchApi):
    max_lines, max_bytes = 100_000, 255_000_000
    call_paths = ("/messages",)

    def line(self, line_id: str, request: bytes) -> bytes:
        return b'{"custom_id":"%s","params":%s}\n' % (line_id.encode(), request)

    async def prepare(self, label: str, lines: Sequence[bytes]) -> str:
        """Returns the id of the account's newest job, or an empty string."""
        jobs = checked_list((await self.client.get(self._path(), limit="1")).get("data"))
        return required(dig(jobs, 0, "id"), "an id") if jobs else ""

    async def create(self, job: BatchPlanned, lines: Sequence[bytes]) -> str:
        body = b'{"requests":[%s]}' % b",".join(line.rstrip() for line in lines)
        return required((await self.client.post(self._path(), body)).get("id"), "an id")

    async def find(self, job: BatchPlanned, others: Container[str]) -> str | None:
        uncertainty: Exception | None = None
        for one in await self._newer_than(job):
            size = sum(count(dig(one, "request_counts", name)) for name in _COUNTS)
            if size != job["lines"] or (job_id := required(one.get("id"), "an id")) in others:
                continue
            try:
                if one.get("processing_status") != "ended":
                    raise UndecidedError(until_it_ends=True)
                if await self._has_lines_of(job_id, job["label"]):
                    return job_id
            except (UndecidedError, BatchError) as error:
                uncertainty = error
        if uncertainty:
            raise uncertainty
        return None

    async def state(self, job_id: str) -> JobState:
        job = await self.client.get(self._path(job_id))
        counts = {name: count(dig(job, "request_counts", name)) for name in _COUNTS}
        ending: BatchEnding | None = None
        if required(job.get("processing_status"), "a status") == "ended":
            unrun: BatchEnding = "cancelled" if counts["canceled"] else "expired"
            ending = unrun if counts["canceled"] or counts["expired"] else "finished"
        # `results_url` is not used, because it names Anthropic's own host even behind a gateway.
        files = (f"{self._path(job_id)}/results",)
        ended_at = timestamp(job.get("ended_at"))
        return JobState(ending, counts["succeeded"], counts["errored"], ended_at, files)

    async def results(self, path: str) -> AsyncIterator[Result]:
        async for line in self.client.lines(path):
            line_id, result = dig(line, "custom_id"), dig(line, "result")
            if dig(result, "type") == "succeeded":
                yield Result(line_id, 200, result.get("message"))
            elif dig(result, "type") == "errored":
                status = _STATUS_OF_ERROR.get(str(dig(result, "error", "error", "type")), 500)
                yield Result(line_id, status, result.get("error"))
            else:
                yield Result(line_id, None)

    async def cancel(self, job_id: str) -> None:
        await self.client.post(f"{self._path(job_id)}/cancel", {})

    def _path(self, job_id: str = "") -> str:
        return f"{self.client.call_path}/batches/{segment(job_id)}".rstrip("/")

    async def _newer_than(self, job: BatchPlanned) -> list[Any]:
        newer: list[Any] = []
        query = {"limit": "100"}
        while True:
            page = await self.client.get(self._path(), **query)
            for one in (jobs := checked_list(page.get("data"))):
                created_at = timestamp(dig(one, "created_at")) or job["at"]
                # The job that was newest may have been deleted since.
                if (
                    dig(one, "id") == job["prepared"]
                    or created_at < job["at"] - _CLOCK_ERROR_SECONDS
                ):
                    return newer
                newer.append(one)
            if not page.get("has_more"):
                return newer
            query["after_id"] = required(dig(jobs, -1, "id"), "an id")

    async def _has_lines_of(self, job_id: str, label: str) -> bool:
        async for result in self.results(f"{self._path(job_id)}/results"):
            if isinstance(result.line_id, str):
                return result.line_id.startswith(label)
        raise BatchError(f"the results of {job_id} are empty")
