"""Runs a Prefect server. `server_process.py` starts this script as a process.

An embedded server exits when its stdin closes. A home's server exits when its last user leaves.

Prefect's own embedded server is not used, because it outlives a killed parent, exits before its
parent on Ctrl-C, and shares one SQLite file between all runs on the machine.
"""

import asyncio
import fcntl
import gc
import os
import shutil
import socket
import sqlite3
import sys
import tempfile
import threading
from contextlib import closing, suppress
from importlib.metadata import version
from importlib.util import cache_from_source
from pathlib import Path


def main(mode: str, socket_number: str, folder: str) -> None:
    embedded = mode == "embedded"
    watch = _exit_with_parent if embedded else _exit_with_last_user
    threading.Thread(target=watch, args=[Path(folder)], daemon=True).start()
    gc.disable()
    import uvicorn
    from prefect.server.api.server import create_app

    # The lifespan runs the services for history and schedules. An embedded server has neither.
    config = uvicorn.Config(
        create_app(ephemeral=embedded),
        log_level="error",
        timeout_keep_alive=3600,
        lifespan="off" if embedded else "auto",
    )
    with asyncio.Runner() as runner:
        if embedded:
            runner.run(_create_database(Path(folder) / "prefect.db"))
        gc.freeze()
        gc.enable()
        runner.run(uvicorn.Server(config).serve([socket.socket(fileno=int(socket_number))]))


async def _create_database(path: Path) -> None:
    """Creates Prefect's database. Migrating takes seconds, so an empty copy is cached."""
    from prefect.server.database import provide_database_interface

    cached = Path(cache_from_source(__file__)).with_name(f"prefect-{version('prefect')}.db")
    with suppress(OSError, sqlite3.Error):
        shutil.copyfile(cached, path)
        with closing(sqlite3.connect(path)) as database:
            check = database.execute("select quick_check from pragma_quick_check, alembic_version")
            if check.fetchall() == [("ok",)]:
                return
    path.unlink(missing_ok=True)
    await provide_database_interface().create_db()
    with suppress(OSError, sqlite3.Error):  # the installation may be read-only
        cached.parent.mkdir(parents=True, exist_ok=True)
        with (
            tempfile.TemporaryDirectory(dir=cached.parent) as drafts,
            closing(sqlite3.connect(path)) as database,
        ):
            database.execute("vacuum into ?", [str(draft := Path(drafts, cached.name))])
            draft.replace(cached)


def _exit_with_parent(scratch: Path) -> None:
    os.read(0, 1)
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)


def _exit_with_last_user(folder: Path) -> None:
    with (folder / "users").open("a") as users:
        fcntl.flock(users, fcntl.LOCK_EX)
        # A process that is waiting to join must not find this server's address.
        (folder / "address").unlink(missing_ok=True)
        os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
