"""A Prefect server to run flows on: the user's if one is set up, or else one of our own."""

import base64
import http.client
import os
import secrets
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from filelock import Timeout

from ..runtime.libraries import SWITCHES, load
from ..schemas.errors import InputError, PanelistError
from ..warehouse.home import Home
from .proxies import bypass_proxies, refuse_unusable_proxies

_START_SECONDS = 180


class _Embedded:
    """One server for all runs that go on in this process, as they share Prefect's event worker."""

    def __init__(self) -> None:
        self._lock, self._stack = threading.Lock(), ExitStack()
        self._users = 0
        self._settings: dict[Any, Any] = {}

    @contextmanager
    def in_use(self, meanwhile: Sequence[str]) -> Iterator[dict[Any, Any]]:
        with self._lock:
            if not self._users:
                self._settings = self._stack.enter_context(_embedded_server(meanwhile))
            self._users += 1
        try:
            yield self._settings
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._stack.close()


_EMBEDDED = _Embedded()


@contextmanager
def prefect_server(*, meanwhile: Sequence[str] = ()) -> Iterator[None]:
    """For one run. Imports the modules in `meanwhile` while an embedded server starts."""
    if _users_server():
        yield
        return
    with (
        _EMBEDDED.in_use(meanwhile) as updates,
        load("prefect.settings").temporary_settings(updates),
    ):
        yield


@contextmanager
def _embedded_server(meanwhile: Sequence[str]) -> Iterator[dict[Any, Any]]:
    """Yields the settings that lead to it."""
    settings, password = load("prefect.settings"), f"panelist:{secrets.token_hex(16)}"
    environment = {
        "PREFECT_UI_ENABLED": "false",
        "PREFECT_API_DATABASE_MIGRATE_ON_START": "false",
        "PREFECT_API_BLOCKS_REGISTER_ON_START": "false",
        "PREFECT_SERVER_SERVICES_TRIGGERS_ENABLED": "false",
        "PREFECT_SERVER_SERVICES_EVENT_PERSISTER_ENABLED": "false",
        "PREFECT_SERVER_API_AUTH_STRING": password,
    }
    # The server removes the folder too, in case this process is killed.
    scratch = tempfile.TemporaryDirectory(prefix="panelist-prefect-", ignore_cleanup_errors=True)
    folder = Path(scratch.name)
    with (
        scratch,
        ThreadPoolExecutor(1) as thread,
        _own_server("embedded", folder, _listener(0), environment) as address,
    ):
        started = thread.submit(_wait_for, address, folder, password)
        updates = {
            settings.PREFECT_API_URL: f"{address}/api",
            settings.PREFECT_API_AUTH_STRING: password,
            # Nobody reads this server's logs, and it is gone when the run ends.
            settings.PREFECT_LOGGING_TO_API_ENABLED: False,
            # Or ~/.prefect would get a device id, and a pickle of each flow's exception.
            settings.PREFECT_HOME: folder,
            settings.PREFECT_LOCAL_STORAGE_PATH: folder / "storage",
            # A server that was killed does not come back, and five retries take a minute a request.
            settings.PREFECT_CLIENT_MAX_RETRIES: 1,
        }
        with settings.temporary_settings(updates):
            for module in meanwhile:
                load(module)
        started.result()
        # Nobody reads its events. If it died, Prefect would try each for seconds at exit.
        events = load("prefect.events.worker")
        events.EventsWorker.set_client_override(events.NullEventsClient)
        try:
            yield updates
        finally:
            events.EventsWorker.set_client_override(None)
            # Where a loop runs, as in a notebook, it would only return a coroutine.
            thread.submit(events.EventsWorker.drain_all, 10).result()


@contextmanager
def standing_server(home: Home, port: int) -> Iterator[str]:
    """For a schedule: it has a scheduler, and its history in the home. Yields the UI's address."""
    settings = load("prefect.settings")
    if url := _users_server():
        yield settings.PREFECT_UI_URL.value() or url
        return
    try:
        lock = home.lock("prefect").acquire(timeout=0)
    except Timeout:
        cause = "already has a server for schedules. Set PREFECT_API_URL to its address plus /api"
        raise InputError.at(home.path, "", cause) from None
    listener, folder = _listener(port), home.path / "prefect"
    origin = f"http://127.0.0.1:{listener.getsockname()[1]}"
    environment = {
        "PREFECT_UI_API_URL": f"{origin}/api",
        "PREFECT_UI_STATIC_DIRECTORY": str(folder / "ui"),
        "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
        "PREFECT_SERVER_CORS_ALLOWED_ORIGINS": origin,
    }
    folder.mkdir(exist_ok=True)
    with lock, _own_server("standing", folder, listener, environment) as address:
        _wait_for(address, folder)
        with settings.temporary_settings({settings.PREFECT_API_URL: f"{address}/api"}):
            yield address


def server_fault(error: BaseException | None) -> str | None:
    """Words for a failure of the Prefect server. Calls to models do not go through httpx."""
    httpx = sys.modules.get("httpx")
    while httpx and isinstance(error, Exception) and not isinstance(error, PanelistError):
        if isinstance(error, httpx.HTTPStatusError):
            response = error.response
            return f"The Prefect server answered {response.status_code} {response.reason_phrase}"
        if isinstance(error, httpx.TransportError):
            return f"The Prefect server does not answer ({str(error) or type(error).__name__})"
        error = error.__cause__
    return None


def _users_server() -> str | None:
    refuse_unusable_proxies()
    url: str | None = load("prefect.settings").PREFECT_API_URL.value()
    if url:
        with load("prefect").get_client(sync_client=True) as client:
            if error := client.api_healthcheck():
                cause = f"{url} does not answer ({error}). Start that server, or unset the variable"
                raise InputError.at("", "PREFECT_API_URL", cause)
    return url


def _listener(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise InputError.at("", f"port {port}", error.strerror or str(error)) from None


@contextmanager
def _own_server(
    mode: str, folder: Path, listener: socket.socket, settings: dict[str, str]
) -> Iterator[str]:
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("PREFECT_")}
    script, number = Path(__file__).with_name("_server.py"), listener.fileno()
    with listener, (folder / "server.log").open("wb") as log:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        server = subprocess.Popen(
            [sys.executable, "-P", str(script), mode, str(number), str(folder)],
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            cwd=folder,
            env=inherited | SWITCHES | settings | {"PREFECT_HOME": str(folder)},
            pass_fds=[number],
            # Out of reach of the terminal's Ctrl-C.
            start_new_session=True,
        )
    bypass_proxies()
    with server:
        yield address


def _wait_for(address: str, folder: Path, password: str = "") -> None:
    """The socket already listens, so the request waits until the server takes it.

    It asks for a path that does not exist, which makes the server build all of its routes now.
    """
    connection = http.client.HTTPConnection(address.removeprefix("http://"), timeout=_START_SECONDS)
    credentials = base64.b64encode(password.encode()).decode()
    try:
        connection.request("GET", "/api/warm-up", headers={"Authorization": f"Basic {credentials}"})
        connection.getresponse().read()
    except (OSError, http.client.HTTPException) as error:
        said = (folder / "server.log").read_text(errors="replace").strip().splitlines() or [
            str(error)
        ]
        raise PanelistError(f"The Prefect server did not start: {said[-1]}") from None
    finally:
        connection.close()
