"""Runs derived from imported replies, with no flow."""

import json

from panelist.flows.stages import derive_tables
from panelist.flows.walk import bring_up_to_date
from panelist.inputs.study.study_file import load_study
from panelist.warehouse import state
from panelist.warehouse.records.journal import JournalWriter

from .aggregated import derive_on_demand
from .graded_runs import IMPORTED
from .publishable import frozen_run
from .studies import make_run


def imported_run(home, study, replies, run_id="r1", grades=(), **record):
    """A run's tables, for tests of figures and pages. No gate has run, so it cannot be published.

    `replies` are sample keys with a `text`, as dictionaries; `grades` are journal records.
    """
    run = _journalled(home, study, replies, run_id, grades, record)
    derive_tables(run)
    state.stamp_tables(run)
    return run


def import_on_demand(home, study, replies, run_id="r1", grades=(), **record):
    """Like `imported_run`, but `rows_of` builds only the views that the test reads."""
    run = _journalled(home, study, replies, run_id, grades, record)
    derive_on_demand(run)
    return run


def gated_import(home, study, replies, run_id="r1", grades=()):
    """Like `imported_run`, but through every gate."""
    run = frozen_run(home, study, run_id, imported=True, origin="imported")
    _store(run, replies, grades)
    bring_up_to_date(run)
    return run


def _journalled(home, study, replies, run_id, grades, record):
    run = make_run(home, study, run_id, **{"imported": True, "state": "complete", **record})
    _store(run, replies, grades)
    return run


def _store(run, replies, grades):
    with JournalWriter(run.journal_dir / "panel-import.jsonl") as journal:
        journal.append(*(IMPORTED | reply for reply in replies))
    if grades:
        with JournalWriter(run.journal_dir / "people.jsonl") as journal:
            journal.append(*grades)


def published_run(home, folder, version):
    """The published survey's `v1` or `v2`, on the reconstructed replies beside it."""
    lines = (folder / f"replies-{version}.jsonl").read_text(encoding="utf-8").splitlines()
    study = load_study(folder / f"study-{version}.yaml")
    return imported_run(home, study, map(json.loads, lines), version)
