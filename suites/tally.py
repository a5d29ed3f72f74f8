"""Adds up what Great Expectations finds in each part of a check's rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..runtime.validation import error_in, validate
from ..warehouse.failures import names_lack_of_memory
from .frames import Parts

_MAX_ROWS_KEPT = 20


@dataclass
class Tally:
    """The result of one expectation on all parts so far."""

    # The share of rows that must pass.
    mostly: float
    rows: int = 0
    # Rows that the expectation applies to, and those of them that fail.
    judged: int = 0
    unexpected: int = 0
    # The first failing rows, or the observed value if the expectation is not about single rows.
    examples: Any = None
    observed: Any = None
    error: str | None = None
    every_part_passed: bool = True

    @property
    def passed(self) -> bool:
        if self.every_part_passed or self.error or not self.unexpected:
            return self.every_part_passed
        return (self.judged - self.unexpected) / self.judged >= self.mostly

    def add(self, frame: Any, result: Any) -> None:
        found = result.result
        self.error = self.error or error_in(result)
        if self.error and names_lack_of_memory(self.error):
            raise MemoryError(self.error)
        self.every_part_passed &= bool(result.success)
        self.rows += len(frame)
        self.judged += (found.get("element_count") or 0) - (found.get("missing_count") or 0)
        self.unexpected += found.get("unexpected_count") or 0
        self.observed = found.get("observed_value")
        if places := found.get("partial_unexpected_index_list"):
            self.examples = pd.concat([self.examples, frame.loc[places]]).head(_MAX_ROWS_KEPT)


def tallies(rows: Any, expectations: Sequence[Any]) -> list[Tally]:
    """Validates a frame or `Parts`, and returns one tally for each expectation."""
    found = [Tally(getattr(expectation, "mostly", 1)) for expectation in expectations]
    for frame in rows.frames() if isinstance(rows, Parts) else [rows]:
        for tally, result in zip(found, validate(frame, expectations), strict=True):
            tally.add(frame, result)
    return found
