"""Runs derived from imported replies, with no flow."""

import json

from panelist.flows.stages import derive_tables
from panelist.inputs.study_file import load_study
from panelist.warehouse.journal import JournalWriter

from .studies import make_run

_UNKNOWN = {
    "kind": "imported",
    "finish_reason": None,
    "disclosed_model": None,
    "collected_at": None,
}


def imported_run(home, study, replies, run_id="r1", grades=(), **record):
    """`replies` are sample keys with a `text`, as dictionaries; `grades` are journal records."""
    run = make_run(home, study, run_id, **{"imported": True, "state": "complete", **record})
    with JournalWriter(run.journal_dir / "panel-import.jsonl") as journal:
        journal.append(*(_UNKNOWN | reply for reply in replies))
    if grades:
        with JournalWriter(run.journal_dir / "people.jsonl") as journal:
            journal.append(*grades)
    derive_tables(run)
    return run


def published_run(home, folder, version):
    """The published survey's `v1` or `v2`, on the reconstructed replies beside it."""
    lines = (folder / f"replies-{version}.jsonl").read_text(encoding="utf-8").splitlines()
    study = load_study(folder / f"study-{version}.yaml")
    return imported_run(home, study, map(json.loads, lines), version)
