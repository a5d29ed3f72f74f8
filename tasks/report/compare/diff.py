"""Two runs, cell by cell, over the models, items and framings that they share."""

from datetime import UTC, datetime

from ....schemas.errors import InputError, Problem
from ....schemas.protocol import changes, protocol_of
from ....warehouse.next_command import rebuild_command
from ....warehouse.queries.database import bind, connect_run, workspace
from ....warehouse.run_folder import RunFolder
from ....warehouse.stamps import has_tables
from ....warehouse.tables.catalog import TABLES, VIEWS
from .models import Comparison, Labels, RunRef
from .queries import rows, sql
from .rewording import rewordings

_READ = [
    TABLES[name]
    for name in (
        *("runs", "models", "items", "framings", "axes"),
        *("cells", "response_scores", "disclosed_models", "samples"),
    )
]
SCALE_VIEW = next(f"create or replace view _scale as {v.sql}" for v in VIEWS if v.name == "_scale")


def compare_runs(a: RunFolder, b: RunFolder, most_listed: int | None = None) -> Comparison:
    """`most_listed` cuts the list of changed cells short; the counts are always whole."""
    refuse_incomparable(a, b)
    reworded = list(rewordings(a.study, b.study))
    with workspace() as connection:
        bind(connection, a, _READ, "a_")
        bind(connection, b, _READ, "b_")
        bind(connection, b, [TABLES["runs"], TABLES["levels"], TABLES["items"]])
        connection.execute(SCALE_VIEW)
        connection.execute(
            """create table reworded as
            select unnest($1::varchar[]) as item_id, unnest($2::varchar[]) as framing_id""",
            [
                [one.item.item_id for one in reworded for _ in one.conditions],
                [condition for one in reworded for condition in one.conditions],
            ],
        )
        connection.execute(sql("paired_cells"))
        changed = rows(connection, "changed", most_listed)
        return Comparison(
            kind=b.study.kind,
            a=reference_to(a),
            b=reference_to(b),
            **rows(connection, "counts")[0],
            changed=changed,
            reworded=[one.item for one in reworded],
            reworded_in={one.item.item_id: one.conditions for one in reworded if not one.wholly},
            has_options=any(map(b.study.design.has_options, b.study.items)),
            protocol_changes=list(map(str, changes(protocol_of(a.study), protocol_of(b.study)))),
            disclosed_changes=rows(connection, "disclosed_changes"),
            shifts=rows(connection, "shifts"),
            labels=_labels(b, {cell["item_id"] for cell in changed}),
        )


def reference_to(run: RunFolder) -> RunRef:
    study = run.study
    return RunRef(
        **dict(run.record),
        study_id=study.id,
        study_version=study.version,
        title=study.name,
        collected_at=_first_collected(run),
    )


def _first_collected(run: RunFolder) -> datetime | None:
    """The first reply dates a run, because a late retry says little about the rest."""
    with connect_run(run, "samples") as connection:
        query = "select min(collected_at) from samples where reused_from is null"
        [(first,)] = connection.execute(query).fetchall()
    return first.astimezone(UTC) if first else None


def refuse_incomparable(a: RunFolder, b: RunFolder) -> None:
    problems = [
        Problem("", f"run {run_id}", f"has no tables yet. Type: {rebuild_command(run)}")
        for run_id, run in {a.id: a, b.id: b}.items()
        if not has_tables(run)
    ]
    if a.study.kind != b.study.kind:
        cause = f"is a {a.study.kind}, but {b.id} is a {b.study.kind}: they share no cells"
        problems.append(Problem("", f"run {a.id}", cause))
    if problems:
        raise InputError(problems)


def _labels(run: RunFolder, item_ids: set[str]) -> Labels:
    study = run.study
    return Labels(
        models={model.id: model.name for model in study.models},
        axes={axis.id: axis.name for axis in study.axes},
        framings={one.id: one.name for one in study.design.conditions.values()},
        items={item.id: item.text for item in study.items if item.id in item_ids},
        options={
            item.id: {option.id: option.text for option in study.design.options_of(item)}
            for item in study.items
            if item.id in item_ids and study.design.has_options(item)
        },
    )
