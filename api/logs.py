"""Keeps the libraries' logs off the screen during a run."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from ..runtime.shared import Shared

# Prefect narrates each task, httpx each request to Prefect, and Great Expectations each gate.
_TALKATIVE = ("prefect", "httpx", "great_expectations")


@Shared
@contextmanager
def quiet_libraries() -> Iterator[None]:
    """Stops their records before the root logger. Prefect's server still gets a run's log."""
    with ExitStack() as undo:
        for logger in map(logging.getLogger, _TALKATIVE):
            undo.callback(setattr, logger, "propagate", logger.propagate)
            logger.propagate = False
            # Without any handler, Python would print warnings itself.
            logger.addHandler(nowhere := logging.NullHandler())
            undo.callback(logger.removeHandler, nowhere)
        yield
