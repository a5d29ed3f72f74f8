"""Points Prefect's client at a server."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import certifi

from ..runtime.libraries import large_imports
from ..runtime.shared import Shared
from ..schemas.errors import InputError
from ..warehouse.files import write_durably
from .proxies import bypass_proxies, refuse_unusable_proxies
from .server_process import Server

with large_imports():
    from prefect import get_client, settings
    from prefect.events.clients import NullEventsClient
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

_FLUSH_SECONDS = 10


def users_server() -> str | None:
    """Returns the UI address of the user's own Prefect server, if one is configured."""
    refuse_unusable_proxies()
    bypass_proxies()
    if not (url := settings.PREFECT_API_URL.value()):
        return None
    with get_client(sync_client=True) as client:
        if error := client.api_healthcheck():
            cause = f"{url} does not answer ({error}). Start that server, or unset the variable"
            raise InputError.at("", "PREFECT_API_URL", cause)
    return str(settings.PREFECT_UI_URL.value() or url)


@contextmanager
def connected_to(server: Server) -> Iterator[None]:
    """Points Prefect at the home's server, and delivers all logs and events before it ends."""
    bypass_proxies()
    with settings.temporary_settings(_client_settings(server)):
        try:
            yield
        finally:
            _flush()


@contextmanager
def connected_to_embedded(server: Server) -> Iterator[None]:
    """Points Prefect at a server whose logs and events nobody reads."""
    bypass_proxies()
    updates = _client_settings(server) | {settings.PREFECT_LOGGING_TO_API_ENABLED: False}
    with _without_events(), settings.temporary_settings(updates):
        yield


@Shared
@contextmanager
def _without_events() -> Iterator[None]:
    """Turns off Prefect's events, which it would retry for seconds at exit if the server died."""
    EventsWorker.set_client_override(NullEventsClient)
    try:
        yield
    finally:
        EventsWorker.set_client_override(None)
        _flush()


def _client_settings(server: Server) -> dict[Any, Any]:
    return {
        settings.PREFECT_API_URL: f"{server.address}/api",
        settings.PREFECT_API_AUTH_STRING: server.password,
        # Otherwise Prefect writes a device id and each flow's pickled exception to ~/.prefect.
        settings.PREFECT_HOME: server.folder,
        settings.PREFECT_LOCAL_STORAGE_PATH: server.folder / "storage",
        settings.PREFECT_API_SSL_CERT_FILE: _one_certificate(server),
        # A killed server does not come back, and the default five retries take a minute per
        # request.
        settings.PREFECT_CLIENT_MAX_RETRIES: 1,
    }


def _one_certificate(server: Server) -> str:
    """Writes a minimal CA bundle. The server uses plain HTTP, and a full one is slow to load."""
    if not (path := server.folder / "unused.pem").exists():
        write_durably(path, "".join(certifi.contents().partition("-----END CERTIFICATE-----")[:2]))
    return str(path)


def _flush() -> None:
    # Inside a running event loop, as in a notebook, `drain_all` would only return a coroutine.
    with ThreadPoolExecutor(1) as thread:
        for worker in (EventsWorker, APILogWorker):
            thread.submit(worker.drain_all, _FLUSH_SECONDS).result()
