"""Finished runs to publish, and ways to look into and to tamper with a bundle."""

import hashlib
import json

import pyarrow.parquet as pq

from panelist.flows.walk import bring_up_to_date
from panelist.schemas.journal import Call
from panelist.schemas.study import Study
from panelist.tasks.classify.stage import classify
from panelist.tasks.freeze.protocols import freeze
from panelist.warehouse.home import Home
from panelist.warehouse.records.journal import JournalWriter

from .graded_runs import attempt
from .studies import make_run


def rated(score, rationale="Because."):
    status = "declined" if score is None else "answered"
    return json.dumps({"status": status, "score": score, "rationale": rationale})


def collected_run(home, study, reply, grade=None, run_id="r1", **record):
    """A run that has been through every gate.

    `reply(key)` is the text on the wire, or None for a pending sample; `grade(run)` grades.
    """
    run = frozen_run(home, study, run_id, **record)
    with JournalWriter(run.journal_dir / "panel-0.jsonl") as journal:
        for key in run.study.sample_keys():
            if (text := reply(key)) is not None:
                journal.append(panel_attempt(run, key, text))
    if grade:
        classify(run)
        grade(run)
    bring_up_to_date(run)
    return run


def frozen_run(home, study, run_id="r1", **record):
    """A run with an empty journal, whose protocol the home has frozen."""
    Home(home).create()
    return make_run(home, freeze(Home(home), Study.model_validate(study)), run_id, **record)


def panel_attempt(run, key, text):
    """An exchange that carries the frozen prompt. It failed if `text` is None."""
    model = next(model for model in run.study.models if model.id == key.model_id)
    messages = run.study.design.messages(key)
    request = {"model": model.model.split("/", 1)[-1], "messages": [m._asdict() for m in messages]}
    settings = run.study.settings_of(model).stated()
    settings |= settings.pop("extra", {})
    exchange = attempt(None, Call(key, messages), text)
    del exchange["grader_id"]
    return exchange | {"role": "panel", "request": json.dumps(request | settings)}


def table_of(bundle, name):
    return pq.read_table(bundle / "data" / f"{name}.parquet").to_pylist()


def files_holding(bundle, text):
    def content(path):
        is_parquet = path.suffix == ".parquet"
        return repr(pq.read_table(path).to_pylist()) if is_parquet else path.read_text("utf-8")

    files = (path for path in bundle.rglob("*") if path.is_file())
    return sorted(path.relative_to(bundle).as_posix() for path in files if text in content(path))


def edit(path, old, new):
    content = path.read_bytes()
    assert old.encode() in content
    path.write_bytes(content.replace(old.encode(), new.encode(), 1))


def reseal(bundle, **fields):
    """Makes the manifest agree with the files, as a forger would."""
    manifest = bundle / "manifest.json"
    files = {
        path.relative_to(bundle).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in sorted(bundle.rglob("*"))
        if path.is_file() and path != manifest
    }
    manifest.write_text(json.dumps(json.loads(manifest.read_bytes()) | {"files": files, **fields}))
