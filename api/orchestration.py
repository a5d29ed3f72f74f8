"""Chooses the Prefect server for a run: the user's, else the home's, else an embedded one."""

import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from ..runtime.libraries import large_imports
from ..schemas.errors import InputError, PanelistError
from ..warehouse.home import Home
from .home_server import joined_server
from .proxies import bypass_proxies, refuse_unusable_proxies
from .server_process import Server, listen, new_password, start, wait_until_ready

with large_imports():
    from prefect import settings

_EMBEDDED_SETTINGS = {
    "PREFECT_UI_ENABLED": "false",
    "PREFECT_API_DATABASE_MIGRATE_ON_START": "false",
    "PREFECT_API_BLOCKS_REGISTER_ON_START": "false",
    "PREFECT_SERVER_SERVICES_TRIGGERS_ENABLED": "false",
    "PREFECT_SERVER_SERVICES_EVENT_PERSISTER_ENABLED": "false",
}
_FLUSH_SECONDS = 10


class _Embedded:
    """One server for all runs that go on in this process, as they share Prefect's event worker."""

    def __init__(self) -> None:
        self._lock, self._stack = threading.Lock(), ExitStack()
        self._users = 0
        self._settings: dict[Any, Any] = {}

    @contextmanager
    def in_use(self, meanwhile: Callable[[], object]) -> Iterator[None]:
        with self._lock:
            if not self._users:
                self._settings = self._stack.enter_context(_embedded_server(meanwhile))
            self._users += 1
        try:
            with settings.temporary_settings(self._settings):
                yield
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._stack.close()


_EMBEDDED = _Embedded()


@contextmanager
def prefect_server(
    home: Home | None = None, *, meanwhile: Callable[[], object] = lambda: None
) -> Iterator[None]:
    """Points Prefect at a server for one run. Calls `meanwhile` while an embedded one starts."""
    if users_server():
        yield
        return
    with (
        joined_server(home) if home else nullcontext() as server,
        connected_to(server) if server else _EMBEDDED.in_use(meanwhile),
    ):
        yield


@contextmanager
def connected_to(server: Server) -> Iterator[None]:
    """Points Prefect at the home's server, and delivers all logs and events before it ends."""
    bypass_proxies()
    with settings.temporary_settings(_client_settings(server)):
        try:
            yield
        finally:
            _flush()


def users_server() -> str | None:
    """The address of the UI of the server that the user has set up, if any."""
    refuse_unusable_proxies()
    if not (url := settings.PREFECT_API_URL.value()):
        return None
    with large_imports():
        from prefect import get_client

    with get_client(sync_client=True) as client:
        if error := client.api_healthcheck():
            cause = f"{url} does not answer ({error}). Start that server, or unset the variable"
            raise InputError.at("", "PREFECT_API_URL", cause)
    return str(settings.PREFECT_UI_URL.value() or url)


def server_fault(error: BaseException | None) -> str | None:
    """Describes a failure of the Prefect server. Calls to models do not go through httpx."""
    httpx = sys.modules.get("httpx")
    while httpx and isinstance(error, Exception) and not isinstance(error, PanelistError):
        if isinstance(error, httpx.HTTPStatusError):
            response = error.response
            return f"The Prefect server answered {response.status_code} {response.reason_phrase}"
        if isinstance(error, httpx.TransportError):
            return f"The Prefect server does not answer ({str(error) or type(error).__name__})"
        error = error.__cause__
    return None


@contextmanager
def _embedded_server(meanwhile: Callable[[], object]) -> Iterator[dict[Any, Any]]:
    """Starts a server that keeps nothing, and yields the settings that lead to it."""
    # The server removes the folder too, in case this process is killed.
    scratch = tempfile.TemporaryDirectory(prefix="panelist-prefect-", ignore_cleanup_errors=True)
    listener, address = listen(0)
    server = Server(address, new_password(), Path(scratch.name))
    # Nobody reads this server's logs or events.
    updates = _client_settings(server) | {settings.PREFECT_LOGGING_TO_API_ENABLED: False}
    bypass_proxies()
    with (
        scratch,
        ThreadPoolExecutor(1) as thread,
        start("embedded", server, listener, _EMBEDDED_SETTINGS),
    ):
        ready = thread.submit(wait_until_ready, server)
        with settings.temporary_settings(updates), large_imports():
            meanwhile()
            from prefect.events.clients import NullEventsClient
            from prefect.events.worker import EventsWorker
        ready.result()
        # If the server died, Prefect would try each event for seconds at exit.
        EventsWorker.set_client_override(NullEventsClient)
        try:
            yield updates
        finally:
            EventsWorker.set_client_override(None)
            _flush()


def _client_settings(server: Server) -> dict[Any, Any]:
    return {
        settings.PREFECT_API_URL: f"{server.address}/api",
        settings.PREFECT_API_AUTH_STRING: server.password,
        # Or ~/.prefect would get a device id, and a pickle of each flow's exception.
        settings.PREFECT_HOME: server.folder,
        settings.PREFECT_LOCAL_STORAGE_PATH: server.folder / "storage",
        # A server that was killed does not come back, and five retries take a minute a request.
        settings.PREFECT_CLIENT_MAX_RETRIES: 1,
    }


def _flush() -> None:
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    # Where a loop runs, as in a notebook, `drain_all` would only return a coroutine.
    with ThreadPoolExecutor(1) as thread:
        for worker in (EventsWorker, APILogWorker):
            thread.submit(worker.drain_all, _FLUSH_SECONDS).result()
