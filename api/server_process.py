"""Starts `_server.py`, a Prefect server on loopback, as a process of its own."""

import base64
import http.client
import os
import secrets
import socket
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from ..runtime.libraries import SWITCHES
from ..schemas.errors import InputError, PanelistError

START_SECONDS = 180
# One of the server's libraries would otherwise compile a type check for each of its functions.
_QUICK_START = {"PY_KEY_VALUE_DISABLE_BEARTYPE": "true"}


class Server(NamedTuple):
    address: str
    # Prefect's format is a user name, a colon and a secret.
    password: str
    folder: Path


def new_password() -> str:
    return f"panelist:{secrets.token_hex(16)}"


def listen(port: int) -> tuple[socket.socket, str]:
    """Opens a port on loopback, or any free one for 0. Returns the socket and its address."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise InputError.at("", f"port {port}", os.strerror(error.errno or 0)) from None
    return listener, f"http://127.0.0.1:{listener.getsockname()[1]}"


def start(
    mode: Literal["embedded", "home"],
    server: Server,
    listener: socket.socket,
    settings: dict[str, str],
    keep_open: Sequence[int] = (),
) -> subprocess.Popen[bytes]:
    """Starts the server, which takes over `listener` and inherits the files in `keep_open`."""
    if os.name == "nt":  # Windows cannot pass a socket to a child process in this way
        raise InputError.at("", "", "panelist does not run on Windows. Use it under WSL")
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("PREFECT_")}
    own = {"PREFECT_HOME": str(server.folder), "PREFECT_SERVER_API_AUTH_STRING": server.password}
    script, number = Path(__file__).with_name("_server.py"), listener.fileno()
    with listener, (server.folder / "server.log").open("wb") as log:
        return subprocess.Popen(
            [sys.executable, "-P", str(script), mode, str(number), str(server.folder)],
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            cwd=server.folder,
            env=inherited | SWITCHES | _QUICK_START | settings | own,
            pass_fds=[number, *keep_open],
            # A new session does not receive the terminal's Ctrl-C.
            start_new_session=True,
        )


def wait_until_ready(server: Server) -> None:
    """Waits for the server's first response. Its socket listens, so no polling is needed."""
    host = server.address.removeprefix("http://")
    connection = http.client.HTTPConnection(host, timeout=START_SECONDS)
    credentials = base64.b64encode(server.password.encode()).decode()
    headers = {"Authorization": f"Basic {credentials}"}
    try:
        connection.request("GET", "/api/admin/version", headers=headers)
        connection.getresponse().read()
    except (OSError, http.client.HTTPException) as error:
        raise PanelistError(
            f"The Prefect server did not start: {last_log_line(server) or error}"
        ) from None
    finally:
        connection.close()


def last_log_line(server: Server) -> str:
    """Returns the last line of the server's log."""
    return (server.folder / "server.log").read_text(errors="replace").strip().rpartition("\n")[2]
