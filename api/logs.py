"""Keeps the libraries' logs off a caller's screen."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from ..runtime.shared import Shared


@Shared
@contextmanager
def quiet_libraries() -> Iterator[None]:
    """Silences httpx, which logs each request to Prefect, and Great Expectations."""
    with _not_passed_on("httpx", "great_expectations"):
        yield


@Shared
@contextmanager
def quiet_prefect() -> Iterator[None]:
    """Must follow Prefect's import, which resets its loggers. Its server still gets a run's log."""
    with _not_passed_on("prefect"):
        yield


@contextmanager
def _not_passed_on(*names: str) -> Iterator[None]:
    """Stops these loggers' records before they reach the root logger."""
    with ExitStack() as undo:
        for logger in map(logging.getLogger, names):
            undo.callback(setattr, logger, "propagate", logger.propagate)
            logger.propagate = False
            # Without any handler, Python would print warnings itself.
            logger.addHandler(nowhere := logging.NullHandler())
            undo.callback(logger.removeHandler, nowhere)
        yield
