"""Running Great Expectations on one data frame, with no project folder and no progress bars."""

import threading
from collections.abc import Sequence
from functools import cache
from typing import Any

from .libraries import large_imports

with large_imports():
    import great_expectations as gx
    from great_expectations.data_context.types.base import ProgressBarsConfig

__all__ = ["error_in", "gx", "validate"]

# Great Expectations validates the latest batch of the process, whichever thread made it.
_ONE_AT_A_TIME = threading.Lock()


def validate(frame: Any, expectations: Sequence[Any]) -> list[Any]:
    """The result of each expectation, in their order."""
    numbered = [one.copy(update={"meta": {"at": at}}) for at, one in enumerate(expectations)]
    with _ONE_AT_A_TIME:
        batch = _batch_definition().get_batch({"dataframe": frame})
        outcome = batch.validate(gx.ExpectationSuite(name="gate", expectations=numbered))
    results = {result.expectation_config.meta["at"]: result for result in outcome.results}
    return [results[at] for at in range(len(numbered))]


def error_in(result: Any) -> str | None:
    """Why the expectation could not be evaluated, if it could not."""
    info = result.exception_info or {}
    # There is one entry for the expectation, or else one for each of its metrics.
    for entry in [info] if "raised_exception" in info else info.values():
        if entry["raised_exception"]:
            return str(entry["exception_message"])
    return None


@cache
def _batch_definition() -> Any:
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    asset = context.data_sources.add_pandas("run").add_dataframe_asset("frame")
    return asset.add_batch_definition_whole_dataframe("whole")
