"""Prevents a command that is typed twice from paying for the same replies twice."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import Timeout

from ...schemas.errors import InputError
from ...schemas.options import Options
from ...schemas.protocol import hash_of, protocol_of
from ...schemas.study import Study
from ...warehouse.home import Home
from ...warehouse.next_command import home_command, resume_command
from .protocols import as_it_would_run

_NEW_RUN = "To start another run, and pay for it too, give it a name with --run-id"


@contextmanager
def only_unfinished_run(home: Home, study: Study, source: Path, options: Options) -> Iterator[None]:
    """Refuses if the protocol has an unfinished run, and keeps others from starting meanwhile."""
    protocol_hash = hash_of(protocol_of(as_it_would_run(home, study, options.pilot)))
    for run in reversed(home.runs()):
        try:
            record = run.record
        except InputError:  # a damaged run cannot be resumed
            continue
        if (
            (record.protocol_hash, record.pilot) == (protocol_hash, options.pilot)
            and record.state in ("incomplete", "running")
            and not record.imported
            and run.id != options.reuse
        ):
            advice = f"To resume it, type: {resume_command(run)}"
            raise InputError.at(
                source, "", f"has the unfinished run {run.id}. {advice}\n{_NEW_RUN}"
            )
    # A run has no record during its first seconds.
    home.create()
    with ExitStack() as stack:
        with suppress(PermissionError):  # the run itself explains a home that is read-only
            try:
                stack.enter_context(home.lock(f"run-{protocol_hash[:16]}").acquire(timeout=0))
            except Timeout:
                advice = f"To see it, type: {home_command(home.path, 'status')}"
                cause = f"is being run by another process. {advice}\n{_NEW_RUN}"
                raise InputError.at(source, "", cause) from None
        yield
