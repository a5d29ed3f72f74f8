"""Finds the home, and builds the commands that messages suggest to the user."""

import os
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from ..schemas.errors import InputError

if TYPE_CHECKING:
    from ..schemas.run import RunRecord

DEFAULT_HOME = "panelist-data"


def home_location(path: str | os.PathLike[str] | None = None) -> Path:
    chosen = path or os.environ.get("PANELIST_HOME") or DEFAULT_HOME
    try:
        found = Path(chosen).expanduser().resolve()
        found.exists()  # fails on a name that is too long, or in a folder that is closed to us
    except (OSError, RuntimeError) as error:
        cause = f"cannot be a home: {getattr(error, 'strerror', error)}"
        raise InputError.at(chosen, "", cause) from None
    return found


class _Run(Protocol):
    id: str
    path: Path

    @property
    def record(self) -> "RunRecord": ...


def command(run: _Run, verb: str, *flags: str) -> str:
    """Returns a command about one run."""
    return home_command(run.path.parent.parent, *verb.split(), run.id, *flags)


def resume_command(run: _Run) -> str:
    """Returns the command that resumes a run. One that its budget stopped needs a higher one."""
    return command(run, "resume", *(("--budget", "USD") if run.record.stopped_by_budget else ()))


def rebuild_command(run: _Run, *flags: str) -> str:
    return home_command(run.path.parent.parent, "rebuild", *flags)


def home_command(home: Path, *words: str) -> str:
    """Returns a command for the current folder. It names the home unless that is the default."""
    home = home_location(home)
    usual = home.name == DEFAULT_HOME and home == home_location()
    return shlex.join(["panelist", *words, *([] if usual else ["--home", str(home)])])
