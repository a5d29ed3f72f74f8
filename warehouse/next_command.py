"""The commands that messages tell a user to type next."""

import shlex

from .home import DEFAULT_HOME, Home
from .run_folder import RunFolder


def command(run: RunFolder, verb: str, *flags: str) -> str:
    """To be typed in the current folder. It names the home unless that is the default."""
    home = Home.of(run).path
    usual = home.name == DEFAULT_HOME and home == Home.location()
    return shlex.join(["panelist", verb, run.id, *flags, *([] if usual else ["--home", str(home)])])
