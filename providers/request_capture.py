"""LiteLLM with a tap on its transport, so that it builds requests and panelist sends them."""

import logging
import ssl
import warnings
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from typing import Any

import httpx

from ..runtime.libraries import load
from .http import Exchange, WireRequest
from .wire import parse_body, read_completion

litellm: Any = load("litellm")
litellm.suppress_debug_info = True
# Its error log quotes request and response, and so may quote a key.
logging.getLogger("LiteLLM").disabled = True
warnings.filterwarnings("ignore", message=".* using the `ReadOnly` qualifier")

_Handler = Callable[[WireRequest], Awaitable[httpx.Response]]
_handler: ContextVar[_Handler | None] = ContextVar("tap", default=None)
_SET_BY_THE_SENDER = {"host", "content-length", "accept-encoding", "connection"}


class UncapturedError(Exception):
    """LiteLLM reaches this provider by a way on which the wire cannot be recorded."""


class _Stop(BaseException):
    """Not an Exception, so that it passes LiteLLM's handlers and retries."""


async def dry_run(arguments: dict[str, Any]) -> WireRequest:
    """The request that `acompletion` would send. Nothing is sent."""
    built: list[WireRequest] = []

    async def keep(request: WireRequest) -> httpx.Response:
        built.append(request)
        raise _Stop

    await _complete(arguments, keep)
    if not built:
        raise UncapturedError("its requests cannot be recorded")
    return built[0]


async def call_through(
    arguments: dict[str, Any], send: Callable[[WireRequest], Awaitable[Exchange]]
) -> Exchange:
    """A whole `acompletion`, with at most one hit."""
    seen: list[Exchange] = []

    async def forward(request: WireRequest) -> httpx.Response:
        if seen:
            raise _Stop
        seen.append(exchange := await send(request))
        body = parse_body(exchange.body)
        if exchange.status != 200 or not isinstance(body, dict) or read_completion(body):
            raise _Stop
        return httpx.Response(200, json=body)

    try:
        reading = await _complete(arguments, forward)
    except Exception as error:
        return seen[0] if seen else Exchange(b"", failure="not_sent", detail=str(error))
    if not seen:
        return Exchange(b"", failure="not_sent", detail="its request could not be recorded")
    # LiteLLM makes an empty completion out of some bodies that hold none.
    if reading is None or not (reading.choices and reading.choices[0].message.content):
        return seen[0]
    return seen[0]._replace(normalised=reading.model_dump_json())


def tls_settings() -> ssl.SSLContext | bool:
    """LiteLLM's, so that SSL_CERT_FILE and SSL_VERIFY mean what its users expect."""
    settings = load("litellm.llms.custom_httpx.http_handler").get_ssl_configuration()
    return ssl.create_default_context(cafile=settings) if isinstance(settings, str) else settings


async def _complete(arguments: dict[str, Any], handler: _Handler) -> Any:
    token = _handler.set(handler)
    try:
        return await litellm.acompletion(**arguments, max_retries=0, num_retries=0, caching=False)
    except _Stop:
        return None
    finally:
        _handler.reset(token)


def _install(transport: Any) -> None:
    untapped = transport.handle_async_request

    async def tapped(self: Any, request: httpx.Request) -> Any:
        if (handler := _handler.get()) is None:
            return await untapped(self, request)
        headers = {k: v for k, v in request.headers.items() if k not in _SET_BY_THE_SENDER}
        # httpx has made a header of any user name and password.
        url = request.url.copy_with(userinfo=b"") if request.url.userinfo else request.url
        return await handler(WireRequest(str(url), headers, await request.aread()))

    transport.handle_async_request = tapped


_install(load("litellm.llms.custom_httpx.aiohttp_transport").LiteLLMAiohttpTransport)
# LiteLLM falls back to httpx's own transport when the environment tells it to.
_install(httpx.AsyncHTTPTransport)
