"""Runs the Prefect server that keeps its history in the home.

`ui` and `serve` start it, and runs join it. File locks track who is alive, so a kill or a copied
home leaves nothing to clean up. The server locks `address` while it runs, and exits when no process
has a lock on `users`.
"""

import json
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from filelock import Timeout

from ..schemas.errors import InputError, PanelistError
from ..warehouse.files import write_durably
from ..warehouse.home import Home
from .killed_runs import marking_killed_runs
from .server_process import (
    START_SECONDS,
    Server,
    last_log_line,
    listen,
    new_password,
    start,
    wait_until_ready,
)


@contextmanager
def joined_server(home: Home) -> Iterator[Server | None]:
    """Yields the home's server and keeps it alive, or yields None if it is not running."""
    with ExitStack() as stack:
        server = None
        with suppress(OSError):  # no server has run here, or the folder is another user's
            _lock(stack.enter_context((_folder(home) / "users").open()), shared=True)
            server = _running_server(_folder(home))
        if server is None:
            stack.close()
        yield server


def has_server(home: Home) -> bool:
    with joined_server(home) as server:
        return server is not None


@contextmanager
def started_server(home: Home, port: int) -> Iterator[Server]:
    """Like `joined_server`, but starts the server if it is not running."""
    home.create()
    folder = _folder(home)
    with ExitStack() as stack:
        try:
            folder.mkdir(exist_ok=True)
            folder.chmod(0o700)
            _lock(stack.enter_context((folder / "users").open("a+")), shared=True)
            with home.lock("prefect").acquire(timeout=START_SECONDS):
                server = _running_server(folder) or _start(folder, port)
        except (Timeout, BlockingIOError):
            cause = "has a Prefect server that cannot be reached from here. Stop that one first"
            raise InputError.at(home.path, "", cause) from None
        except PermissionError as error:
            raise InputError.at(folder, "", f"cannot be written to: {error.strerror}") from None
        with marking_killed_runs(server):
            yield server


def wait_for_failure(server: Server) -> None:
    """Blocks until the server exits, and then raises an error with its last log line."""
    with (server.folder / "address").open() as marker:
        _lock(marker, shared=True)
    raise PanelistError(f"The Prefect server has stopped. {last_log_line(server)}".strip())


def _folder(home: Home) -> Path:
    return home.path / "prefect"


def _running_server(folder: Path) -> Server | None:
    try:
        with (folder / "address").open() as marker:
            if not _is_locked(marker):
                return None
            written = json.load(marker)
        # On a shared file system, the lock may be that of a server on another machine.
        here = written["machine"] == socket.gethostname()
        return Server(written["address"], written["password"], folder) if here else None
    except (FileNotFoundError, ValueError):  # it is empty while the server starts
        return None


def _start(folder: Path, port: int) -> Server:
    with (folder / "address").open("a+") as marker:
        if _is_locked(marker):
            raise BlockingIOError
        marker.truncate(0)
        _lock(marker, shared=False)
        listener, address = listen(port)
        server = Server(address, _stored_password(folder), folder)
        settings = {
            "PREFECT_UI_API_URL": f"{address}/api",
            "PREFECT_UI_STATIC_DIRECTORY": str(folder / "ui"),
            "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
            "PREFECT_SERVER_CORS_ALLOWED_ORIGINS": address,
        }
        with _without_partial_database(folder):
            start("home", server, listener, settings, keep_open=[marker.fileno()])
            wait_until_ready(server)
        facts = {"address": address, "password": server.password, "machine": socket.gethostname()}
        json.dump(facts, marker)
    return server


@contextmanager
def _without_partial_database(folder: Path) -> Iterator[None]:
    """Deletes the incomplete database that an interrupted first start leaves behind."""
    unfinished = folder / "first-start"
    if unfinished.exists() or not (folder / "prefect.db").exists():
        unfinished.touch()
        for path in folder.glob("prefect.db*"):
            path.unlink()
    yield
    unfinished.unlink(missing_ok=True)


def _stored_password(folder: Path) -> str:
    path = folder / "password"
    with suppress(FileNotFoundError):
        stored = path.read_bytes().decode(errors="replace").strip()
        if stored and stored.isascii() and stored.isprintable():
            return stored
    write_durably(path, password := new_password(), private=True)
    return password


def _is_locked(file: IO[str]) -> bool:
    try:
        _lock(file, shared=True, wait=False)
    except BlockingIOError:
        return True
    return False


def _lock(file: IO[str], *, shared: bool, wait: bool = True) -> None:
    """Locks the file until it is closed. A child process could not inherit a `filelock` lock."""
    import fcntl  # imported here, since a run on the user's own server needs no POSIX

    fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | (0 if wait else fcntl.LOCK_NB))
