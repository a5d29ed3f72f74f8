"""Serves Prefect's UI for a home's run history."""

import os
import signal
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ..warehouse.home import Home
from .home_server import started_server, wait_for_failure
from .server_process import Server


def serve_ui(home: Path | None, port: int, announce: Callable[[str], None]) -> None:
    """Serves the UI until Ctrl-C."""
    stop_on_signals()
    found = Home(home)
    with suppress(KeyboardInterrupt), started_server(found, port) as server:
        if os.environ.get("PREFECT_API_URL"):
            announce("PREFECT_API_URL is set, and runs that see it use that server instead.")
        announce(f"Runs in {found.path} show here while this is up. Ctrl-C stops it.")
        announce(directions(server, port))
        wait_for_failure(server)


def directions(server: Server, port: int) -> str:
    """Returns the UI's address and password, as text for the user."""
    lines = [f"Prefect UI: {server.address}", f"Password: {server.password}"]
    if port and not server.address.endswith(f":{port}"):
        lines.append(f"The home's server was already running, so port {port} is not used.")
    return "\n".join(lines)


def stop_on_signals() -> None:
    """Makes SIGINT raise KeyboardInterrupt, even in a background job, which would ignore it."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
