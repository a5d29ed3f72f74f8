"""Lets workers on other machines know, through the home, whether they may still call."""

import secrets
import time
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from ...warehouse.files import write_durably
from ...warehouse.run_folder import RunFolder

_LOOK_SECONDS = 0.2


def grant_lease(run: RunFolder) -> str:
    write_durably(_lease_path(run), lease := secrets.token_hex(8))
    return lease


def revoke_lease(run: RunFolder) -> None:
    """Tells all workers to stop, even a killed run's, and waits for their calls in flight."""
    _lease_path(run).unlink(missing_ok=True)
    for path in _lease_path(run).parent.glob("*.lock"):
        with FileLock(path):
            pass


def slice_lock(run: RunFolder, number: int) -> FileLock:
    return FileLock(_lease_path(run).with_name(f"{number}.lock"))


def lease_is_over(run: RunFolder, lease: str) -> Callable[[], bool]:
    looked_at, over = -_LOOK_SECONDS, False

    def is_over() -> bool:
        nonlocal looked_at, over
        if not over and time.monotonic() - looked_at >= _LOOK_SECONDS:
            looked_at = time.monotonic()
            try:
                over = _lease_path(run).read_text() != lease or not run.is_locked
            except FileNotFoundError:
                over = True
        return over

    return is_over


def _lease_path(run: RunFolder) -> Path:
    return run.path / "workers" / "lease"
