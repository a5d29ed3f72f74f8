"""Says whether a run's tables and gate results cover its journal. It changes nothing."""

from ..schemas.run import State
from .next_command import command, rebuild_command
from .run_folder import RunFolder
from .tables.catalog import TABLES, files_of

_MOST_FILES_NAMED = 3


def current_state(run: RunFolder) -> State:
    """Returns the stored state, or `incomplete` if a complete run's journal has since grown."""
    state = run.record.state
    if state == "complete" and (not passed_every_gate(run) or journal_has_changed(run)):
        return "incomplete"
    return state


def stop_reasons_of(run: RunFolder) -> list[str]:
    """Returns the stored reasons why a run is not complete, and any that have arisen since."""
    if run.record.state != "failed" and journal_has_changed(run):
        return [*run.record.stop_reasons, "Its journal has changed since its figures were checked."]
    return run.record.stop_reasons


def is_up_to_date(run: RunFolder) -> bool:
    """Returns whether every table is there, and every gate passed on the journal as it stands."""
    return passed_every_gate(run) and not missing_files(run) and not journal_has_changed(run)


def has_current_tables(run: RunFolder) -> bool:
    """Returns whether the run is up to date, and also has the views that later releases added."""
    names = (name for table in TABLES.values() for name in files_of(table))
    return is_up_to_date(run) and all((run.path / name).is_file() for name in names)


def passed_every_gate(run: RunFolder) -> bool:
    record = run.record
    if record.state == "failed" or any(check.is_error for check in record.checks):
        return False
    return record.stamps.gates is not None


def journal_has_changed(run: RunFolder) -> bool:
    """Returns whether the journal differs from the one that the gates last passed on."""
    return run.record.stamps.gates not in (None, run.position())


def missing_files(run: RunFolder) -> list[str]:
    """Returns the Parquet files that were derived for the run and are gone."""
    return [name for name in run.record.stamps.files if not (run.path / name).is_file()]


def has_tables(run: RunFolder) -> bool:
    """Returns whether `tables/` holds the whole result of one derivation."""
    if run.record.stamps.tables is None:
        return False
    return not any(name.startswith("tables/") for name in missing_files(run))


def stale_tables_warning(run: RunFolder) -> str | None:
    """Returns a warning and its remedy, if a query would get missing or old rows of this run."""
    if missing := missing_files(run):
        more = len(missing) - _MOST_FILES_NAMED
        named = ", ".join(missing[:_MOST_FILES_NAMED]) + (f" and {more} more" if more > 0 else "")
        fault, remedy = f"lacks {named}, so rows are missing", rebuild_command(run)
    elif not has_tables(run):
        fault = "has not had all its tables derived, so rows may be missing or old"
        remedy = command(run, "status" if run.record.state == "failed" else "resume")
    elif journal_has_changed(run):
        fault, remedy = "has a journal that is newer than its tables", command(run, "resume")
    else:
        return None
    if run.is_locked:
        return f"Run {run.id} is being worked on, so its rows may be missing or old."
    return f"Run {run.id} {fault}. Type: {remedy}"
