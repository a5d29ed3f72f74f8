"""Intercepts LiteLLM's transport, so that it builds requests and panelist sends them."""

import logging
import socket
import warnings
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import Any

import aiohttp
import httpx

from ...runtime.libraries import is_own_process, large_imports, library_settings
from ...runtime.shared import Shared
from ..exchange import Exchange, WireRequest
from ..keys import PLACEHOLDER
from ..responses.completion import read_completion
from ..responses.errors import error_in
from ..responses.json_paths import parse_body
from .network_guard import network_allowed, network_blocked, refuse_if_blocked
from .sign_in import SIGN_IN_HOOKS, signing_in

with large_imports():
    import litellm as litellm
    from litellm.llms.custom_httpx.aiohttp_transport import LiteLLMAiohttpTransport
    from litellm.llms.custom_httpx.http_handler import (
        get_ssl_configuration as get_ssl_configuration,
    )

_Handler = Callable[[WireRequest], Awaitable[httpx.Response]]
# An object, the name of its attribute, and a temporary value.
_Change = tuple[Any, str, Any]
_handler: ContextVar[_Handler | None] = ContextVar("handler", default=None)
_ENDS_WITHOUT_TEXT = ("content_filter", "length")
_SET_BY_THE_SENDER = {"host", "content-length", "accept-encoding", "connection"}
_captured_prefixes: set[str] = set()


class UncapturedError(Exception):
    """The route needs network traffic that could not be recorded in the journal."""

    def __str__(self) -> str:
        return (
            "LiteLLM would reach it by a request that panelist cannot record, such as a token "
            "fetch or another HTTP client's call. Nothing was sent"
        )


class _Stop(BaseException):
    """Aborts `acompletion`. It is not an Exception, so LiteLLM neither catches nor retries it."""


@Shared
@contextmanager
def litellm_in_use() -> Iterator[None]:
    """Silences LiteLLM and hooks its HTTP clients. It restores everything afterwards."""
    changes = [
        (litellm, "suppress_debug_info", True),
        # Its log quotes requests, and so may quote a key.
        (logging.getLogger("LiteLLM"), "disabled", True),
        _intercept(LiteLLMAiohttpTransport),
        # LiteLLM falls back to httpx's own transport when the environment tells it to.
        _intercept(httpx.AsyncHTTPTransport),
        _guard(httpx.HTTPTransport, "handle_request"),
        _guard(aiohttp.ClientSession, "_request"),
        *SIGN_IN_HOOKS,
    ]
    with library_settings(), warnings.catch_warnings(), ExitStack() as restore:
        warnings.filterwarnings("ignore", message=".* using the `ReadOnly` qualifier")
        for owner, name, value in changes:
            restore.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, value)
        yield


async def dry_run(arguments: dict[str, Any]) -> WireRequest:
    """Returns the request that `acompletion` would send, without sending it."""
    built: list[WireRequest] = []

    async def keep(request: WireRequest) -> httpx.Response:
        built.append(request)
        raise _Stop

    with signing_in(for_real=False):
        await _complete(arguments, keep)
    if not built:
        raise UncapturedError
    return built[0]


async def capture_fault(prefix: str) -> str | None:
    """Checks that this LiteLLM's requests are intercepted. Returns what went wrong, if anything.

    The test request has no real key, and goes to a port of this process that accepts no connection.
    So nothing leaks, even if LiteLLM bypasses the hooks.
    """
    if prefix in _captured_prefixes:
        return None
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{closed.getsockname()[1]}"
        arguments = {"model": f"{prefix}/test", "api_base": address, "api_key": PLACEHOLDER}
        try:
            await dry_run(arguments | {"messages": [{"role": "user", "content": "Test."}]})
        except UncapturedError:
            return "a test request was not intercepted"
        except Exception as error:
            return f"a test request failed with {type(error).__name__}"
    _captured_prefixes.add(prefix)
    return None


async def call_through(
    arguments: dict[str, Any], send: Callable[[WireRequest], Awaitable[Exchange]], *, signs_in: bool
) -> Exchange:
    """Runs `acompletion`, and lets it send exactly one request through `send`."""
    seen: list[Exchange] = []

    async def forward(request: WireRequest) -> httpx.Response:
        if seen:
            raise _Stop
        seen.append(exchange := await send(request))
        body = parse_body(exchange.body)
        is_known = read_completion(body) or error_in(body)
        if exchange.status != 200 or not isinstance(body, dict) or is_known:
            raise _Stop
        return httpx.Response(200, json=body)

    try:
        with signing_in(for_real=signs_in):
            reading = await _complete(arguments, forward)
    except Exception as error:
        return seen[0] if seen else Exchange(b"", failure="not_sent", detail=str(error))
    if not seen:
        return Exchange(b"", failure="not_sent", detail="its request could not be recorded")
    # LiteLLM returns an empty completion for some bodies that contain none.
    choice = reading.choices[0] if reading and reading.choices else None
    if not choice or not (choice.message.content or choice.finish_reason in _ENDS_WITHOUT_TEXT):
        return seen[0]
    return seen[0]._replace(normalised=reading.model_dump_json())


async def _complete(arguments: dict[str, Any], handler: _Handler) -> Any:
    """Runs `acompletion` with the network blocked, except through `handler`."""
    token = _handler.set(handler)
    try:
        with litellm_in_use(), network_blocked() as attempts:
            return await litellm.acompletion(
                **arguments, max_retries=0, num_retries=0, caching=False
            )
    except _Stop:
        return None
    except Exception as error:
        # An unsupported setting does not make the route unusable.
        if attempts and not isinstance(error, litellm.UnsupportedParamsError):
            raise UncapturedError from error
        raise
    finally:
        _handler.reset(token)


def _intercept(transport: Any) -> _Change:
    """Makes a hook that passes the POST requests of our own calls to their handler."""
    original = transport.handle_async_request

    async def intercepted(self: Any, request: httpx.Request) -> Any:
        handler = _handler.get()
        if handler is None or request.method != "POST":
            refuse_if_blocked("httpx")
            return await original(self, request)
        headers = {k: v for k, v in request.headers.items() if k not in _SET_BY_THE_SENDER}
        # httpx has already moved any user name and password into a header.
        url = request.url.copy_with(userinfo=b"") if request.url.userinfo else request.url
        body = await request.aread()
        with network_allowed():
            return await handler(WireRequest(str(url), headers, body))

    return transport, "handle_async_request", intercepted


def _guard(client: Any, method: str) -> _Change:
    """Makes a hook that blocks a client, since the audit hook cannot see its open connections."""
    original = getattr(client, method)

    def guarded(*arguments: Any, **options: Any) -> Any:
        refuse_if_blocked(client.__name__)
        return original(*arguments, **options)

    return client, method, guarded


if is_own_process():  # LiteLLM logs from tasks that outlive a call
    logging.getLogger("LiteLLM").disabled = True
