"""What a process loads, what it shows meanwhile, and what it leaves of itself to a caller."""

import json
import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest

from panelist.runtime.libraries import SWITCHES
from support.calling import survey_on
from support.command_line import panelist
from support.studies import write_study

pytestmark = pytest.mark.slow

CALLER = """
import gc, json, logging, os, signal, sys, aiohttp, httpx, psutil, pydantic.v1

def attributes(*owners):
    found = ((one, name, value) for one in owners for name, value in vars(one).items())
    # Python itself adds __slotnames__ to a class whose instance is copied.
    return {f"{one}.{name}": id(value) for one, name, value in found if name != "__slotnames__"}

def state():
    root = logging.getLogger()
    return {
        "variables": dict(os.environ),
        "gc": [gc.isenabled(), gc.get_threshold(), gc.get_freeze_count()],
        "logging": [root.level, repr(root.handlers), logging.getLogger("LiteLLM").disabled],
        "signals": [repr(signal.getsignal(number)) for number in (1, 2, 15)],
        "place": [os.getcwd(), sys.path[:], repr(sys.stdout), repr(sys.excepthook)],
        "classes": attributes(
            httpx.HTTPTransport, httpx.AsyncHTTPTransport, aiohttp.ClientSession,
            pydantic.v1.fields.ModelField, type(os.environ),
        ),
        "children": len(psutil.Process().children()),
    }

before = state()
import panelist
states = [panelist.run(sys.argv[1], sys.argv[2]).state]
loaded = list(sys.modules)
import great_expectations as gx
from great_expectations.data_context import project_manager
context = gx.get_context(mode="ephemeral")
states.append(panelist.run(sys.argv[3], sys.argv[2]).state)
assert project_manager.get_current_project() is context
assert not sys.modules["litellm"].suppress_debug_info
from panelist.providers.requests import capture, sign_in
hooked = [(capture.LiteLLMAiohttpTransport, "handle_async_request", 0), *sign_in.SIGN_IN_HOOKS]
assert all(getattr(owner, name).__module__.startswith("litellm.") for owner, name, _ in hooked)
print(json.dumps([before, state(), states, loaded]))
"""


def test_a_callers_process_is_left_as_it_was(tmp_path, home, provider):
    kept = write_study(tmp_path, survey_on(provider, items=1))
    new = write_study(tmp_path, survey_on(provider, items=1, id="new"), "new.yaml")
    assert panelist("plan", kept, "--home", home).code == 0
    unswitched = {k: v for k, v in os.environ.items() if k not in (*SWITCHES, "TIKTOKEN_CACHE_DIR")}
    done = subprocess.run(
        [sys.executable, "-c", CALLER, kept, home, new], capture_output=True, env=unswitched
    )
    assert done.returncode == 0, done.stderr.decode()
    before, after, states, loaded = json.loads(done.stdout)
    for part in before:
        assert after[part] == before[part]
    assert (states, len(provider.hits)) == (["complete"] * 2, 2)
    assert "litellm" not in loaded and {"prefect", "great_expectations"} <= set(loaded)


def test_a_repeated_plan_speaks_first_and_loads_no_large_library(tmp_path, home, provider):
    words = ["plan", write_study(tmp_path, survey_on(provider)), "--home", home, "--json"]
    first = panelist(*words, "--show", 1)
    screen, terminal = pty.openpty()
    command = [sys.executable, "-X", "importtime", "-m", "panelist", *words, "--show", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal) as process:
        os.close(terminal)
        lines = lines_on(screen)
        assert json.load(process.stdout) == first.json
    names = [line.rpartition("|")[2].strip() for line in lines]
    assert names.index("Checking the study...") < names.index("duckdb")
    assert not set(names) & {"litellm", "prefect", "great_expectations", "pandas"}


def test_a_first_run_leaves_litellm_to_a_second_process(tmp_path, home, provider):
    study = write_study(tmp_path, survey_on(provider))
    command = [sys.executable, "-X", "importtime", "-m", "panelist", "run", study, "--home", home]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    names = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert ("prefect" in names, "litellm" in names, bool(provider.hits)) == (True, False, True)


def lines_on(screen):
    shown = b""
    with suppress(OSError), os.fdopen(screen, "rb", 0) as reader:  # Linux ends it with EIO
        while chunk := reader.read(65_536):
            shown += chunk
    return shown.decode().splitlines()
