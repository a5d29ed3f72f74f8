"""Implements OpenAI's Batch API, which takes an uploaded file and a label in `metadata`."""

import secrets
from collections.abc import AsyncIterator, Container, Sequence

from ...schemas.journal import BatchEnding, BatchPlanned
from ..responses.json_paths import dig
from .api import BatchApi, JobState, Result, checked_list, count, required, segment, timestamp
from .client import Client, json_in

_ENDINGS: dict[str, BatchEnding] = {
    "completed": "finished",
    "expired": "expired",
    "cancelled": "cancelled",
    "failed": "failed",
}
_NEVER_RAN = ("batch_expired", "batch_cancelled")


class OpenAiBatches(BatchApi):
    max_lines, max_bytes = 50_000, 200_000_000
    call_paths = ("/chat/completions", "/responses")

    def __init__(self, client: Client) -> None:
        super().__init__(client)
        end = next(end for end in self.call_paths if client.call_path.endswith(end))
        self._base, self._endpoint = client.call_path.removesuffix(end), f"/v1{end}"

    def line(self, line_id: str, request: bytes) -> bytes:
        frame = b'{"custom_id":"%s","method":"POST","url":"%s","body":%s}\n'
        return frame % (line_id.encode(), self._endpoint.encode(), request)

    async def prepare(self, label: str, lines: Sequence[bytes]) -> str:
        boundary = secrets.token_hex(16)
        field = f"--{boundary}\r\nContent-Disposition: form-data; name="
        start = (
            f'{field}"purpose"\r\n\r\nbatch\r\n'
            f'{field}"file"; filename="{label}.jsonl"\r\nContent-Type: application/jsonl\r\n\r\n'
        )
        form = b"".join([start.encode(), *lines, f"\r\n--{boundary}--\r\n".encode()])
        headers = {"content-type": f"multipart/form-data; boundary={boundary}"}
        url = self.client.url(f"{self._base}/files")
        async with self.client.request("POST", url, form, headers) as response:
            return required((await json_in(response)).get("id"), "the file's id")

    async def create(self, job: BatchPlanned, lines: Sequence[bytes]) -> str:
        body = {
            "input_file_id": job["prepared"],
            "endpoint": self._endpoint,
            "completion_window": "24h",
            "metadata": {"panelist": job["label"]},
        }
        return required((await self.client.post(f"{self._base}/batches", body)).get("id"), "an id")

    async def find(self, job: BatchPlanned, others: Container[str]) -> str | None:
        query = {"limit": "100"}
        while True:
            page = await self.client.get(f"{self._base}/batches", **query)
            for one in (jobs := checked_list(page.get("data"))):
                # The input file identifies the job on a server that drops metadata.
                is_labelled = dig(one, "metadata", "panelist") == job["label"]
                has_its_file = dig(one, "input_file_id") == job["prepared"]
                if (is_labelled or has_its_file) and dig(one, "id") not in others:
                    return required(one.get("id"), "an id")
            if not page.get("has_more"):
                return None
            query["after"] = required(dig(jobs, -1, "id"), "an id")

    async def state(self, job_id: str) -> JobState:
        job = await self.client.get(f"{self._base}/batches/{segment(job_id)}")
        status = required(job.get("status"), "a status")
        error, ending = dig(job, "errors", "data", 0), _ENDINGS.get(status)
        if ending == "failed" and dig(error, "code") == "token_limit_exceeded":
            ending = "full"
        files = filter(None, map(job.get, ("output_file_id", "error_file_id")))
        return JobState(
            ending,
            count(dig(job, "request_counts", "completed")),
            count(dig(job, "request_counts", "failed")),
            timestamp(job.get(f"{status}_at")),
            tuple(f"{self._base}/files/{segment(str(file))}/content" for file in files),
            str(dig(error, "message") or ""),
        )

    async def results(self, path: str) -> AsyncIterator[Result]:
        async for line in self.client.lines(path):
            line_id, response, error = (dig(line, k) for k in ("custom_id", "response", "error"))
            if status := count(dig(response, "status_code")):
                request_id = dig(response, "request_id")
                headers = {"x-request-id": request_id} if isinstance(request_id, str) else {}
                yield Result(line_id, status, dig(response, "body"), headers)
            elif error and dig(error, "code") not in _NEVER_RAN:
                yield Result(line_id, 500, {"error": error})
            else:
                yield Result(line_id, None)

    async def cancel(self, job_id: str) -> None:
        await self.client.post(f"{self._base}/batches/{segment(job_id)}/cancel", {})
