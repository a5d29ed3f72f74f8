"""Runs the judge and adjudicate stages, which ask model graders for the missing verdicts."""

from ...providers.endpoint import judge_endpoints
from ...providers.scheduling.outcome import Observer, StageOutcome
from ...providers.scheduling.verdicts import Owed, ask_for_verdicts
from ...schemas.journal import Role
from ...schemas.options import BatchMode
from ...warehouse.records.batch_jobs import with_open_jobs
from ...warehouse.records.pricing import price_of
from ...warehouse.run_folder import RunFolder
from ..reuse.copying import match_of, reuse_verdicts
from ..reuse.human_grades import reuse_grades
from .calls import awaited, outstanding_calls, verdict_checker


def judge(
    run: RunFolder,
    role: Role,
    so_far: StageOutcome,
    observer: Observer,
    batches: BatchMode = "wait",
) -> StageOutcome:
    """Asks the models in a role for their missing verdicts, unless the run was interrupted."""
    _reuse_grades(run, role)
    endpoints = {one.id: one for one in judge_endpoints(run.study) if one.role == role}
    if not endpoints or so_far.interrupted:
        return so_far
    counts = dict.fromkeys(with_open_jobs(run, role), 0) | awaited(run)
    owed = [
        Owed(
            endpoints[who.id],
            price_of(run, who),
            counts[who.id],
            outstanding_calls(run, who),
            verdict_checker(run, who),
        )
        for who in run.study.judges
        if who.id in endpoints and who.id in counts
    ]
    stage = "judge" if role == "grader" else "adjudicate"
    return so_far | ask_for_verdicts(run, owed, observer, batches, stage=stage, journal="grading")


def _reuse_grades(run: RunFolder, role: Role) -> None:
    study = run.study
    if not study.graded_framings or not (match := match_of(run)):
        return
    for who in study.graders if role == "grader" else filter(None, [study.adjudicator]):
        if who.human:
            reuse_grades(match, run, who)
        else:
            calls, is_readable = outstanding_calls(run, who), verdict_checker(run, who)
            reuse_verdicts(match, run, who, "grading", calls, is_readable)
