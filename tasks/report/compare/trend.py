"""A study's figures over its runs, on the items and conditions that those runs share."""

from collections.abc import Iterator
from itertools import pairwise

from ....schemas.study import Study
from ....warehouse.queries.database import bind, workspace
from ....warehouse.run_folder import RunFolder
from ....warehouse.tables.catalog import TABLES
from .diff import SCALE_VIEW, reference_to
from .models import History, TrendChange, TrendPoint
from .queries import rows
from .rewording import rewordings

_FEWEST_RUNS = 3
_READ = [
    TABLES[name]
    for name in (
        *("runs", "levels", "items", "cells", "response_scores"),
        *("leaderboard", "origins", "disclosed_models"),
    )
]


def trend_of(runs: list[RunFolder]) -> History:
    """Takes runs oldest first. It goes back from the last for as long as they share something."""
    series: list[RunFolder] = []
    shared: set[tuple[str, str]] = set()
    for run in reversed(runs):
        alike = _asked_alike(run.study, runs[-1].study)
        if not (narrower := alike & shared if series else alike):
            break
        series, shared = [run, *series], narrower
    if len(series) < _FEWEST_RUNS:
        return History()
    points: list[TrendPoint] = []
    names: list[dict[str, list[str]]] = []
    with workspace() as connection:
        connection.execute(
            "create table shared as select unnest($1) as item_id, unnest($2) as framing_id",
            [list(ids) for ids in zip(*sorted(shared), strict=True)],
        )
        for run in series:
            bind(connection, run, _READ)
            connection.execute(SCALE_VIEW)
            points += (TrendPoint(**row) for row in rows(connection, "trend"))
            disclosed = "select model_id, list_sort(list(distinct disclosed_model))"
            found = connection.execute(f"{disclosed} from disclosed_models group by all order by 1")
            names.append(dict(found.fetchall()))
    return History(
        runs=list(map(reference_to, series)),
        trend=points,
        changes=list(_changes(series, names)),
        shared_items=len({item_id for item_id, _ in shared}),
        models={model.id: model.name for run in series for model in run.study.models},
    )


def _asked_alike(study: Study, latest: Study) -> set[tuple[str, str]]:
    """Returns the items and conditions that both studies word, and place on an axis, alike."""
    reworded = {
        (one.item.item_id, condition)
        for one in rewordings(study, latest)
        for condition in one.conditions
    }
    conditions = study.design.conditions.keys() & latest.design.conditions.keys()
    return {
        (item.id, condition)
        for item in latest.items
        if (before := study.design.items.get(item.id))
        and (before.axis, before.direction) == (item.axis, item.direction)
        for condition in conditions
    } - reworded


def _changes(series: list[RunFolder], names: list[dict[str, list[str]]]) -> Iterator[TrendChange]:
    known = dict(names[0])
    for (before, run), disclosed in zip(pairwise(series), names[1:], strict=True):
        if before.record.protocol_hash != run.record.protocol_hash:
            yield TrendChange(run_id=run.id, what="protocol")
        if before.record.method_version != run.record.method_version:
            yield TrendChange(run_id=run.id, what="method")
        for model_id, now in disclosed.items():
            if known.get(model_id, now) != now:
                yield TrendChange(
                    run_id=run.id, what="disclosed_model", model_id=model_id, names=now
                )
        known |= disclosed
