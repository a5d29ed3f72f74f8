"""Runs a stage's suite of checks, and describes each result."""

import json
from collections.abc import Callable, Iterable
from typing import Any

from ..schemas.findings import CheckFinding, finding
from ..schemas.run import Check, Stage
from ..schemas.samples import SampleKey
from ..warehouse.queries.memory import with_enough_memory
from ..warehouse.run_folder import RunFolder
from . import adjudicate, aggregate, classify, collect, freeze, judge, report
from .rule import CANNOT_APPLY, Rule
from .tally import Tally, tallies

_SUITES: dict[Stage, Callable[[RunFolder], Iterable[Rule]]] = {
    "freeze": freeze.rules,
    "collect": collect.rules,
    "classify": classify.rules,
    "judge": judge.rules,
    "adjudicate": adjudicate.rules,
    "aggregate": aggregate.rules,
    "report": report.rules,
}
_MAX_EXAMPLES = 3
_MAX_VALUE = 200


def run_suite(run: RunFolder, stage: Stage) -> list[Check]:
    """Checks what a stage wrote. It stores nothing."""
    return with_enough_memory(lambda: [_check(stage, rule) for rule in _SUITES[stage](run)])


def _check(stage: Stage, rule: Rule) -> Check:
    check = Check(
        stage=stage, name=rule.name, severity=rule.severity, passed=None, detail=rule.claim
    )
    if rule.frame is CANNOT_APPLY:
        return check
    failed = next((one for one in tallies(rule.frame, rule.expectations) if not one.passed), None)
    check.passed = failed is None
    if failed and not failed.error and failed.examples is not None and "finding" in failed.examples:
        rows = json.loads(failed.examples.to_json(orient="records"))
        check.findings = [CheckFinding(kind=row.pop("finding"), values=row) for row in rows]
        check.more_findings = more = failed.unexpected - len(rows)
        check.detail = " ".join(map(str, check.findings)) + f" And {more:,} more." * bool(more)
    elif failed:
        check.findings = [_general_finding(failed)]
        check.detail = f"Check failed. Expected: {rule.claim} {check.findings[0]}"
    return check


def _general_finding(tally: Tally) -> CheckFinding:
    if tally.error:
        return finding("evaluation_error", error=tally.error[:_MAX_VALUE])
    if tally.examples is None:
        seen = tally.observed
        return finding("observed_value", value=None if seen is None else _brief(seen))
    examples = list(map(_name_of, tally.examples.head(_MAX_EXAMPLES).to_dict("records")))
    return finding("failing_rows", count=tally.unexpected, rows=tally.rows, examples=examples)


def _name_of(row: dict[str, Any]) -> str:
    # A sample's option is its answer, and does not identify it.
    unnamed = ("run_id", "request_id", *["option_id"] * ("session" in row))
    naming = [
        str(value)
        for name, value in row.items()
        if (name in ("about", *SampleKey._fields) or name.endswith("_id"))
        and name not in unnamed
        and isinstance(value, str | int)
    ]
    cause = row.get("cause")
    return " / ".join(naming) + (f" ({cause})" if isinstance(cause, str) else "")


def _brief(value: object) -> str:
    text = str(value)
    return text[:_MAX_VALUE] + "..." * (len(text) > _MAX_VALUE)
