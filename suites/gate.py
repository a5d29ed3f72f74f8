"""Runs a stage's suite of checks, and describes each result."""

from collections.abc import Callable, Iterable
from typing import Any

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
    passed, detail = None, rule.claim
    if rule.frame is not CANNOT_APPLY:
        failed = [one for one in tallies(rule.frame, rule.expectations) if not one.passed]
        passed, detail = not failed, _failure(rule, failed[0]) if failed else rule.claim
    return Check(stage=stage, name=rule.name, severity=rule.severity, passed=passed, detail=detail)


def _failure(rule: Rule, tally: Tally) -> str:
    count, rows, seen = tally.unexpected, tally.examples, tally.observed
    failed = f"Check failed. Expected: {rule.claim}"
    if tally.error:
        return f"{failed} It could not be evaluated: {tally.error[:_MAX_VALUE]}"
    if rows is None:
        return f"{failed} Found {'no value' if seen is None else _brief(seen)}."
    if "finding" in rows:
        more = f" And {count - len(rows):,} more." if count > len(rows) else ""
        return " ".join(rows["finding"]) + more
    examples = "; ".join(map(_name_of, rows.head(_MAX_EXAMPLES).to_dict("records")))
    such_as = f", such as {examples}" if examples.strip("; ") else ""
    return f"{failed} It fails for {count:,} of {tally.rows:,}{such_as}."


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
