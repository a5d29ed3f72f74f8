"""The commands that messages tell a user to type next."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from .location import DEFAULT_HOME, home_location

if TYPE_CHECKING:
    from .run_folder import RunFolder


class _Run(Protocol):
    id: str
    path: Path


def command(run: _Run, verb: str, *flags: str) -> str:
    """A command about one run."""
    return home_command(run.path.parent.parent, *verb.split(), run.id, *flags)


def resume_command(run: "RunFolder") -> str:
    """The command that goes on with a run. One that its budget stopped needs a higher one."""
    return command(run, "resume", *(("--budget", "USD") if run.record.stopped_by_budget else ()))


def rebuild_command(run: _Run, *flags: str) -> str:
    return home_command(run.path.parent.parent, "rebuild", *flags)


def home_command(home: Path, *words: str) -> str:
    """A command to type in the current folder. It names the home unless that is the default."""
    home = home_location(home)
    usual = home.name == DEFAULT_HOME and home == home_location()
    return shlex.join(["panelist", *words, *([] if usual else ["--home", str(home)])])
