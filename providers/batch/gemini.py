"""Implements Gemini's Batch API, which uploads in two steps and labels a job by display name."""

from collections.abc import AsyncIterator, Container, Sequence
from typing import Any

from ...schemas.journal import BatchEnding, BatchPlanned
from ...schemas.text import dump_json
from ..exchange import Exchange
from ..responses.faults import assess
from ..responses.json_paths import dig
from .api import BatchApi, JobState, Result, checked_list, count, required, segment, timestamp
from .client import Client, json_in

_ENDINGS: dict[str, BatchEnding] = {
    "SUCCEEDED": "finished",
    "EXPIRED": "expired",
    "CANCELLED": "cancelled",
    "FAILED": "failed",
}
# The codes of google.rpc.Status, and the HTTP statuses that Google gives them.
_CANCELLED, _EXHAUSTED = 1, 8
_STATUS_OF_CODE = {3: 400, 4: 504, 5: 404, 7: 403, 8: 429, 9: 400, 11: 400, 14: 503, 16: 401}


class GeminiBatches(BatchApi):
    # Google states no limit on lines, and accepts 2 GB. We use less, as a job is built in memory.
    max_lines, max_bytes = 50_000, 200_000_000
    call_paths = (":generateContent",)

    def __init__(self, client: Client) -> None:
        super().__init__(client)
        base, _, call = client.call_path.rpartition("/models/")
        root, _, last = base.rpartition("/")
        # LiteLLM calls newer models under v1alpha, but Google documents batches under v1beta.
        version = "/v1beta" if last == "v1alpha" else f"/{last}"
        self._root, self._version = (root, version) if last.startswith("v1") else (base, "")
        self._base, self._model = self._root + self._version, call.rpartition(":")[0]

    def line(self, line_id: str, request: bytes) -> bytes:
        return b'{"key":"%s","request":%s}\n' % (line_id.encode(), request)

    async def prepare(self, label: str, lines: Sequence[bytes]) -> str:
        client, content = self.client, b"".join(lines)
        start = {
            "content-type": "application/json",
            "X-Goog-Upload-Protocol": "resumable",
            "X-Goog-Upload-Command": "start",
            "X-Goog-Upload-Header-Content-Length": str(len(content)),
            "X-Goog-Upload-Header-Content-Type": "application/jsonl",
        }
        url, named = client.url(self._media("upload", "files")), {"file": {"display_name": label}}
        async with client.request("POST", url, dump_json(named), start) as response:
            url = required(response.headers.get("x-goog-upload-url"), "an address for the file")
        finish = {"X-Goog-Upload-Offset": "0", "X-Goog-Upload-Command": "upload, finalize"}
        async with client.request("POST", url, content, finish) as response:
            return required(dig(await json_in(response), "file", "name"), "the file's name")

    async def create(self, job: BatchPlanned, lines: Sequence[bytes]) -> str:
        batch = {"display_name": job["label"], "input_config": {"file_name": job["prepared"]}}
        path = f"{self._base}/models/{self._model}:batchGenerateContent"
        return required((await self.client.post(path, {"batch": batch})).get("name"), "a name")

    async def find(self, job: BatchPlanned, others: Container[str]) -> str | None:
        query = {"pageSize": "100"}
        while True:
            page = await self.client.get(f"{self._base}/batches", **query)
            for one in checked_list(page.get("operations", [])):
                if dig(one, "metadata", "displayName") == job["label"]:
                    return required(one.get("name"), "a name")
            if not (token := page.get("nextPageToken")):
                return None
            query["pageToken"] = str(token)

    async def state(self, job_id: str) -> JobState:
        job = await self.client.get(self._path(job_id))
        facts, error = job.get("metadata"), job.get("error")
        # Google's documents give the states two different prefixes.
        ending = _ENDINGS.get(required(dig(facts, "state"), "a state").rpartition("_")[2])
        if ending == "failed" and dig(error, "code") == _EXHAUSTED and not _is_unpaid(error):
            ending = "full"
        file = dig(job, "response", "responsesFile") or dig(facts, "output", "responsesFile")
        return JobState(
            ending,
            count(dig(facts, "batchStats", "successfulRequestCount")),
            count(dig(facts, "batchStats", "failedRequestCount")),
            timestamp(dig(facts, "endTime")),
            (self._media("download", f"files/{_id_in(file)}:download"),) if file else (),
            str(dig(error, "message") or ""),
        )

    async def results(self, path: str) -> AsyncIterator[Result]:
        async for line in self.client.lines(path, alt="media"):
            line_id, error = dig(line, "key"), dig(line, "error") or dig(line, "status")
            if (response := dig(line, "response")) is not None:
                yield Result(line_id, 200, response)
            elif error and (code := count(dig(error, "code"))) != _CANCELLED:
                status = code if code >= 400 else _STATUS_OF_CODE.get(code, 500)
                yield Result(line_id, status, {"error": error})
            else:
                yield Result(line_id, None)

    async def cancel(self, job_id: str) -> None:
        await self.client.post(f"{self._path(job_id)}:cancel", {})

    def _path(self, job_id: str) -> str:
        return f"{self._base}/batches/{_id_in(job_id)}"

    def _media(self, direction: str, name: str) -> str:
        return f"{self._root}/{direction}{self._version}/{name}"


def _is_unpaid(error: Any) -> bool:
    """Detects an empty balance, for which Google uses the same code as for a full queue."""
    return assess(Exchange(b"", 429, {}, dump_json({"error": error}))).reason == "no_balance"


def _id_in(name: Any) -> str:
    """Returns the id from a name such as `batches/ID`."""
    return segment(str(name).rpartition("/")[2])
