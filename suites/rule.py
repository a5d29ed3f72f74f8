"""Defines a check by its expectations, their rows and its description."""

from dataclasses import dataclass
from enum import Enum
from typing import Any, Literal

from ..runtime.validation import gx

expect: Any = gx.expectations
column: Any = gx.expectations.row_conditions.Column


class _Absent(Enum):
    CANNOT_APPLY = "cannot apply"


# A rule has this instead of a frame if the check neither passes nor fails.
CANNOT_APPLY = _Absent.CANNOT_APPLY


@dataclass(frozen=True)
class Rule:
    """It passes if all of its expectations do.

    If the frame has a column `finding`, each failing row is a `Finding` of that kind, and its other
    columns are the values. Otherwise a few rows are named by `about` or by ids, with any `cause`.
    """

    name: str
    claim: str
    # A data frame, `Parts`, or CANNOT_APPLY.
    frame: Any
    expectations: list[Any]
    severity: Literal["error", "warning"] = "error"


def equal(first: str, second: str) -> Any:
    return expect.ExpectColumnPairValuesToBeEqual(
        column_A=first, column_B=second, ignore_row_if="neither"
    )


def greater(first: str, second: str, *, or_equal: bool = False, where: Any = None) -> Any:
    """Expects `first` to exceed `second`. It fails with one null, and is skipped with two."""
    return expect.ExpectColumnPairValuesAToBeGreaterThanB(
        column_A=first, column_B=second, or_equal=or_equal, row_condition=where
    )


def between(name: str, low: float | None, high: float | None) -> Any:
    return expect.ExpectColumnValuesToBeBetween(column=name, min_value=low, max_value=high)


def one_of(name: str, values: Any) -> Any:
    return expect.ExpectColumnValuesToBeInSet(column=name, value_set=list(values))


def total(name: str, value: int) -> Any:
    return expect.ExpectColumnSumToBeBetween(column=name, min_value=value, max_value=value)


def unique(*names: str) -> Any:
    """Expects unique rows. If they are in parts, use `Query.parts_by` with the same names."""
    if len(names) == 1:
        return expect.ExpectColumnValuesToBeUnique(column=names[0])
    return expect.ExpectCompoundColumnsToBeUnique(column_list=list(names))


def null(name: str, where: Any = None) -> Any:
    return expect.ExpectColumnValuesToBeNull(column=name, row_condition=where)


def present(name: str, where: Any = None) -> Any:
    return expect.ExpectColumnValuesToNotBeNull(column=name, row_condition=where)
