"""Amends a stored run's titles, labels, prices and providers."""

import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ...inputs.study.study_file import load_study
from ...schemas.protocol import Change, changes, protocol_of
from ...schemas.run import Amendment
from ...schemas.study import Study
from ...warehouse import state
from ...warehouse.run_folder import RunFolder
from .protocols import pilot_of, refuse_changes, with_judge_prompts

_PRIVATE_KEYS = ("providers", "redact")
_PRIVATE_FIELDS = ("identity", "provider")


def amend(run: RunFolder, study_path: Path) -> bool:
    """Applies and logs changes to keys outside the protocol. Returns whether there were any.

    A change leaves the run incomplete until it is derived again. The caller holds the run's lock.
    """
    return amend_with(run, load_study(study_path), study_path)


def in_stored_form(run: RunFolder, study: Study, source: Path | str) -> Study:
    """Returns the study as the run would store it. Refuses one with another protocol."""
    frozen = protocol_of(run.study)
    study = with_judge_prompts(study, frozen)
    if run.record.pilot:
        study = pilot_of(study, run.record.pilot)
    advice = (
        f"is not the protocol of run {run.id}. Undo the changes below, "
        "or start a new run under a new version"
    )
    refuse_changes(frozen, study, source, advice)
    return study


def amend_with(run: RunFolder, study: Study, source: Path | str) -> bool:
    study = in_stored_form(run, study, source)
    now = datetime.now(UTC)
    logged = [_amendment(c, now) for c in changes(_unfrozen(run.study), _unfrozen(study))]
    if logged:
        distinct = {amendment.path: amendment for amendment in logged}
        state.reopen(run)
        run.update(amendments=[*run.record.amendments, *distinct.values()])
        run.save_study(study)
    return bool(logged)


def _unfrozen(study: Study) -> dict[str, Any]:
    """Dumps a study without settings, as moving one between study and model changes nothing."""
    inherited = {"settings": True, "system_prompt": True}
    return study.model_dump(mode="json", exclude={**inherited, "models": {"__all__": inherited}})


def _amendment(change: Change, now: datetime) -> Amendment:
    private = _private_part(change.path)
    before, after = (None, None) if private else map(_as_text, (change.before, change.after))
    return Amendment(amended_at=now, path=private or change.path, before=before, after=after)


def _private_part(path: str) -> str | None:
    """Returns the path up to its private key, whose names and values stay out of the log."""
    top = path.partition(".")[0]
    if top in _PRIVATE_KEYS:
        return top
    for name in _PRIVATE_FIELDS:
        owner, found, _ = path.rpartition(f".{name}")
        if found:
            return owner + found
    return None


def _as_text(value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False)
