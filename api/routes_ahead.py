"""Fills the cache of routes in a second process, while the command imports its other libraries.

Importing LiteLLM takes seconds, and on a second core that time is free.
"""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from ..providers.endpoint import judge_endpoints, panel_endpoints
from ..providers.requests.routing import cache_would_save_litellm
from ..runtime.libraries import is_own_process, own_process
from ..schemas.study import Study
from ..warehouse.home import Home

# Reading a larger study again would take longer than the import.
_MOST_ITEMS = 5_000


def cache_routes(study: Study, path: Path, home: Home, *, meanwhile: Callable[[], None]) -> None:
    """Errors are left to the command, which builds any route that is still missing."""
    if not is_own_process() or len(study.items) > _MOST_ITEMS:
        return
    if cache_would_save_litellm(study, panel_endpoints(study) + judge_endpoints(study), home):
        command = [sys.executable, "-P", "-m", __name__, str(path), str(home.path)]
        quiet = subprocess.DEVNULL
        with subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet):
            meanwhile()


if __name__ == "__main__":
    from ..inputs.study.study_file import load_study
    from ..tasks.freeze.plan import checked_routes

    own_process()
    checked_routes(load_study(Path(sys.argv[1])), Path(sys.argv[1]), Home(sys.argv[2]))
