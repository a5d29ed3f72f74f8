"""Finished runs to publish, and ways to look into and to tamper with a bundle."""

import hashlib
import json

import pyarrow.parquet as pq

from panelist.flows.stages import derive_tables
from panelist.schemas.journal import Call, single_turn
from panelist.tasks.classify.stage import classify
from panelist.warehouse.journal import JournalWriter

from .graded_runs import attempt
from .studies import make_run


def rated(score, rationale="Because."):
    status = "declined" if score is None else "answered"
    return json.dumps({"status": status, "score": score, "rationale": rationale})


def collected_run(home, study, reply, grade=None, **record):
    """`reply(key)` is the text on the wire, or None for a pending sample; `grade(run)` grades."""
    run = make_run(home, study, **{"state": "complete", **record})
    texts = {item.id: item.text for item in run.study.items}
    with JournalWriter(run.journal_dir / "panel-0.jsonl") as journal:
        for key in run.study.sample_keys():
            if (text := reply(key)) is not None:
                exchange = attempt(None, Call(key, single_turn(texts[key.item_id])), text)
                del exchange["grader_id"]
                journal.append(exchange | {"role": "panel"})
    if grade:
        classify(run)
        grade(run)
    derive_tables(run)
    return run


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
