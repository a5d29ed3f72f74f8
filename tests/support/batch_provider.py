"""A loopback provider with the batch APIs of OpenAI, Anthropic and Gemini, as their docs give them.

`tests/batch/test_servers.py` checks it with each provider's own SDK.
"""

import json
import re
import time
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime
from types import SimpleNamespace

from aiohttp import web

from .provider import Provider, _read, completion

KEY = "sk-batch-test-0123456789"
_KEY_HEADERS = {
    "openai": ["authorization"],
    "anthropic": ["x-api-key", "authorization"],
    "gemini": ["x-goog-api-key"],
}
_ANTHROPIC_ERRORS = {400: "invalid_request_error", 404: "not_found_error", 500: "api_error"} | {
    401: "authentication_error",
    429: "rate_limit_error",
}
_GOOGLE_CODES = {400: 3, 401: 16, 404: 5, 429: 8, 500: 13}
# Lists come in pages this short, whatever is asked for.
_PAGE = 2


@dataclass
class Job:
    id: str
    format: str
    label: str | None
    # Each line's id, model, last prompt and body.
    lines: list
    file: str | None = None
    created_at: float = field(default_factory=time.time)
    # running, finished, expired, cancelled, failed or full.
    state: str = "running"
    ended_at: float | None = None
    # By line id: an HTTP status and a body. A line that never ran has none.
    results: dict = field(default_factory=dict)

    def count(self, *, ok):
        return sum((status == 200) == ok for status, _ in self.results.values())


