"""Loading the large libraries quickly, with their telemetry and downloads off.

A command owns its process, and tunes it for good. A caller's process is only borrowed.
"""

import gc
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from .shared import Shared

SWITCHES = {
    "LITELLM_OFFLINE_MODE": "true",
    "LITELLM_LOCAL_MODEL_COST_MAP": "true",
    # In any other mode LiteLLM reads keys from a .env file that the study never named.
    "LITELLM_MODE": "PRODUCTION",
    # The OpenAI SDK would add the organisation and project of the environment to any request.
    "EXPERIMENTAL_OPENAI_BASE_LLM_HTTP_HANDLER": "true",
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS": "false",
    "GX_ANALYTICS_ENABLED": "false",
}
# Set meanwhile by panelist or by a library, and needed again when the process is next borrowed.
_SET_MEANWHILE = ("TIKTOKEN_CACHE_DIR",)
_lent: dict[str, str] = {}
_is_own = False


def own_process() -> None:
    """Declares that this process runs panelist alone, so that nothing need be put back."""
    global _is_own
    _is_own = True
    os.environ.update(SWITCHES)
    gc.set_threshold(50_000, 20, 100)


def is_own_process() -> bool:
    return _is_own


@Shared
@contextmanager
def borrowed_process() -> Iterator[None]:
    """Sets the libraries' switches, and afterwards puts back the variables and the root logger."""
    if _is_own:
        yield
        return
    variables = {name: os.environ.get(name) for name in (*SWITCHES, *_SET_MEANWHILE, "no_proxy")}
    root = logging.getLogger()
    handlers, level = root.handlers[:], root.level
    os.environ.update(_lent | SWITCHES)
    try:
        yield
    finally:
        _lent.update({name: os.environ[name] for name in _SET_MEANWHILE if name in os.environ})
        for name, value in variables.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value
        root.handlers[:] = handlers
        root.setLevel(level)


@contextmanager
def large_imports() -> Iterator[None]:
    """A block in which to import Prefect, LiteLLM or Great Expectations.

    It sets their switches, and pauses the garbage collector, which saves a third of the time.
    """
    collecting, modules = gc.isenabled(), len(sys.modules)
    gc.disable()
    try:
        with borrowed_process():
            yield
    finally:
        # Their millions of objects live as long as the process, so no collection need walk them.
        if _is_own and len(sys.modules) > modules:
            gc.freeze()
        if collecting:
            gc.enable()
