"""Imports Prefect, LiteLLM and Great Expectations with their telemetry and downloads off.

A panelist command changes its own process permanently. When panelist is called from Python, every
change to the process is undone afterwards.
"""

import gc
import logging
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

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
# LiteLLM sets these when it is imported, and needs them again in later calls.
_SET_ON_IMPORT = ("TIKTOKEN_CACHE_DIR",)
_remembered: dict[str, str] = {}
_is_own = False


def own_process() -> None:
    """Declares that this process runs only panelist, so that no setting has to be restored."""
    global _is_own
    _is_own = True
    os.environ.update(SWITCHES)
    gc.set_threshold(50_000, 20, 100)


def is_own_process() -> bool:
    return _is_own


@Shared
@contextmanager
def library_settings() -> Iterator[None]:
    """Sets the libraries' switches, and later restores the environment and the root logger."""
    if _is_own:
        yield
        return
    variables = {name: os.environ.get(name) for name in (*SWITCHES, *_SET_ON_IMPORT, "no_proxy")}
    root = logging.getLogger()
    handlers, level = root.handlers[:], root.level
    os.environ.update(_remembered | SWITCHES)
    try:
        yield
    finally:
        _remembered.update(
            {name: os.environ[name] for name in _SET_ON_IMPORT if name in os.environ}
        )
        for name, value in variables.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value
        root.handlers[:] = handlers
        root.setLevel(level)


@contextmanager
def large_imports() -> Iterator[None]:
    """Wraps the import of Prefect, LiteLLM or Great Expectations.

    It sets their switches and pauses the garbage collector, which saves a third of the time.
    """
    collecting, modules = gc.isenabled(), len(sys.modules)
    gc.disable()
    try:
        with library_settings():
            _import_tqdm_quietly()
            yield
    finally:
        # Their objects live as long as the process, so the collector can skip them.
        if _is_own and len(sys.modules) > modules:
            gc.freeze()
        if collecting:
            gc.enable()


def _import_tqdm_quietly() -> None:
    """In a notebook without ipywidgets, tqdm warns about bars that panelist never shows."""
    if "ipykernel" in sys.modules and "tqdm.auto" not in sys.modules:
        with warnings.catch_warnings(action="ignore"):
            import_module("tqdm.auto")
