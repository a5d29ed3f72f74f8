"""Runs Great Expectations on a data frame, without a project folder or progress bars."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

from .libraries import large_imports, library_settings

with large_imports():
    import great_expectations as gx
    from great_expectations.data_context import project_manager, set_context
    from great_expectations.data_context.types.base import ProgressBarsConfig
    from great_expectations.exceptions import DataContextRequiredError

__all__ = ["error_in", "gx", "validate"]

# The library has one current context for the whole process.
_CONTEXT_LOCK = threading.Lock()


def validate(frame: Any, expectations: Sequence[Any]) -> list[Any]:
    """Returns the result of each expectation, in order.

    Rows are counted only for an expectation that fails or has `mostly`, since counting doubles
    the time.
    """
    with _our_context() as definition:
        batch = definition.get_batch({"dataframe": frame})
        numbered = dict(enumerate(expectations))
        strict = {at: one for at, one in numbered.items() if getattr(one, "mostly", 1) == 1}
        results = _results(batch, strict, "BOOLEAN_ONLY")
        passed = {at for at, result in results.items() if result.success}
        results |= _results(batch, {at: numbered[at] for at in numbered.keys() - passed}, "SUMMARY")
    return [results[at] for at in range(len(expectations))]


def error_in(result: Any) -> str | None:
    """Returns the error that kept an expectation from being evaluated, if there was one."""
    info = result.exception_info or {}
    # There is one entry for the expectation, or else one for each of its metrics.
    for entry in [info] if "raised_exception" in info else info.values():
        if entry["raised_exception"]:
            return str(entry["exception_message"])
    return None


def _results(batch: Any, expectations: dict[int, Any], detail: str) -> dict[int, Any]:
    if not expectations:
        return {}
    numbered = [one.copy(update={"meta": {"at": at}}) for at, one in expectations.items()]
    suite = gx.ExpectationSuite(name="gate", expectations=numbered)
    outcome = batch.validate(suite, result_format=detail)
    return {result.expectation_config.meta["at"]: result for result in outcome.results}


@contextmanager
def _our_context() -> Iterator[Any]:
    """Yields our batch definition, and afterwards restores the caller's current context."""
    with _CONTEXT_LOCK:
        try:
            previous = project_manager.get_current_project()
        except DataContextRequiredError:
            previous = None
        try:
            context, definition = _create_context()
            set_context(context)
            yield definition
        finally:
            set_context(previous)


@cache
def _create_context() -> tuple[Any, Any]:
    with library_settings():
        context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    asset = context.data_sources.add_pandas("run").add_dataframe_asset("frame")
    return context, asset.add_batch_definition_whole_dataframe("whole")
