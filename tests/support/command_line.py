"""The command line as a user runs it: as a process, or in this one to save the imports."""

import contextlib
import io
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

EXECUTABLE = str(Path(sys.executable).with_name("panelist"))


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def panelist(*arguments):
    """Runs in this process. Commands with a flow are quicker under the `prefect` fixture."""
    from panelist.cli.main import execute

    out, err = io.StringIO(), io.StringIO()
    with (
        mock.patch.object(sys, "argv", ["panelist", *map(str, arguments)]),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        try:
            execute()
        except SystemExit as exit:
            return Outcome(exit.code or 0, out.getvalue(), err.getvalue())
    raise AssertionError("the command did not exit")


def query(home, sql):
    outcome = panelist("sql", sql, "--format", "json", "--home", home)
    assert outcome.code == 0, outcome.err
    return outcome.json


def start(*arguments, env=None, **options):
    """A process in a group of its own, as a terminal would start it."""
    return subprocess.Popen(
        [EXECUTABLE, *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        env={**os.environ, **(env or {})},
        **options,
    )


def start_run(study, home, *flags, **options):
    """Starts `run` as a process. `plan` first caches the routes, so it need not import LiteLLM."""
    planned = panelist("plan", study, "--home", home)
    assert planned.code == 0, planned.err
    return start("run", study, "--home", home, *flags, **options)


def finish(process, seconds=240):
    try:
        out, err = process.communicate(timeout=seconds)
    finally:
        process.kill()
    return Outcome(process.returncode, out, err)
