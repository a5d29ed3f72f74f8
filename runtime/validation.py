"""Running Great Expectations on one data frame, with no project folder and no progress bars."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

from .libraries import borrowed_process, is_own_process, large_imports
from .shortcuts import absent, deferred, quick_model_classes, replaced

with large_imports(), ExitStack() as _shortcuts:
    # These save two thirds of the import. A caller may want the library with its SQL sources.
    if is_own_process():
        _shortcuts.enter_context(
            deferred("scipy", "scipy.stats", "altair", "mistune", "jsonschema")
        )
        _shortcuts.enter_context(absent("sqlalchemy", "boto3", "botocore", "google"))
        _shortcuts.enter_context(quick_model_classes())
    import great_expectations as gx
    from great_expectations.data_context.data_context.context_factory import project_manager
    from great_expectations.data_context.types.base import ProgressBarsConfig
    from great_expectations.execution_engine import pandas_execution_engine

__all__ = ["error_in", "gx", "validate"]

# Great Expectations validates the latest batch of the process, whichever thread made it.
_ONE_AT_A_TIME = threading.Lock()


def validate(frame: Any, expectations: Sequence[Any]) -> list[Any]:
    """The result of each expectation, in order. One that fails or has `mostly` counts its rows."""
    with (
        _ONE_AT_A_TIME,
        _in_our_context() as definition,
        _configurations_kept(),
        # It would hash the frame twice, for a fingerprint that nobody reads.
        replaced(pandas_execution_engine, "HASH_THRESHOLD", 0),
    ):
        batch = definition.get_batch({"dataframe": frame})
        # Finding the rows takes as long as judging them, even if there are none.
        numbered = dict(enumerate(expectations))
        strict = {at: one for at, one in numbered.items() if getattr(one, "mostly", 1) == 1}
        results = _results(batch, strict, "BOOLEAN_ONLY")
        passed = {at for at, result in results.items() if result.success}
        results |= _results(batch, {at: numbered[at] for at in numbered.keys() - passed}, "SUMMARY")
    return [results[at] for at in range(len(expectations))]


def error_in(result: Any) -> str | None:
    """Why the expectation could not be evaluated, if it could not."""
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
def _in_our_context() -> Iterator[Any]:
    """Yields our batch definition. The library has one current context, which may be a caller's."""
    with replaced(project_manager, "_ProjectManager__project", None):
        context, definition = _context()
        project_manager.set_project(context)
        yield definition


@cache
def _context() -> tuple[Any, Any]:
    with borrowed_process():
        context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    asset = context.data_sources.add_pandas("run").add_dataframe_asset("frame")
    return context, asset.add_batch_definition_whole_dataframe("whole")


@contextmanager
def _configurations_kept() -> Iterator[None]:
    """The library builds an expectation's configuration a hundred times, in half of its time."""
    base, thread = gx.expectations.Expectation, threading.get_ident()
    build = base.configuration.fget
    # Each entry holds its expectation, so that no other can get the same id.
    kept: dict[int, tuple[Any, Any]] = {}

    def configuration(expectation: Any) -> Any:
        if threading.get_ident() != thread:
            return build(expectation)
        if id(expectation) not in kept:
            kept[id(expectation)] = expectation, build(expectation)
        return kept[id(expectation)][1]

    with replaced(base, "configuration", property(configuration)):
        yield
