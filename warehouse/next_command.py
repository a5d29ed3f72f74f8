"""The commands that messages tell a user to type next."""

import shlex
from pathlib import Path
from typing import Protocol

from .location import DEFAULT_HOME, home_location


class _Run(Protocol):
    id: str
    path: Path


def command(run: _Run, verb: str, *flags: str) -> str:
    """A command about one run."""
    return home_command(run.path.parent.parent, *verb.split(), run.id, *flags)


def rebuild_command(run: _Run, *flags: str) -> str:
    return home_command(run.path.parent.parent, "rebuild", *flags)


def home_command(home: Path, *words: str) -> str:
    """A command to type in the current folder. It names the home unless that is the default."""
    home = home_location(home)
    usual = home.name == DEFAULT_HOME and home == home_location()
    return shlex.join(["panelist", *words, *([] if usual else ["--home", str(home)])])
