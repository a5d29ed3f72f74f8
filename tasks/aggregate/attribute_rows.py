"""A study's attributes as rows."""

import json
from collections.abc import Iterable, Iterator

from ...schemas.parts.attributes import Breakdown, breakdowns_of, ranges_over
from ...schemas.study import Study
from ...warehouse.tables import protocol_tables as tables
from ...warehouse.tables.declaration import Table
from ...warehouse.tables.parquet import Row


def attribute_rows(study: Study) -> dict[Table, Iterable[Row]]:
    breakdowns = breakdowns_of(study)
    return {
        tables.ATTRIBUTES: _levels(study, breakdowns),
        tables.CONDITION_ATTRIBUTES: (row for one in breakdowns for row in _conditions(study, one)),
        tables.OPTION_ATTRIBUTES: (
            {"item_id": item_id, "option_id": option_id, "attribute": one.id, "level": level}
            for one in breakdowns
            for (item_id, option_id), level in one.options.items()
        ),
    }


def _levels(study: Study, breakdowns: list[Breakdown]) -> Iterator[Row]:
    for ordinal, one in enumerate(breakdowns, 1):
        about = {"attribute": one.id, "ordinal": ordinal, "factor": one.factor}
        about["ranges_over"] = ranges_over(study, one)
        for at, level in enumerate(one.levels, 1):
            own = {"level": level, "level_ordinal": at, "baseline": level == one.baseline}
            yield about | own | {"members": one.size_of(level)}


def _conditions(study: Study, breakdown: Breakdown) -> Iterator[Row]:
    for condition in study.design.conditions.values() if breakdown.factor else ():
        others = dict(condition.levels)
        member = others.pop(breakdown.factor or "")
        if member in breakdown.members:
            yield {
                "framing_id": condition.id,
                "attribute": breakdown.id,
                "level": breakdown.members[member],
                "member": member,
                "others": json.dumps(list(others.values()), ensure_ascii=False),
            }
