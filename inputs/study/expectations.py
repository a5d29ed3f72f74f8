"""Converts a suite in Great Expectations' JSON to expectations on one view."""

import ast
import warnings
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import pyarrow as pa

from ...runtime.validation import error_in, gx, validate
from ...schemas.phrases import quoted, suggestion
from ...warehouse.tables.declaration import Table
from ...warehouse.tables.parquet import arrow_schema

_REGISTRY = gx.expectations.registry
_KEYS = ("type", "kwargs", "meta", "notes", "description", "severity", "id", "rendered_content")
_NEEDS_A_DATABASE = ("like_pattern", "query_results", "other_table", "unexpected_rows")
# pandas evaluates a condition that is given as text, so it may compare and do nothing else.
_COMPARING = (
    *(ast.Expression, ast.BoolOp, ast.Compare, ast.UnaryOp, ast.BinOp, ast.Name, ast.Constant),
    *(ast.List, ast.Tuple, ast.Load, ast.boolop, ast.cmpop, ast.unaryop, ast.BitAnd, ast.BitOr),
)
_TRIAL_VALUES: dict[str, list[Any]] = {
    "varchar": ["1", "2"],
    "varchar[]": [["1"], ["2"]],
    "bigint": [1, 2],
    "double": [1.0, 2.0],
    "boolean": [True, False],
    "timestamptz": [datetime(2000, 1, day, tzinfo=UTC) for day in (1, 2)],
}


def suite_faults(suite: dict[str, Any], table: Table) -> Iterator[tuple[str, str]]:
    """Yields each fault's place and cause. Expectations are tried on made-up rows."""
    listed = suite.get("expectations")
    if not isinstance(listed, list) or not listed:
        yield "expectations", "takes a list of at least one expectation"
        return
    values = {column.name: _TRIAL_VALUES[column.type] for column in table.columns}
    frame = pa.table(values, arrow_schema(table)).to_pandas()
    for number, entry in enumerate(listed, 1):
        try:
            (result,) = validate(frame, [expectation_of(entry, table)])
        except ValueError as error:
            yield f"expectation {number}", str(error)
        else:
            if cause := error_in(result):
                yield f"expectation {number}", f"cannot be evaluated on {table.name}: {cause}"


def expectation_of(entry: Any, table: Table) -> Any:
    """Builds one expectation, or raises ValueError with the cause."""
    kind = _type_of(entry)
    arguments = entry.get("kwargs", {})
    if not isinstance(arguments, dict):
        raise ValueError("kwargs takes keys with values")
    if any(isinstance(value, dict) and "$PARAMETER" in value for value in arguments.values()):
        raise ValueError("has a $PARAMETER, which a gate cannot fill in. Write its value")
    stated = {key: entry[key] for key in ("description", "severity") if entry.get(key)}
    try:
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            expectation = _REGISTRY.get_expectation_impl(kind)(**{**stated, **arguments})
    except Exception as error:  # the library's validators raise errors of many classes
        raise ValueError(f"{kind}: {_cause_of(error)}") from None
    for name in (*columns_of(expectation), *condition_columns(expectation)):
        if name not in table.column_names:
            hint = suggestion(name, table.column_names)
            raise ValueError(f"{table.name} has no column {quoted(name)}. {hint}")
    # A gate names the rows that fail, and shows none of their text.
    fixed = {"result_format": "SUMMARY", "catch_exceptions": True}
    # A condition in text has been read by now, and the parser's name would only draw warnings.
    parser = {"condition_parser": None} if hasattr(expectation, "condition_parser") else {}
    return expectation.copy(update=fixed | parser)


def columns_of(expectation: Any) -> list[str]:
    """Returns the columns whose values it tests."""
    names = [getattr(expectation, key, None) for key in ("column", "column_A", "column_B")]
    return [*filter(None, names), *(getattr(expectation, "column_list", None) or ())]


def condition_columns(expectation: Any) -> list[str]:
    """Returns the columns in its row condition. Raises ValueError if that could run code."""
    return list(_condition_columns(getattr(expectation, "row_condition", None)))


def _type_of(entry: Any) -> str:
    if not isinstance(entry, dict) or not isinstance(kind := entry.get("type"), str):
        raise ValueError('needs a "type" and "kwargs", as Great Expectations 1 writes them')
    if unknown := [key for key in entry if key not in _KEYS]:
        raise ValueError(f"has the unknown key {quoted(unknown[0])}. Arguments go under kwargs")
    if kind not in (known := _REGISTRY.list_registered_expectation_implementations()):
        raise ValueError(f"there is no expectation {quoted(kind)}. {suggestion(kind, known)}")
    if any(part in kind for part in _NEEDS_A_DATABASE):
        raise ValueError(f"{kind} needs an SQL source, but a gate checks a pandas data frame")
    return kind


def _cause_of(error: Exception) -> str:
    if not hasattr(error, "errors"):
        return str(error)
    first = error.errors()[0]
    return ": ".join([*(str(key) for key in first["loc"][:1] if key != "__root__"), first["msg"]])


def _condition_columns(condition: Any) -> Iterator[str]:
    for part in getattr(condition, "conditions", ()):
        yield from _condition_columns(part)
    for key in ("column", "other_column"):
        if column := getattr(condition, key, None):
            yield column.name
    text = getattr(condition, "pass_through_filter", condition)
    if not isinstance(text, str):
        return
    try:
        nodes = list(ast.walk(ast.parse(text.strip(), mode="eval")))
    except (SyntaxError, RecursionError):
        nodes = []
    # Before pandas parses the text, it rewrites what stands between backticks.
    if not nodes or "`" in text or not all(isinstance(node, _COMPARING) for node in nodes):
        raise ValueError(
            "a row_condition in text may only compare columns and values, as in "
            "status == 'answered' and score > 0. For nulls, use a Column condition"
        )
    yield from (node.id for node in nodes if isinstance(node, ast.Name))
