"""Serves one person's grading page."""

import asyncio
import hmac
import signal
import zlib
from collections.abc import Callable
from contextlib import suppress
from importlib.resources import files
from pathlib import PurePosixPath
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import ValidationError

from .... import report_templates
from ....schemas.errors import PanelistError
from ....schemas.text import dump_json
from .page_address import LOOPBACK, PageAddress, PublicUrl, listen
from .session import (
    GradingSession,
    InvalidGradeError,
    OutdatedError,
    SavedElsewhereError,
    Submission,
    UnknownResponseError,
)

# Below those that the system hands out by itself.
_USUAL_PORTS = range(20000, 32000)
_OWN_FILES = "index.html page.css form.css page.js form.js response.js list.js drafts.js dom.js"
_FILES = {name: f"grading/{name}" for name in _OWN_FILES.split()} | {
    "markdown.css": "styles/markdown.css",
    "markdown.js": "scripts/markdown.js",
    "markdown-it.js": "vendor/markdown-it.umd.min.js",
    "footnote.js": "vendor/markdown-it-footnote.min.js",
    "temml.js": "vendor/temml.min.js",
}
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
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
    def __init__(
        self,
        session: GradingSession,
        port: int = 0,
        host: str = LOOPBACK,
        public_url: str | None = None,
    ) -> None:
        self._session, self._token = session, session.store.blinding.token(session.grader_id)
        public = None if public_url is None else PublicUrl.parse(public_url)
        # The same port at each start, as a browser keeps unsaved work by address.
        usual_port = _USUAL_PORTS[zlib.crc32(self._token.encode()) % len(_USUAL_PORTS)]
        self._socket = listen(host, port, usual_port)
        self.address = PageAddress(host, self._socket.getsockname()[1], public)
        self.link = f"{self.address.base}/{self._token}/"
        # A proxy may pass the public path on, or strip it.
        self._prefixes = [public.path, ""] if public and public.path else [""]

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
        root = "/{prefix:(?:.*/)?}" + self._token  # the guard has checked the prefix
        app.router.add_get(root, self._to_link)
        app.router.add_get(root + "/queue", self._queue)
        app.router.add_get(root + "/list", self._list)
        app.router.add_get(root + "/responses/{id}", self._response)
        app.router.add_post(root + "/responses/{id}", self._save)
        app.router.add_get(root + "/{name:[^/]*}", _file)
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
        origins = self.address.origins(host, request.get_extra_info("sockname", [LOOPBACK])[0])
        if not origins:
            cause = "This page answers only at its own address."
        elif "Origin" in request.headers and request.headers["Origin"] not in origins:
            cause = "This page takes no requests from other sites."
        elif not any(self._has_token(request.path.removeprefix(one)) for one in self._prefixes):
            cause = "Open the whole link that you were given."
        else:
            return None
        return web.Response(status=403, text=cause)

    def _has_token(self, path: str) -> bool:
        token = path.lstrip("/").partition("/")[0]
        return hmac.compare_digest(token.encode(errors="replace"), self._token.encode())

    async def _to_link(self, request: web.Request) -> web.Response:
        return web.Response(status=302, headers={"Location": f"{self._token}/"})

    async def _queue(self, request: web.Request) -> web.Response:
        return _json(self._session.overview())

    async def _list(self, request: web.Request) -> web.Response:
        return _json(self._session.own_grades())

    async def _response(self, request: web.Request) -> web.Response:
        return _json(self._session.response(request.match_info["id"]))

    async def _save(self, request: web.Request) -> web.Response:
        if request.content_type != "application/json":
            return web.Response(status=415, text="A grade is sent as JSON.")
        submission = Submission.model_validate_json(await request.read())
        return _json({"seen": self._session.save(request.match_info["id"], submission)})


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
    body = files(report_templates).joinpath(_FILES[name]).read_bytes()
    return web.Response(body=body, content_type=_TYPES[PurePosixPath(name).suffix], charset="utf-8")


def _json(value: Any) -> web.Response:
    return web.Response(body=dump_json(value), content_type="application/json")
