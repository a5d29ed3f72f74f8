"""Whether a run's tables and gate results cover its journal as it stands. It changes nothing.

Release 0.1.0 stored no stamps, so its runs are judged by their checks and their dates.
"""

from datetime import datetime
from typing import get_args

from ..schemas.errors import CheckError
from ..schemas.run import Stage, State
from .next_command import command, rebuild_command
from .run_folder import RunFolder

# The files that a run without stamps had. Views that came later are not missing from it.
_STAGED_BY_0_1_0 = "grading_attempts panel_attempts replies"
_TABLES_OF_0_1_0 = """
    adjudications agreement amendments areas axes axis_scores axis_summary cells checks claim_marks
    claim_summary claims contrasts costs criteria direction_symmetry disagreements disclosed_models
    final_grades focus_declines framings grade_confusion grade_history grader_summary graders grades
    group_medians item_summary items leaderboard leaderboard_by_area leaderboard_by_criterion
    length_bands length_effect levels model_summary models panel_summary question_summary
    response_scores response_styles runs sample_counts samples sources status_reasons"""
_FILES_OF_0_1_0 = [
    *(f"staging/{name}.parquet" for name in _STAGED_BY_0_1_0.split()),
    *(f"tables/{name}.parquet" for name in _TABLES_OF_0_1_0.split()),
]
_MOST_FILES_NAMED = 3


def current_state(run: RunFolder) -> State:
    """The stored state, except that a complete run whose journal has since grown is incomplete."""
    state = run.record.state
    if state == "complete" and (not passed_every_gate(run) or journal_has_changed(run)):
        return "incomplete"
    return state


def stop_reasons_of(run: RunFolder) -> list[str]:
    """The stored reasons why a run is not complete, and those that have arisen since."""
    if run.record.state != "failed" and journal_has_changed(run):
        return [*run.record.stop_reasons, "Its journal has changed since its figures were checked."]
    return run.record.stop_reasons


def is_up_to_date(run: RunFolder) -> bool:
    """Whether every table is there, and every gate passed on the journal as it stands."""
    return passed_every_gate(run) and not missing_files(run) and not journal_has_changed(run)


def passed_every_gate(run: RunFolder) -> bool:
    record = run.record
    if record.state == "failed" or any(check.is_error for check in record.checks):
        return False
    if record.stamps:
        return record.stamps.gates is not None
    return {check.stage for check in record.checks} == set(get_args(Stage))


def journal_has_changed(run: RunFolder) -> bool:
    """Whether the journal differs from the one that the gates last passed on."""
    record = run.record
    if record.stamps:
        return record.stamps.gates not in (None, run.position())
    try:
        return bool(record.finished_at and has_record_after(run, record.finished_at, "people*"))
    except CheckError:  # a damaged line, which the gates cannot have passed on
        return True


def has_record_after(run: RunFolder, moment: datetime, pattern: str = "*") -> bool:
    return any(
        isinstance(time, int | float) and time > moment.timestamp()
        for record in run.journal(pattern)
        for key, time in record.items()
        # An imported reply's time says when it was collected, not when it was stored.
        if key == "at" or (key.endswith("_at") and key != "collected_at")
    )


def missing_files(run: RunFolder) -> list[str]:
    """The Parquet files that were derived for the run and are gone."""
    stamps = run.record.stamps
    expected = stamps.files if stamps else _FILES_OF_0_1_0
    return [name for name in expected if not (run.path / name).is_file()]


def has_tables(run: RunFolder) -> bool:
    """Whether `tables/` holds the whole result of one derivation."""
    if (stamps := run.record.stamps) and stamps.tables is None:
        return False
    return not any(name.startswith("tables/") for name in missing_files(run))


def why_tables_mislead(run: RunFolder) -> str | None:
    """A warning, with its remedy, if a query would miss rows of this run or get old ones."""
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
