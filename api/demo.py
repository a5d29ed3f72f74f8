"""Runs the example studies over HTTP against the simulated panel."""

import shutil
import tempfile
from functools import partial
from itertools import count
from pathlib import Path

from .. import examples
from ..examples.simulator.server import simulated_panel
from ..inputs.study.study_file import load_study
from ..schemas.run import RunResult
from ..warehouse.home import Home
from .as_files import PathLike
from .orchestration import prefect_server
from .running import load_libraries, run

_EXAMPLES = {
    "demo-survey": "survey",
    "demo-benchmark": "annuity",
    "demo-choices": "choices",
    "demo-audit": "audit",
}


def run_demo(home: PathLike | None) -> list[RunResult]:
    found, shipped = Home(home), Path(examples.__file__).parent
    studies = [load_study(shipped / name / "study.yaml") for name in _EXAMPLES.values()]
    results: list[RunResult] = []
    with (
        prefect_server(found, meanwhile=partial(load_libraries, "survey")),
        simulated_panel(studies) as api_base,
        tempfile.TemporaryDirectory(prefix="panelist-demo-") as scratch,
    ):
        copy = shutil.copytree(shipped, Path(scratch, "examples"))
        for (run_id, name), study in zip(_EXAMPLES.items(), studies, strict=True):
            path = copy / name / "study.yaml"
            stand_in = study.providers["simulated"].api_base or ""
            text = path.read_text(encoding="utf-8").replace(stand_in, api_base)
            path.write_text(text, encoding="utf-8")
            results.append(run(path, found.path, run_id=_unused(found, run_id)))
            if results[-1].state != "complete":
                break
    return results


def _unused(home: Home, run_id: str) -> str:
    names = (run_id if number == 1 else f"{run_id}-{number}" for number in count(1))
    return next(name for name in names if not home.run_folder(name).exists)
