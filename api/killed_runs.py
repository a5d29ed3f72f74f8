"""Marks a flow run as crashed once its process is gone, which a killed process cannot report."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import httpx

from ..runtime.processes import PROCESS_LABEL, has_ended
from .server_process import Server

_POLL_SECONDS = 10
_RUNNING = {"state": {"type": {"any_": ["RUNNING"]}}}
_MESSAGE = "Its process was killed. No stored reply is lost: resume the run."


@contextmanager
def marking_killed_runs(server: Server) -> Iterator[None]:
    """Polls the server for killed runs in the background."""
    done = threading.Event()

    def poll() -> None:
        user, _, secret = server.password.partition(":")
        with httpx.Client(
            base_url=f"{server.address}/api", auth=(user, secret), trust_env=False
        ) as client:
            while not done.is_set():
                with suppress(httpx.HTTPError):  # the next poll tries again
                    mark_killed_runs(client)
                done.wait(_POLL_SECONDS)

    threading.Thread(target=poll, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def mark_killed_runs(client: httpx.Client) -> None:
    def post(path: str, **body: Any) -> Any:
        return client.post(path, json=body).raise_for_status().json()

    crashed = {"state": {"type": "CRASHED", "message": _MESSAGE}}
    for run in post("flow_runs/filter", flow_runs=_RUNNING):
        if not has_ended(str(run["labels"].get(PROCESS_LABEL))):
            continue
        # It may have finished since it was listed.
        own = _RUNNING | {"id": {"any_": [run["id"]]}}
        if post("flow_runs/filter", flow_runs=own):
            for task in post("task_runs/filter", flow_runs=own, task_runs=_RUNNING):
                post(f"task_runs/{task['id']}/set_state", **crashed, force=True)
            post(f"flow_runs/{run['id']}/set_state", **crashed)
