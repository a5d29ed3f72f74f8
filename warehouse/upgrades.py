"""Brings what earlier releases stored up to date, so that no other module tests a release.

`STEPS` rewrite a home. `read_record` converts a `run.json` in memory instead, because a read-only
home and a bundle must open too. A new column or view needs neither: what is missing reads as null.
"""

import json
import re
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any, get_args

from ..schemas.errors import CheckError
from ..schemas.run import Finish, Position, RunRecord, Stage, Stamps
from .records.journal import position_of, read_journal

# By the `HOME_FORMAT` that each one reaches. A step that was interrupted runs again from its start.
STEPS: dict[int, Callable[[Path], None]] = {}

# The files that release 0.1.0 derived. Its runs are not missing the views that came later.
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
# The stop reasons of releases 0.1.0 and 0.2.0 that did not come from calls.
_DERIVED_REASON = re.compile(
    r"[\d,]+ of [\d,]+ samples are pending|Waiting for |No readable |The budget of "
)


def read_record(text: bytes, journal_dir: Path) -> RunRecord:
    """Validates a `run.json` of any release, and fills in what that release did not store."""
    try:
        stored = json.loads(text)
        lacks_stamps = _convert_keys(stored, journal_dir)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return RunRecord.model_validate_json(text)  # it says what is damaged
    record = RunRecord.model_validate(stored)
    if "call_reasons" not in stored:
        record.call_reasons = [one for one in record.stop_reasons if not _DERIVED_REASON.match(one)]
    if lacks_stamps:
        record.stamps = _stamps_of_0_1_0(record, journal_dir)
    return record


def _convert_keys(stored: dict[str, Any], journal_dir: Path) -> bool:
    """Converts values that are now stored differently. Returns whether there are no stamps."""
    for facts in (*stored.get("models", {}).values(), *stored.get("graders", {}).values()):
        notes = facts.get("not_applied", ())
        facts.setdefault("not_applied_names", [re.split(r": | \(", note)[0] for note in notes])
    stored["unbalanced_axes"] = [
        {"kind": "text", "values": {"text": one}} if isinstance(one, str) else one
        for one in stored.get("unbalanced_axes", ())
    ]
    if not (stamps := stored.get("stamps")):
        stored.pop("stamps", None)
    elif (last := stamps.get("last_finish")) and last["journal"] is None:
        last["journal"] = _position_at(datetime.fromisoformat(last["at"]), journal_dir)
    return not stamps


def _stamps_of_0_1_0(record: RunRecord, journal_dir: Path) -> Stamps:
    """Works out the stamps from the run's checks and dates."""
    position = position_of(journal_dir)
    stamps = Stamps(tables=position, files=_FILES_OF_0_1_0)
    if {check.stage for check in record.checks} == set(get_args(Stage)):
        stamps.gates = position
    if at := record.finished_at:
        stamps.last_finish = Finish(at=at, journal=_position_at(at, journal_dir))
        if stamps.gates is not None:
            stamps.gates = _position_at(at, journal_dir, "people*")
    return stamps


def _position_at(moment: datetime, journal_dir: Path, pattern: str = "*") -> Position:
    """Returns the journal's position, or an empty one if it has grown since that moment."""
    try:
        has_grown = any(
            isinstance(time, int | float) and time > moment.timestamp()
            for record in read_journal(journal_dir, pattern)
            for key, time in record.items()
            # An imported reply's time says when it was collected, not when it was stored.
            if key == "at" or (key.endswith("_at") and key != "collected_at")
        )
    except CheckError:  # no gate can have passed on a damaged line
        has_grown = True
    return {} if has_grown else position_of(journal_dir)
