"""Validates a stage's frames, records the checks, and stops the run on an error."""

import threading
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from typing import Any

from ..runtime.libraries import load
from ..schemas.run import Check, Stage
from ..schemas.study import SampleKey
from ..warehouse.run_folder import RunFolder

gx: Any = load("great_expectations")

from . import (  # noqa: E402 (they import Great Expectations, which `load` prepares)
    adjudicate,
    aggregate,
    classify,
    collect,
    file_frames,
    freeze,
    judge,
    report,
    table_frames,
)
from .rule import Rule  # noqa: E402

_GATES = {
    "freeze": (freeze.rules, file_frames.of_freeze),
    "collect": (collect.rules, file_frames.of_collect),
    "classify": (classify.rules, table_frames.of_classify),
    "judge": (judge.rules, table_frames.of_judge),
    "adjudicate": (adjudicate.rules, table_frames.of_adjudicate),
    "aggregate": (aggregate.rules, table_frames.of_aggregate),
    "report": (report.rules, file_frames.of_report),
}
_MOST_EXAMPLES = 3
# Great Expectations validates the latest batch of the process, whichever thread made it.
_ONE_AT_A_TIME = threading.Lock()


def run_suite(run: RunFolder, stage: Stage) -> list[Check]:
    """Checks what a stage wrote. It stores nothing."""
    rules_for, frames_of = _GATES[stage]
    return list(_check(stage, rules_for(run.study), frames_of(run)))


def _check(stage: Stage, rules: list[Rule], frames: dict[str, Any]) -> Iterator[Check]:
    for name, group in groupby(rules, key=lambda rule: rule.frame):
        on_frame = list(group)
        results = _validate(stage, on_frame, frames[name]) if name in frames else {}
        for rule in on_frame:
            result = results.get(rule.name)
            passed = None if result is None else bool(result.success)
            detail = _failure(rule, result, frames[name]) if passed is False else rule.claim
            yield Check(
                stage=stage, name=rule.name, severity=rule.severity, passed=passed, detail=detail
            )


def _validate(stage: Stage, rules: list[Rule], frame: Any) -> dict[str, Any]:
    expectations = [rule.expectation.copy(update={"meta": {"rule": rule.name}}) for rule in rules]
    with _ONE_AT_A_TIME:
        batch = _batch_definition().get_batch({"dataframe": frame})
        outcome = batch.validate(gx.ExpectationSuite(name=stage, expectations=expectations))
    results = {result.expectation_config.meta["rule"]: result for result in outcome.results}
    return {rule.name: results[rule.name] for rule in rules}


@cache
def _batch_definition() -> Any:
    context = gx.get_context(mode="ephemeral")
    settings = load("great_expectations.data_context.types.base")
    context.variables.progress_bars = settings.ProgressBarsConfig(globally=False)
    asset = context.data_sources.add_pandas("run").add_dataframe_asset("frame")
    return asset.add_batch_definition_whole_dataframe("whole")


def _failure(rule: Rule, result: Any, frame: Any) -> str:
    found = result.result
    if "unexpected_count" not in found:
        seen = found.get("observed_value", "nothing that could be checked")
        return f"Not so: {rule.claim} Found {seen}."
    count, rows = found["unexpected_count"], frame.loc[found["partial_unexpected_index_list"]]
    if "finding" in frame:
        more = f" And {count - len(rows):,} more." if count > len(rows) else ""
        return " ".join(rows["finding"]) + more
    named_by = [name for name in ("about", *SampleKey._fields, "criterion_id") if name in frame]
    examples = rows[named_by].head(_MOST_EXAMPLES).itertuples(index=False)
    listed = "; ".join(" / ".join(map(str, example)) for example in examples)
    return f"Not so: {rule.claim} It fails for {count:,} of {len(frame):,}, such as {listed}."
