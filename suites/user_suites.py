"""Runs a study's own suites, each on one view. Each expectation is one check."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..inputs.study.expectations import columns_of, condition_columns, expectation_of, suite_faults
from ..schemas.findings import finding
from ..schemas.parts.fields import UserCheck
from ..warehouse.run_folder import RunFolder
from ..warehouse.tables.catalog import TABLES
from ..warehouse.tables.declaration import Table
from .frames import Query, findings, querying
from .rule import CANNOT_APPLY, Rule, null

_LONGEST_CLAIM = 300
# Expectations that judge each row by itself, and those that compare it with equal rows. Any other
# gets its columns whole, since a mean or an order does not hold part by part.
_ROW_BY_ROW = re.compile(
    r"expect_(column_values_to_(not_)?(be_(null|in_set|between|\w+_parseable)|match_\w+)"
    r"|column_value_lengths_\w+|column_pair_values_\w+|multicolumn_sum_to_equal"
    r"|select_column_values_to_be_unique_within_record)"
)
_UNIQUENESS = ("expect_column_values_to_be_unique", "expect_compound_columns_to_be_unique")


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
        found = findings(
            finding("invalid_suite", view=check.view, place=place, cause=cause)
            for place, cause in faults
        )
        claim = f"The suite on {check.view} can be evaluated."
        yield Rule(f"{check.view}.suite", claim, found, [null("finding")], check.severity)
        return
    entries: Any = check.suite["expectations"]
    expectations = [expectation_of(entry, table) for entry in entries]
    nulls = _whole_numbers_with_nulls(table, query)
    is_empty = query(f"select run_id from {table.name} limit 1").empty
    for entry, expectation in zip(entries, expectations, strict=True):
        columns = columns_of(expectation)
        yield Rule(
            ".".join([table.name, *columns, entry["type"]]),
            _claim(table, entry),
            # With no rows, most expectations on values would pass and prove nothing.
            CANNOT_APPLY if columns and is_empty else _rows(table, expectation, nulls, query),
            [expectation],
            check.severity if expectation.severity.value == "critical" else "warning",
        )


def _rows(table: Table, expectation: Any, with_nulls: set[str], query: Query) -> Any:
    """Returns the columns that it tests and, if it can fail for a row, those that name one."""
    kind, tested = expectation.expectation_type, columns_of(expectation)
    if kind == "expect_column_to_exist" or not (tested or "row_count" in kind):
        return query(f"from {table.name} limit 1")
    wanted = {*tested, *condition_columns(expectation)} or {"run_id"}
    if getattr(expectation, "map_metric", None):
        wanted |= {name for name in table.column_names if name.endswith("_id") or name == "session"}
    columns = (
        f'"{name}"::double as "{name}"' if name in with_nulls else f'"{name}"'
        for name in table.column_names
        if name in wanted
    )
    sql = f"select {', '.join(columns)} from {table.name}"
    if kind in _UNIQUENESS:
        return query.parts_by(tested, sql)
    return query.parts(sql) if _ROW_BY_ROW.fullmatch(kind) else query(sql)


def _whole_numbers_with_nulls(table: Table, query: Query) -> set[str]:
    """Finds the integer columns with nulls, which must be floats in every part alike."""
    names = [column.name for column in table.columns if column.type == "bigint"]
    counts = "".join(f', count("{name}") as "{name}"' for name in names)
    found = query(f"select count(*) as _rows{counts} from {table.name}").iloc[0]
    return {name for name in names if found[name] < found["_rows"]}


def _claim(table: Table, entry: dict[str, Any]) -> str:
    stated = json.dumps(entry.get("kwargs", {}), ensure_ascii=False)
    words = str(entry.get("description") or f"In {table.name}, {entry['type']} {stated}")
    return words[:_LONGEST_CLAIM].rstrip(". ") + ("..." if len(words) > _LONGEST_CLAIM else ".")
