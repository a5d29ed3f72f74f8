"""Generates the data dictionary from the tables' declarations.

After changing a view: python -m panelist.warehouse.dictionary docs/reference/warehouse.md
"""

import sys
from pathlib import Path

from .tables.catalog import ATTEMPTS, TABLES, VIEWS
from .tables.declaration import SAMPLE_KEY, Table
from .tables.protocol_tables import PROTOCOL_TABLES, RUN_TABLES

_START = "<!-- Below: python -m panelist.warehouse.dictionary docs/reference/warehouse.md -->"
_HEADINGS = {
    "protocol": "The run and its protocol",
    "common": "Every study",
    "findings": "Findings",
    "attributes": "Studies with factors or attributes",
    "followups": "Studies with follow-ups",
    "survey": "Surveys",
    "factors": "Surveys with several conditions",
    "populations": "Surveys with populations",
    "grading": "Grading",
    "benchmark": "Benchmarks",
    "keys": "Benchmarks with an answer key",
}


def views_by_topic() -> dict[str, list[Table]]:
    scopes = {view.name: view.scope for view in VIEWS} | {ATTEMPTS.name: "common"}
    scopes |= {table.name: "protocol" for table in (*RUN_TABLES, *PROTOCOL_TABLES)}
    return {
        heading: [TABLES[name] for name in sorted(TABLES) if scopes.get(name, "grading") == scope]
        for scope, heading in _HEADINGS.items()
    }


def with_dictionary(page: str) -> str:
    blocks = [page.partition(_START)[0] + _START]
    for heading, tables in views_by_topic().items():
        blocks += [f"## {heading}", " · ".join(f"[`{one.name}`](#{one.name})" for one in tables)]
        blocks += map(_entry, tables)
    return "\n\n".join(blocks) + "\n"


def _entry(table: Table) -> str:
    lines = [f"### {table.name}", "", table.row, "", "| Column | Type | Meaning |", "|---|---|---|"]
    for column in table.columns[1:]:
        if column is SAMPLE_KEY[0]:
            lines.append("| sample key | | |")
        elif not any(column is part for part in SAMPLE_KEY):
            lines.append(f"| `{column.name}` | {column.type} | {column.meaning} |")
    return "\n".join(lines)


if __name__ == "__main__":
    path = Path(sys.argv[1])
    path.write_text(with_dictionary(path.read_text(encoding="utf-8")), encoding="utf-8")
