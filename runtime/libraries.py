"""Loading the large libraries quickly, with their telemetry and downloads off."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

# Each library reads these as it is imported.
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


def switch_off_telemetry() -> None:
    os.environ.update(SWITCHES)


@contextmanager
def large_imports() -> Iterator[None]:
    """A block in which to import Prefect, LiteLLM or Great Expectations.

    It sets their switches, and pauses the garbage collector, which saves a third of the time.
    """
    switch_off_telemetry()
    collecting, modules = gc.isenabled(), len(sys.modules)
    gc.disable()
    try:
        yield
    finally:
        # Their millions of objects live as long as the process, so no collection need walk them.
        if len(sys.modules) > modules:
            gc.freeze()
        if collecting:
            gc.enable()