class BatchProvider(Provider):
    """`script` takes a line, and gives a reply's text, a whole body, or an error's HTTP status.

    `before` and `after` map a step (upload, create, list, poll, results, cancel) to a function.
    It gets the request, and a response that it returns is sent in place of the usual one.
    """

    def __init__(self, script=None):
        self.jobs, self.files, self.before, self.after = [], {}, {}, {}
        self.key, self.steps = KEY, Counter()
        # Unless it is held, a job ends when it is first looked at.
        self.hold = False
        self.most_queued = None
        self.listed_after_seconds = 0
        # How often each model has run each prompt, in a job.
        self.bought = Counter()
        super().__init__(script)

    def entry(self, format="openai", **settings):
        base = self.address + {"openai": "/v1", "anthropic": "", "gemini": "/v1beta"}[format]
        return {"api_base": base, "api_key_env": "BATCH_TEST_KEY", "batch": True, **settings}

    @property
    def sent(self):
        """How often each model has been sent each prompt, in a job that was accepted."""
        accepted = [job for job in self.jobs if job.state != "full"]
        return Counter((line.model, line.prompt) for job in accepted for line in job.lines)

    def end(self, job, state="finished", lines=None):
        """Runs a job's first `lines`, or all of them, and ends it."""
        for line in job.lines[:lines]:
            self.bought[line.model, line.prompt] += 1
            line.turn = self.bought[line.model, line.prompt]
            reply = self.script(line)
            if isinstance(reply, str):
                reply = completion(job.format, line.model, reply)
            failed = isinstance(reply, int)
            job.results[line.id] = (reply, _error(job.format, reply)) if failed else (200, reply)
        job.state, job.ended_at = state, time.time()

    def add_job(self, format, label, lines, file=None, path=""):
        read = [
            SimpleNamespace(id=name, body=body, **_model_and_prompt(path, body))
            for name, body in lines
        ]
        assert len({line.id for line in read}) == len(read)
        assert all(re.fullmatch(r"[A-Za-z0-9_-]{1,64}", line.id) for line in read)
        self.jobs.append(job := Job(f"job{len(self.jobs) + 1}", format, label, read, file))
        return job

    async def _handle(self, request):
        request = request.clone(client_max_size=1 << 28)
        for format, step, method, pattern, handler in _ROUTES:
            if request.method == method and (match := re.fullmatch(pattern, request.path)):
                self.steps[step] += 1
                keys = [request.headers.get(name, "") for name in _KEY_HEADERS[format]]
                has_key = self.key in [key.removeprefix("Bearer ") for key in keys]
                # The address of an upload is its own authorisation.
                if not has_key and "upload_id" not in request.query:
                    return failure(format, 401)
                if (early := self.before.get(step, _nothing)(request)) is not None:
                    return early
                try:
                    usual = await handler(self, request, *match.groups())
                except LookupError:
                    return failure(format, 404)
                if (late := self.after.get(step, _nothing)(request)) is not None:
                    return late
                return web.json_response(usual) if isinstance(usual, dict) else usual
        return await super()._handle(request)

    def _job(self, job_id):
        return {job.id: job for job in self.jobs}[job_id]

    def _seen(self, job):
        if job.state == "running" and not self.hold:
            self.end(job)
        return job

    def _cancelled(self, job_id):
        if (job := self._job(job_id)).state == "running":
            self.end(job, "cancelled", lines=len(job.lines) // 2)
        return job

    def _has_room_for(self, lines):
        queued = sum(len(job.lines) for job in self.jobs if job.state == "running")
        return self.most_queued is None or queued + lines <= self.most_queued

    def _page(self, after, most):
        """Newest first."""
        now = time.time() - self.listed_after_seconds
        jobs = [job for job in reversed(self.jobs) if job.created_at <= now]
        start = [job.id for job in jobs].index(after) + 1 if after else 0
        end = start + min(_PAGE, int(most or _PAGE))
        return [self._seen(job) for job in jobs[start:end]], end < len(jobs)

    def _stored(self, content):
        self.files[name := f"file{len(self.files) + 1}"] = content
        return name

    def _lines_of(self, file):
        return [json.loads(line) for line in self.files[file].splitlines()]

    async def _openai_upload(self, request):
        form = await request.post()
        assert form["purpose"] == "batch" and form["file"].filename.endswith(".jsonl")
        with form["file"].file as file:
            name = self._stored(file.read())
        facts = {"bytes": len(self.files[name]), "created_at": 1, "status": "processed"}
        return {"id": name, "object": "file", "filename": "f.jsonl", "purpose": "batch", **facts}

    async def _openai_create(self, request):
        asked = await request.json()
        lines = self._lines_of(file := asked["input_file_id"])
        assert asked["completion_window"] == "24h"
        assert {(line["method"], line["url"]) for line in lines} == {("POST", asked["endpoint"])}
        fits, pairs = self._has_room_for(len(lines)), [(x["custom_id"], x["body"]) for x in lines]
        job = self.add_job("openai", asked.get("metadata"), pairs, file)
        created = _openai_job(job)
        if not fits:
            self.end(job, "full", lines=0)
        return created

    async def _openai_list(self, request):
        jobs, more = self._page(request.query.get("after"), request.query.get("limit"))
        return {"object": "list", "data": [*map(_openai_job, jobs)], "has_more": more}

    async def _openai_poll(self, request, job_id):
        return _openai_job(self._seen(self._job(job_id)))

    async def _openai_cancel(self, request, job_id):
        return _openai_job(self._cancelled(job_id))

    async def _openai_results(self, request, job_id, part):
        job, rows = self._job(job_id), []
        for line in reversed(job.lines):
            status, body = job.results.get(line.id, (None, None))
            response = status and {"status_code": status, "request_id": "req_1", "body": body}
            error = None if status else {"code": f"batch_{job.state}", "message": "Not run."}
            if (status == 200) == (part == "output"):
                rows.append({"id": "r", "custom_id": line.id, "response": response, "error": error})
        return _json_lines(rows)

    async def _anthropic_create(self, request):
        assert "anthropic-version" in request.headers
        lines = [(one["custom_id"], one["params"]) for one in (await request.json())["requests"]]
        if not self._has_room_for(len(lines)):
            return failure("anthropic", 429)
        return self._anthropic_job(self.add_job("anthropic", None, lines))

    async def _anthropic_list(self, request):
        jobs, more = self._page(request.query.get("after_id"), request.query.get("limit"))
        ends = {"first_id": jobs[0].id, "last_id": jobs[-1].id} if jobs else {}
        return {"data": [*map(self._anthropic_job, jobs)], "has_more": more, **ends}

    async def _anthropic_poll(self, request, job_id):
        return self._anthropic_job(self._seen(self._job(job_id)))

    async def _anthropic_cancel(self, request, job_id):
        return self._anthropic_job(self._cancelled(job_id))

    async def _anthropic_results(self, request, job_id):
        job, rows = self._job(job_id), []
        for line in reversed(job.lines):
            status, body = job.results.get(line.id, (None, None))
            result = {"type": "errored", "error": body}
            if status == 200:
                result = {"type": "succeeded", "message": body}
            elif status is None:
                result = {"type": "expired" if job.state == "expired" else "canceled"}
            rows.append({"custom_id": line.id, "result": result})
        return _json_lines(rows)

    def _anthropic_job(self, job):
        counts = dict.fromkeys(("processing", "canceled", "expired"), 0)
        rest = {"running": "processing", "expired": "expired"}.get(job.state, "canceled")
        counts[rest] = len(job.lines) - len(job.results)
        counts |= {"succeeded": job.count(ok=True), "errored": job.count(ok=False)}
        return {
            **{"id": job.id, "type": "message_batch", "request_counts": counts},
            "processing_status": "ended" if job.ended_at else "in_progress",
            "created_at": _iso(job.created_at),
            "expires_at": _iso(job.created_at + 86_400),
            "ended_at": _iso(job.ended_at),
            "results_url": job.ended_at and f"{self.address}/v1/messages/batches/{job.id}/results",
        }

    async def _gemini_upload(self, request):
        command = request.headers["X-Goog-Upload-Command"]
        if command == "start":
            assert request.headers["X-Goog-Upload-Protocol"] == "resumable"
            size = request.headers["X-Goog-Upload-Header-Content-Length"]
            address = f"{self.address}{request.path}?upload_id={size}"
            return web.json_response({}, headers={"x-goog-upload-url": address})
        content = await request.read()
        assert command == "upload, finalize" and len(content) == int(request.query["upload_id"])
        file = {"name": f"files/{self._stored(content)}", "state": "ACTIVE"}
        return web.json_response({"file": file}, headers={"x-goog-upload-status": "final"})

    async def _gemini_create(self, request):
        # Protobuf's JSON takes both spellings of a name.
        batch = json.loads(re.sub(r"_(\w)", lambda m: m[1].upper(), await request.text()))["batch"]
        file = batch["inputConfig"]["fileName"].removeprefix("files/")
        lines = [(line["key"], line["request"]) for line in self._lines_of(file)]
        if not self._has_room_for(len(lines)):
            return failure("gemini", 429)
        return _gemini_job(self.add_job("gemini", batch["displayName"], lines, file, request.path))

    async def _gemini_list(self, request):
        jobs, more = self._page(request.query.get("pageToken"), request.query.get("pageSize"))
        page = {"operations": [*map(_gemini_job, jobs)], "nextPageToken": more and jobs[-1].id}
        return {name: value for name, value in page.items() if value}

    async def _gemini_poll(self, request, job_id):
        return _gemini_job(self._seen(self._job(job_id)))

    async def _gemini_cancel(self, request, job_id):
        self._cancelled(job_id)
        return {}

    async def _gemini_results(self, request, job_id):
        assert request.query["alt"] == "media"
        rows = []
        for line_id, (status, body) in self._job(job_id).results.items():
            error = {"code": _GOOGLE_CODES.get(status), "message": "Scripted failure."}
            rows.append(
                {"key": line_id} | ({"response": body} if status == 200 else {"error": error})
            )
        return _json_lines(rows)


def failure(format, status):
    return web.json_response(_error(format, status), status=status)


def _error(format, status):
    if format == "anthropic":
        error = {"type": _ANTHROPIC_ERRORS[status], "message": "Scripted failure."}
        return {"type": "error", "error": error}
    return {
        "error": {"message": "Scripted failure.", "code": status if format == "gemini" else None}
    }


def _openai_job(job):
    names = {"running": "in_progress", "finished": "completed", "full": "failed"}
    status, succeeded = names.get(job.state, job.state), job.count(ok=True)
    has_errors = job.ended_at and status != "failed" and succeeded < len(job.lines)
    code = "token_limit_exceeded" if job.state == "full" else "model_not_found"
    counts = {"total": len(job.lines), "completed": succeeded, "failed": job.count(ok=False)}
    return {
        **{"id": job.id, "object": "batch", "endpoint": "/v1/chat/completions"},
        **{"completion_window": "24h", "input_file_id": job.file, "metadata": job.label},
        **{"status": status, "created_at": int(job.created_at), "request_counts": counts},
        f"{status}_at": int(job.ended_at or job.created_at),
        "output_file_id": f"{job.id}-output" if succeeded else None,
        "error_file_id": f"{job.id}-error" if has_errors else None,
        "errors": {"data": [{"code": code, "message": code}]} if status == "failed" else None,
    }


def _gemini_job(job):
    state = {"finished": "succeeded"}.get(job.state, job.state).upper()
    stats = {
        "requestCount": len(job.lines),
        "successfulRequestCount": job.count(ok=True),
        "failedRequestCount": job.count(ok=False),
    }
    facts = {"displayName": job.label, "state": f"BATCH_STATE_{state}", "model": "models/a"}
    facts["batchStats"] = {name: str(count) for name, count in stats.items() if count}
    operation = {"name": f"batches/{job.id}", "metadata": facts}
    if job.ended_at:
        operation["done"], facts["endTime"] = True, _iso(job.ended_at)
    if job.state == "finished":  # a job that ends in any other way gives no results
        operation["response"] = facts["output"] = {"responsesFile": f"files/{job.id}"}
    elif job.ended_at:
        operation["error"] = {"code": 1 if job.state == "cancelled" else 3, "message": job.state}
    return operation


def _model_and_prompt(path, body):
    return dict(zip(("model", "prompt"), _read(path, body)[1:], strict=True))


def _json_lines(rows):
    return web.Response(body="".join(json.dumps(row) + "\n" for row in rows).encode())


def _iso(seconds):
    return seconds and datetime.fromtimestamp(seconds, UTC).isoformat().replace("+00:00", "Z")


def _nothing(request):
    return None


_ROUTES = [
    (format, step, method, pattern, getattr(BatchProvider, f"_{format}_{step}"))
    for format, step, method, pattern in (
        ("openai", "upload", "POST", "/v1/files"),
        ("openai", "create", "POST", "/v1/batches"),
        ("openai", "list", "GET", "/v1/batches"),
        ("openai", "poll", "GET", r"/v1/batches/(\w+)"),
        ("openai", "cancel", "POST", r"/v1/batches/(\w+)/cancel"),
        ("openai", "results", "GET", r"/v1/files/(\w+)-(output|error)/content"),
        ("anthropic", "create", "POST", "/v1/messages/batches"),
        ("anthropic", "list", "GET", "/v1/messages/batches"),
        ("anthropic", "poll", "GET", r"/v1/messages/batches/(\w+)"),
        ("anthropic", "cancel", "POST", r"/v1/messages/batches/(\w+)/cancel"),
        ("anthropic", "results", "GET", r"/v1/messages/batches/(\w+)/results"),
        ("gemini", "upload", "POST", "/upload/v1beta/files"),
        ("gemini", "create", "POST", r"/v1beta/models/[\w.-]+:batchGenerateContent"),
        ("gemini", "list", "GET", "/v1beta/batches"),
        ("gemini", "poll", "GET", r"/v1beta/batches/(\w+)"),
        ("gemini", "cancel", "POST", r"/v1beta/batches/(\w+):cancel"),
        ("gemini", "results", "GET", r"(?:/download)?/v1beta/files/(\w+):download"),
    )
]
