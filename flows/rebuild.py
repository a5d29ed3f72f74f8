"""Deriving a stored run's tables and report again, with no call."""

from pathlib import Path

from pydantic import BaseModel

from ..providers.outcome import StageOutcome
from ..schemas.errors import CheckError, InputError
from ..schemas.run import Stage, State
from ..schemas.versions import METHOD_VERSION, RELEASE
from ..tasks.aggregate import aggregate, write_run_tables
from ..tasks.classify.stage import classify
from ..tasks.freeze.amend import amend
from ..tasks.freeze.stage import refuse_other_method
from ..tasks.judge.tables import write_grading_tables
from ..tasks.report.compare.diff import has_tables, refuse_incomparable
from ..tasks.report.render import write_report
from ..warehouse.database import connect_run, refresh_warehouse
from ..warehouse.home import Home
from ..warehouse.run_folder import RunFolder
from .closing import conclude, locked_run
from .stages import derive_tables, gate

_MOST_CHANGES_LISTED = 1000
# The figures that a new method may move, each as text under a name.
_FIGURES = """
    select concat_ws(' ', 'sample', model_id, item_id, framing_id, session) as figure,
        concat_ws(' ', status, score) as value from samples
    union all select concat_ws(' ', 'axis score', model_id, axis_id, framing_id),
        round(score, 9)::varchar from axis_scores
    union all select concat_ws(' ', 'leaderboard score', model_id),
        round(score, 9)::varchar from leaderboard"""


class Rebuilt(BaseModel):
    run_id: str
    state: State
    rebuilt: bool
    problems: list[str] = []
    changed: int = 0
    changes: list[str] = []


def rebuild(run: RunFolder, *, reclassify: bool) -> Rebuilt:
    """A run that is in use, or that another method read, is left as it is."""
    try:
        if not reclassify or run.record.method_version > METHOD_VERSION:
            refuse_other_method(run)
        with locked_run(run), connect_run(run) as before:
            comparing = reclassify and has_tables(run)
            if comparing:
                before.execute(f"create table figures as {_FIGURES}")
            changes: list[tuple[str, int]] = []
            _derive_with_gates(run)
            if comparing:
                # The views read the Parquet files, which are now the new ones.
                changes = before.execute(
                    f"""select format('{{}}: {{}} -> {{}}', figure, coalesce(old.value, 'none'),
                            coalesce(new.value, 'none')), count(*) over ()
                        from figures as old full join ({_FIGURES}) as new using (figure)
                        where old.value is distinct from new.value
                        order by figure limit {_MOST_CHANGES_LISTED}"""
                ).fetchall()
    except InputError as error:
        problems = [str(problem) for problem in error.problems]
        return Rebuilt(run_id=run.id, state=run.record.state, rebuilt=False, problems=problems)
    return Rebuilt(
        run_id=run.id,
        state=run.record.state,
        rebuilt=True,
        problems=run.record.stop_reasons if run.record.state == "failed" else [],
        changed=changes[0][1] if changes else 0,
        changes=[line for line, _ in changes],
    )


def render_again(run: RunFolder, study_path: Path | None, compare_with: str | None) -> Path:
    home = Home.of(run)
    with run.locked():
        if run.record.state == "failed":
            cause = "failed a gate, so it has no report. " + " ".join(run.record.stop_reasons)
            raise CheckError.at("", repr(run), cause)
        if study_path or not has_tables(run):
            refuse_other_method(run)
        if (study_path and amend(run, study_path)) or not has_tables(run):
            derive_tables(run)
        if compare_with:
            refuse_incomparable(home.run(compare_with), run)
            run.record = run.record.model_copy(update={"compare_with": compare_with})
        write_run_tables(run)
        path = write_report(run)
        run.update()
    refresh_warehouse(home)
    return path


def _derive_with_gates(run: RunFolder) -> None:

    stop_reasons = run.record.stop_reasons if run.record.state == "incomplete" else []
    if run.record.method_version != METHOD_VERSION:
        run.update(method_version=METHOD_VERSION, release=RELEASE)
    run.update(checks=[])
    classify(run)
    write_grading_tables(run)
    stages: tuple[Stage, ...] = ("freeze", "collect", "classify", "judge", "adjudicate")
    for stage in stages:
        gate(run, stage)
    aggregate(run)
    gate(run, "aggregate")
    conclude(run, StageOutcome())
    if run.record.state == "incomplete":
        run.record.stop_reasons = stop_reasons or run.record.stop_reasons
    write_report(run)
    gate(run, "report")
