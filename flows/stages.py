"""Every table of a run from its journal, with no call and no flow."""

from ..schemas.errors import CheckError, Problem
from ..schemas.run import Check, Stage
from ..tasks.aggregate import aggregate
from ..tasks.classify.stage import classify
from ..tasks.judge.tables import write_grading_tables
from ..warehouse.run_folder import RunFolder


def derive_tables(run: RunFolder) -> None:
    classify(run)
    write_grading_tables(run)
    aggregate(run)


def gate(run: RunFolder, stage: Stage) -> list[Check]:
    from ..suites.gate import run_suite

    checks = run_suite(run, stage)
    broken = [check for check in checks if check.severity == "error" and check.passed is False]
    kept = [check for check in run.record.checks if check.stage != stage]
    run.update(checks=[*kept, *checks], state="failed" if broken else run.record.state)
    if broken:
        raise CheckError(Problem(repr(run), f"{stage} gate, {c.name}", c.detail) for c in broken)
    return checks
