"""Verifies a bundle, using the same stages that made its run's tables."""

import os
import pickle
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from ..schemas.errors import PanelistError, StoppedError, StorageError
from ..tasks.publish.series.manifest import is_series
from ..tasks.publish.verification.bounds import Allowance, allowance_for, in_megabytes, past_limit
from ..tasks.publish.verification.verified import Verified
from ..warehouse.failures import shortage_of

_POLL_SECONDS = 0.05
_LOOPBACK = re.compile(r"(localhost|127\.0\.0\.1)(:\d+)?(/|$)", re.IGNORECASE)
_HOST = re.compile(
    r"([a-z0-9-]+\.)+(?!(zip|tar|t?gz|xz|html|json|ya?ml|old|bak|new)\b)[a-z]{2,}(:\d+)?(/|$)",
    re.IGNORECASE,
)


def verify(folder: Path | str, render: Path | None = None) -> Verified:
    """Checks a trusted bundle in this process, with no limit on size, memory or time.

    `folder` may also be the web address at which the bundle is served.
    """
    from ..tasks.publish.verification.verify import check_bundle
    from ..warehouse.queries.memory import with_enough_memory
    from .stages import derive_tables

    with _on_disk(folder) as path:
        check = check_bundle
        if is_series(path):
            from ..tasks.publish.verification.series import check_series

            check = check_series
        return with_enough_memory(lambda: check(path, derive_tables, render))


def verify_within_limits(folder: Path | str, render: Path | None = None) -> Verified:
    """Checks a stranger's bundle in a second process, which is stopped if it passes a limit.

    A few bytes of Parquet, JSON or a study can cost a parser gigabytes or hours, and only
    another process can stop a parser in the middle of its work.
    """
    with _on_disk(folder) as path, tempfile.TemporaryDirectory(prefix="panelist-") as scratch:
        allowance, outcome = allowance_for(path), Path(scratch) / "outcome"
        # -P keeps the working folder, which may be the bundle, out of the import path.
        paths = (outcome, path, render) if render else (outcome, path)
        command = [sys.executable, "-P", "-m", __name__, *map(str, paths)]
        environment = os.environ | {"TMPDIR": scratch}
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, env=environment) as process:
            try:
                fault = _wait_for(process, allowance)
            finally:
                process.kill()
        if fault:
            raise past_limit(folder, fault)
        if not outcome.exists():
            cause = f"the check stopped with exit code {process.returncode}"
            raise StoppedError(f"{folder} is not verified: {cause}.")
        result: Verified | PanelistError = pickle.loads(outcome.read_bytes())
    if isinstance(result, PanelistError):
        raise result
    return result


@contextmanager
def _on_disk(folder: Path | str) -> Iterator[Path]:
    if not (address := _web_address(str(folder))):
        yield Path(folder)
        return
    from ..tasks.publish.verification.download import download_bundle

    with tempfile.TemporaryDirectory(prefix="panelist-") as copy:
        download_bundle(address, Path(copy))
        yield Path(copy)


def _web_address(given: str) -> str | None:
    """Returns the address, which may lack its scheme as in a browser, or None for a path."""
    if given.lower().startswith(("http://", "https://")):
        return given
    if os.path.lexists(given.partition("/")[0]):
        return None
    if _LOOPBACK.match(given):
        return f"http://{given}"
    return f"https://{given}" if _HOST.match(given) else None


def _wait_for(process: subprocess.Popen[bytes], allowance: Allowance) -> str | None:
    """Waits for the process. Returns the limit that it exceeded, or None if it ended in time."""
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            family = [top := psutil.Process(process.pid), *top.children(recursive=True)]
            if sum(one.memory_info().rss for one in family) > allowance.memory_bytes:
                return f"needs more than {in_megabytes(allowance.memory_bytes)} of memory"
            # The third and fourth times are those of children that have ended.
            if sum(sum(one.cpu_times()[:4]) for one in family) > allowance.processor_seconds:
                return f"needs more than {allowance.processor_seconds:,} seconds of processor time"
        with suppress(subprocess.TimeoutExpired):
            process.wait(_POLL_SECONDS)
    return None


def _store_outcome(outcome: Path, folder: Path, render: Path | None = None) -> None:
    """Verifies the bundle in the second process, and writes the result to `outcome`."""
    result: Verified | PanelistError
    try:
        result = verify(folder, render)
    except PanelistError as error:
        result = error
    except Exception as error:
        if not (shortage := shortage_of(error)):
            raise
        result = StorageError("{}. {}.".format(*shortage))
    outcome.write_bytes(pickle.dumps(result))


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        _store_outcome(*map(Path, sys.argv[1:]))
