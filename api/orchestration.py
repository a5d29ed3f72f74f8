"""Chooses the Prefect server for a run: the user's, else the home's, else an embedded one."""

import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ..runtime.libraries import library_settings
from ..runtime.shared import Shared
from ..schemas.errors import PanelistError
from ..warehouse.home import Home
from .home_server import has_server, joined_server
from .server_process import Server, listen, new_password, start, wait_until_ready

_EMBEDDED_SETTINGS = {"PREFECT_UI_ENABLED": "false"}
# Keeps an embedded server that was started early alive until a run uses it or picks another.
_started_early = ExitStack()


@contextmanager
def prefect_server(
    home: Home | None = None, *, meanwhile: Callable[[], None] = lambda: None
) -> Iterator[None]:
    """Points Prefect at a server for one run, and calls `meanwhile` while that server starts."""
    with library_settings(), ExitStack() as stack:
        ready = None
        with head_start(home):
            from . import connection

            if connection.users_server():
                pass
            elif home and (joined := stack.enter_context(joined_server(home))):
                stack.enter_context(connection.connected_to(joined))
            else:
                server, ready = stack.enter_context(_embedded_server())
                stack.enter_context(connection.connected_to_embedded(server))
        meanwhile()
        if ready:
            ready.result()
        yield


@contextmanager
def head_start(home: Home | None) -> Iterator[None]:
    """Starts an embedded server early, if no other seems to be configured.

    Only Prefect knows whether a profile names a server, and importing it takes seconds.
    """
    with _started_early:
        if not (_may_have_users_server() or (home and has_server(home))):
            _started_early.enter_context(_embedded_server())
        yield


def server_fault(error: BaseException | None) -> str | None:
    """Describes the error if it came from the Prefect server. Only Prefect's client uses httpx."""
    httpx = sys.modules.get("httpx")
    while httpx and isinstance(error, Exception) and not isinstance(error, PanelistError):
        if isinstance(error, httpx.HTTPStatusError):
            response = error.response
            return f"The Prefect server answered {response.status_code} {response.reason_phrase}"
        if isinstance(error, httpx.TransportError):
            return f"The Prefect server does not answer ({str(error) or type(error).__name__})"
        error = error.__cause__
    return None


def _may_have_users_server() -> bool:
    return "prefect" in sys.modules or "PREFECT_API_URL" in os.environ or os.name == "nt"


@Shared
@contextmanager
def _embedded_server() -> Iterator[tuple[Server, Future[None]]]:
    """Starts a temporary server. Yields it with a future that completes when it is ready.

    All concurrent runs in this process share it, because they share Prefect's event worker.
    """
    # The server removes the folder too, in case this process is killed.
    scratch = tempfile.TemporaryDirectory(prefix="panelist-prefect-", ignore_cleanup_errors=True)
    listener, address = listen(0)
    server = Server(address, new_password(), Path(scratch.name))
    with (
        scratch,
        ThreadPoolExecutor(1) as thread,
        start("embedded", server, listener, _EMBEDDED_SETTINGS),
    ):
        yield server, thread.submit(wait_until_ready, server)
