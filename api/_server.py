"""A Prefect server, run as a script.

An embedded one ends when its stdin closes, and a home's when its last user has gone.

Prefect's own embedded server outlives a killed parent, dies before its parent on Ctrl-C, and
shares one SQLite file between all runs on the machine.
"""

import asyncio
import fcntl
import gc
import os
import shutil
import socket
import sys
import threading
from pathlib import Path
from typing import Any
from unittest.mock import patch

# The routes that a run uses. Its tasks are reported as events, over a websocket.
_FOR_RUNS = ("/flows", "/flow_runs", "/artifacts", "/logs", "/csrf-token", "/admin", "")


def main(mode: str, socket_number: str, folder: str) -> None:
    embedded = mode == "embedded"
    watch = _end_with_parent if embedded else _end_with_last_user
    threading.Thread(target=watch, args=[Path(folder)], daemon=True).start()
    gc.disable()
    import uvicorn

    app = _embedded_app() if embedded else _app(ephemeral=False)
    gc.freeze()
    gc.enable()
    # The background services work on history and schedules, and an embedded server has neither.
    config = uvicorn.Config(
        app, log_level="error", timeout_keep_alive=3600, lifespan="off" if embedded else "auto"
    )
    server = uvicorn.Server(config)
    asyncio.run(_serve(server, socket.socket(fileno=int(socket_number)), embedded))


def _app(*, ephemeral: bool) -> Any:
    from prefect.server.api import server as api

    # A request builds the routes that come before its own, so a run's routes come first.
    routers: Any = sorted(api.API_ROUTERS, key=lambda router: router.prefix not in _FOR_RUNS)
    api.API_ROUTERS = routers
    return api.create_app(ephemeral=ephemeral)


def _embedded_app() -> Any:
    """Prefect's API with a run's routes alone, which saves a fifth of the start."""
    from prefect.server.utilities.server import PrefectRouter
    from prefect.settings import Settings

    add = PrefectRouter.add_api_route

    def add_if_for_runs(router: PrefectRouter, *route: Any, **named: Any) -> None:
        if router.prefix in _FOR_RUNS:
            add(router, *route, **named)

    # The hash only keys a cache of apps, and this process makes one.
    with (
        patch.object(PrefectRouter, "add_api_route", add_if_for_runs),
        patch.object(Settings, "hash_key", lambda _: ""),
    ):
        return _app(ephemeral=True)


async def _serve(server: Any, listener: socket.socket, embedded: bool) -> None:
    if embedded:
        await _create_tables()
    await server.serve([listener])


async def _create_tables() -> None:
    """Makes the tables of a new database, seconds sooner than replaying every migration would."""
    from prefect.server.database import provide_database_interface
    from sqlalchemy.orm import configure_mappers
    from sqlalchemy.schema import CreateIndex, CreateTable

    database = provide_database_interface()
    async with (await database.engine()).begin() as connection:
        for table in database.Base.metadata.tables.values():
            await connection.execute(CreateTable(table))
            # Only these matter to a small database, and some of the others are declared twice.
            for index in filter(lambda index: index.unique, table.indexes):
                await connection.execute(CreateIndex(index, if_not_exists=True))
    configure_mappers()  # or the run's first request would wait for it


def _end_with_parent(scratch: Path) -> None:
    os.read(0, 1)
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)


def _end_with_last_user(folder: Path) -> None:
    with (folder / "users").open("a") as users:
        fcntl.flock(users, fcntl.LOCK_EX)
        # A process that waits to join must not find this server's address.
        (folder / "address").unlink(missing_ok=True)
        os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
