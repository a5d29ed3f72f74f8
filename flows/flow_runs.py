"""Shows a run in Prefect, with its name, artifacts and final state."""

import os
import re
from contextlib import suppress
from pathlib import Path
from uuid import UUID

import httpx

from ..inputs.study.study_file import load_study
from ..runtime.libraries import large_imports
from ..runtime.processes import PROCESS_LABEL, this_process
from ..schemas.errors import InputError
from ..schemas.run import Check, RunResult
from ..tasks.freeze.stage import new_run_id
from ..tasks.report.marks import marks_of
from ..warehouse.home import Home
from ..warehouse.run_folder import RunFolder
from .closing import result_of

with large_imports():
    from prefect import get_client
    from prefect.artifacts import create_markdown_artifact, create_table_artifact
    from prefect.client.schemas.filters import ArtifactFilter, ArtifactFilterFlowRunId
    from prefect.client.schemas.objects import State
    from prefect.runtime import deployment, flow_run
    from prefect.states import Completed, Failed

__all__ = ["RunFolder", "final_state", "run_for", "stored_run"]

_MARKDOWN = re.compile(r"[\\`*_{}\[\]()<>#+!|~&]")


def run_for(home: str | None, run_id: str | None, study: str, kind: str | None = None) -> RunFolder:
    """Returns the run's folder. Without an id, each flow run gets its own, which a retry reuses."""
    found = _home(home)
    if not run_id:
        loaded, tag = load_study(Path(study).expanduser()), str(flow_run.id)[-8:]
        if kind not in (None, loaded.kind):
            raise InputError.at(study, "kind", f"is {loaded.kind}: use the {loaded.kind} flow")
        earlier = next(found.runs_dir.glob(f"*-{tag}/run.json"), None)
        run_id = earlier.parent.name if earlier else new_run_id(loaded.id, tag)
    return _named(found.run_folder(run_id))


def stored_run(home: str | None, run_id: str) -> RunFolder:
    return _named(_home(home).run(run_id))


def final_state(run: RunFolder) -> State[RunResult]:
    """Creates the run's artifacts, and returns Completed only if the run is complete."""
    result = result_of(run)
    key = re.sub(r"[^a-z0-9]+", "-", run.study.id.lower())
    if flow_run.run_count > 1:
        _delete_artifacts(f"{key}-summary", f"{key}-gates")
    create_markdown_artifact(_summary(run, result), f"{key}-summary", f"Run {run.id}")
    checks = [
        _row(check) for check in sorted(run.record.checks, key=lambda c: c.passed is not False)
    ]
    create_table_artifact(checks, f"{key}-gates", f"Gates of run {run.id}")
    if result.state == "complete":
        return Completed(message=f"Report: {result.report}", data=result)
    name = "Incomplete" if result.state == "incomplete" else "GateFailed"
    return Failed(name=name, message=" ".join(result.problems), data=result)


def _row(check: Check) -> dict[str, str]:
    failed = "failed" if check.is_error else "warning"
    result = {True: "passed", False: failed, None: "does not apply"}[check.passed]
    return {"result": result, "stage": check.stage, "check": check.name, "detail": check.detail}


def _delete_artifacts(*keys: str) -> None:
    """Deletes what an earlier attempt of this flow run left under these keys."""
    own = ArtifactFilter(flow_run_id=ArtifactFilterFlowRunId(any_=[UUID(str(flow_run.id))]))
    with get_client(sync_client=True) as client:
        for artifact in client.read_artifacts(artifact_filter=own):
            if artifact.key in keys:
                client.delete_artifact(artifact.id)


def _home(home: str | None) -> Home:
    place = home or os.environ.get("PANELIST_HOME") or ""
    if not Path(place).expanduser().is_absolute() and deployment.id:
        cause = "must be an absolute path in a deployment, whose folder may be a temporary one"
        raise InputError.at("", "home", cause)
    return Home(home)


def _named(run: RunFolder) -> RunFolder:
    with get_client(sync_client=True) as client:
        client.set_flow_run_name(flow_run.id, run.id)
        with suppress(httpx.HTTPError):  # the label only helps to show a killed run as such
            client.update_flow_run_labels(flow_run.id, {PROCESS_LABEL: this_process()})
    return run


def _summary(run: RunFolder, result: RunResult) -> str:
    lines = [f"# {_text(run.study.name)}", ""]
    lines += [f"**{mark.word}.** {mark.explanation}\n" for mark in marks_of(run.study, run.record)]
    lines += [f"- **{_text(one.text)}** {_text(one.detail)}" for one in result.findings]
    facts = {
        "Run": f"{run.id} ({result.state})",
        "Report": result.report or "none",
        "Protocol": result.protocol_hash,
        "Samples": ", ".join(f"{count:,} {status}" for status, count in result.samples.items()),
        "Cost": "unknown" if result.cost_usd is None else f"USD {result.cost_usd:.4f}",
    }
    lines += ["", *(f"{name}: {_text(value)}\n" for name, value in facts.items())]
    return "\n".join(lines + [f"- {_text(note)}" for note in (*result.problems, *result.warnings)])


def _text(words: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", " ".join(words.split()))
