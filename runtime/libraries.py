"""Loading the large libraries quickly, with their telemetry and downloads off."""

import gc
import importlib
import os
import sys
from types import ModuleType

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


def load(name: str) -> ModuleType:
    """Imports a module with the garbage collector paused, which saves about a third of the time."""
    if name in sys.modules:
        return importlib.import_module(name)
    switch_off_telemetry()
    collecting = gc.isenabled()
    gc.disable()
    try:
        return importlib.import_module(name)
    finally:
        # Its millions of objects live as long as the process, so no collection need walk them.
        gc.freeze()
        if collecting:
            gc.enable()
