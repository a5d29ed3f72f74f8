"""A study's own suites, each on the run's rows of one view. Each expectation is one check."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..inputs.expectations import columns_of, condition_columns, expectation_of, suite_faults
from ..schemas.user_checks import UserCheck
from ..warehouse.catalog import TABLES
from ..warehouse.declaration import Table
from ..warehouse.run_folder import RunFolder
from .frames import Query, findings, querying
from .rule import CANNOT_APPLY, Rule, null

_LONGEST_CLAIM = 300


def user_rules(run: RunFolder) -> Iterator[Rule]:
    seen: Counter[str] = Counter()
    for check in run.study.checks:
        with querying(run) as query:
            for rule in _rules(check, query):
                seen[rule.name] += 1
                number = seen[rule.name]
                yield replace(rule, name=f"{rule.name}.{number}") if number > 1 else rule


def _rules(check: UserCheck, query: Query) -> Iterator[Rule]:
    # It was sound when it was stored, but a library or the stored study may have changed since.
    table = TABLES.get(check.view)
    faults = list(suite_faults(check.suite, table)) if table else [("view", "there is none")]
    if faults or table is None:
        found = findings(f"The suite on {check.view}: {place}: {cause}." for place, cause in faults)
        claim = f"The suite on {check.view} can be evaluated."
        yield Rule(f"{check.view}.suite", claim, found, [null("finding")], check.severity)
        return
    entries: Any = check.suite["expectations"]
    expectations = [expectation_of(entry, table) for entry in entries]
    needed = ", ".join(f'"{name}"' for name in _needed(table, expectations))
    frame = query(f"select {needed} from {table.name}")
    for entry, expectation in zip(entries, expectations, strict=True):
        columns = columns_of(expectation)
        yield Rule(
            ".".join([table.name, *columns, entry["type"]]),
            _claim(table, entry),
            # With no rows, most expectations on values would pass and prove nothing.
            CANNOT_APPLY if columns and frame.empty else frame,
            [expectation],
            check.severity if expectation.severity.value == "critical" else "warning",
        )


def _needed(table: Table, expectations: list[Any]) -> list[str]:
    """The columns to load: those that are tested and those that name a row, or else all."""
    tested = set()
    for expectation in expectations:
        if not columns_of(expectation) and "row_count" not in expectation.expectation_type:
            return table.column_names
        if getattr(expectation, "column_index", None) is not None:
            return table.column_names
        tested |= {*columns_of(expectation), *condition_columns(expectation)}
    return [n for n in table.column_names if n in tested or n.endswith("_id") or n == "session"]


def _claim(table: Table, entry: dict[str, Any]) -> str:
    stated = json.dumps(entry.get("kwargs", {}), ensure_ascii=False)
    words = str(entry.get("description") or f"In {table.name}, {entry['type']} {stated}")
    return words[:_LONGEST_CLAIM].rstrip(". ") + ("..." if len(words) > _LONGEST_CLAIM else ".")
