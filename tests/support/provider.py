"""A loopback provider that speaks the OpenAI, Anthropic and Gemini wire formats."""

import asyncio
import inspect
import json
import threading
import time
from collections import Counter
from dataclasses import dataclass

from aiohttp import web

ANSWER = '{"status": "answered", "score": 1, "rationale": "Scripted."}'
FORMATS = ("openai", "anthropic", "gemini")


@dataclass
class Hit:
    format: str
    model: str
    prompt: str
    body: bytes
    headers: dict
    path: str
    at: float
    number: int
    # How often this model has been sent this prompt, this time included.
    turn: int
    in_flight: int
    request: web.BaseRequest


class Provider:
    """`script` takes a Hit and gives a reply's text, a whole JSON body, or a web.Response."""

    def __init__(self, script=None, port=0):
        self.script = script or (lambda hit: ANSWER)
        self.delay = 0
        self.hits = []
        # Also those that are no call to a model.
        self.requests = 0
        self._turns = Counter()
        self._in_flight = 0
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self.port = self._await(self._listen(port))
        self.address = f"http://127.0.0.1:{self.port}"

    def entry(self, format="openai", **settings):
        """Its entry under a study's `providers`."""
        return {"api_base": self.address + ("" if format == "anthropic" else "/v1"), **settings}

    def wait_for_hits(self, count, seconds=120):
        deadline = time.monotonic() + seconds
        while len(self.hits) < count:
            assert time.monotonic() < deadline, f"only {len(self.hits)} of {count} calls came"
            time.sleep(0.01)

    def close(self):
        if not self._loop.is_closed():
            self._await(self._runner.cleanup())
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    def _await(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    async def _listen(self, port):
        server = web.Server(self._handle, access_log=None, handler_cancellation=True)
        self._runner = web.ServerRunner(server, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", port, backlog=1024).start()
        return self._runner.addresses[0][1]

    async def _handle(self, request):
        self.requests += 1
        raw = await request.read()
        format, model, prompt = _read(request.path, json.loads(raw))
        self._turns[model, prompt] += 1
        self._in_flight += 1
        hit = Hit(
            *(format, model, prompt, raw, {k.lower(): v for k, v in request.headers.items()}),
            *(request.path_qs, time.time(), len(self.hits) + 1, self._turns[model, prompt]),
            *(self._in_flight, request),
        )
        self.hits.append(hit)
        try:
            reply = self.script(hit)
            reply = await reply if inspect.isawaitable(reply) else reply
            if isinstance(reply, str):
                await asyncio.sleep(self.delay)
                reply = completion(format, model, reply)
            return web.json_response(reply) if isinstance(reply, dict) else reply
        finally:
            self._in_flight -= 1


def completion(format, model, text, read=20, written=10):
    if format == "anthropic":
        return {
            **{"id": "m", "type": "message", "role": "assistant", "model": model},
            "content": [{"type": "text", "text": text}],
            "stop_reason": "end_turn",
            "usage": {"input_tokens": read, "output_tokens": written},
        }
    if format == "gemini":
        content = {"role": "model", "parts": [{"text": text}]}
        return {
            "candidates": [{"content": content, "finishReason": "STOP"}],
            "usageMetadata": {"promptTokenCount": read, "candidatesTokenCount": written},
            "modelVersion": model,
        }
    message = {"role": "assistant", "content": text}
    return {
        **{"id": "c", "object": "chat.completion", "created": 0, "model": model},
        "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": read, "completion_tokens": written},
    }


def error(status, headers=None, **fields):
    body = {"error": {"message": "Scripted failure.", **fields}}
    return web.json_response(body, status=status, headers=headers)


def _read(path, body):
    if "contents" in body:
        model = path.rpartition("/")[2].partition(":")[0]
        return "gemini", model, body["contents"][-1]["parts"][-1]["text"]
    last = (body.get("messages") or body.get("input") or [{}])[-1]
    content = last.get("content") or body.get("prompt") or ""
    prompt = content if isinstance(content, str) else content[0]["text"]
    return "anthropic" if path.endswith("/messages") else "openai", body.get("model"), prompt
