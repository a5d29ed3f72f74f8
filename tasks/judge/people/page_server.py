"""Serves one person's grading page on loopback."""

import asyncio
import hmac
import signal
import socket
import zlib
from collections.abc import Callable
from contextlib import suppress
from importlib.resources import files
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import ValidationError

from .... import report_templates
from ....schemas.errors import InputError, PanelistError
from ....schemas.text import dump_json
from .session import (
    GradingSession,
    InvalidGradeError,
    OutdatedError,
    SavedElsewhereError,
    Submission,
    UnknownResponseError,
)

_HOST = "127.0.0.1"
# Below those that the system hands out by itself.
_USUAL_PORTS = range(20000, 32000)
_FILES = {
    "index.html": "text/html",
    "page.css": "text/css",
    "form.css": "text/css",
    "page.js": "text/javascript",
    "form.js": "text/javascript",
    "drafts.js": "text/javascript",
    "dom.js": "text/javascript",
}
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    # The link is the key, so a source's site must not be told of it.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class PageServer:
    def __init__(self, session: GradingSession, port: int = 0) -> None:
        """Listens on loopback. Port 0 takes this person's usual one or, failing that, any."""
        self._session, self._token = session, session.store.blinding.token(session.grader_id)
        try:
            self._socket = socket.create_server((_HOST, port)) if port else self._usual_socket()
        except OSError as error:
            cause = f"{port} cannot be used ({error.strerror}). Choose another, or leave it out"
            raise InputError.at("", "--port", cause) from None
        port = self._socket.getsockname()[1]
        self._hosts = {f"{_HOST}:{port}", f"localhost:{port}"}
        self.link = f"http://{_HOST}:{port}/{self._token}/"

    def _usual_socket(self) -> socket.socket:
        """The same port at each start, as a browser keeps unsaved work by address."""
        usual = _USUAL_PORTS[zlib.crc32(self._token.encode()) % len(_USUAL_PORTS)]
        with suppress(OSError):
            return socket.create_server((_HOST, usual))
        return socket.create_server((_HOST, 0))

    def serve_until_interrupted(self, on_ready: Callable[[], None]) -> None:
        async def until_signalled() -> None:
            stop = asyncio.Event()
            for number in (signal.SIGINT, signal.SIGTERM):
                with suppress(NotImplementedError):  # Windows raises KeyboardInterrupt instead
                    asyncio.get_running_loop().add_signal_handler(number, stop.set)
            await self.serve(on_ready, stop)

        with suppress(KeyboardInterrupt):
            asyncio.run(until_signalled())

    async def serve(self, on_ready: Callable[[], None], stop: asyncio.Event) -> None:
        @web.middleware
        async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
            response = self._refusal(request) or await _explained(request, handler)
            response.headers.update(_HEADERS)
            return response

        app = web.Application(middlewares=[guard])
        app.router.add_get("/{token}", self._to_link)
        app.router.add_get("/{token}/queue", self._queue)
        app.router.add_get("/{token}/responses/{id}", self._response)
        app.router.add_post("/{token}/responses/{id}", self._save)
        app.router.add_get("/{token}/{name:[^/]*}", _file)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await runner.setup()
        try:
            await web.SockSite(runner, self._socket).start()
            on_ready()
            await stop.wait()
        finally:
            await runner.cleanup()

    def _refusal(self, request: web.Request) -> web.Response | None:
        host = request.headers.get("Host", "").lower()
        token = request.path.lstrip("/").partition("/")[0]
        if host not in self._hosts:
            cause = "This page answers only at its own address on this machine."
        elif request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            cause = "This page takes no requests from other sites."
        elif not hmac.compare_digest(token.encode(errors="replace"), self._token.encode()):
            cause = "Open the whole link that `panelist grade` printed."
        else:
            return None
        return web.Response(status=403, text=cause)

    async def _to_link(self, request: web.Request) -> web.Response:
        return web.Response(status=302, headers={"Location": f"/{self._token}/"})

    async def _queue(self, request: web.Request) -> web.Response:
        return _json(self._session.overview())

    async def _response(self, request: web.Request) -> web.Response:
        return _json(self._session.response(request.match_info["id"]))

    async def _save(self, request: web.Request) -> web.Response:
        if request.content_type != "application/json":
            return web.Response(status=415, text="A grade is sent as JSON.")
        submission = Submission.model_validate_json(await request.read())
        self._session.save(request.match_info["id"], submission)
        return _json({"saved": True})


async def _explained(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except UnknownResponseError:
        status, cause = 404, "There is no such response."
    except OutdatedError:
        status, cause = 409, "A grader has just corrected this response, so the dispute changed."
    except SavedElsewhereError:
        status, cause = 409, "You have saved this response elsewhere, perhaps in another tab."
    except InvalidGradeError as error:
        status, cause = 400, str(error)
    except ValidationError as error:
        status, cause = 400, f"That is not a grade: {error.errors()[0]['msg']}."
    except PanelistError as error:
        status, cause = 503, str(error)
    return web.Response(status=status, text=cause)


async def _file(request: web.Request) -> web.Response:
    name = request.match_info["name"] or "index.html"
    if name not in _FILES:
        return web.Response(status=404, text="There is no such page.")
    body = (files(report_templates) / "grading" / name).read_bytes()
    return web.Response(body=body, content_type=_FILES[name], charset="utf-8")


def _json(value: Any) -> web.Response:
    return web.Response(body=dump_json(value), content_type="application/json")
