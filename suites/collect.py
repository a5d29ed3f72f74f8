"""Checks that the journal has the calls that the protocol names, and no others."""

from collections.abc import Iterator

from ..schemas.journal import key_of
from ..schemas.samples import KEY_COLUMNS
from ..tasks.collect.request_check import RequestCheck
from ..tasks.freeze.window import closing_time, opening_time
from ..warehouse.run_folder import RunFolder
from ..warehouse.tables.declaration import declare
from ..warehouse.tables.parquet import Row
from .frames import Query, querying
from .rule import CANNOT_APPLY, Rule, between, null, one_of, present, unique

_RECORDS = declare(
    "records",
    """One exchange or imported reply.

    sample key
    position double: The sample's place among those planned; null if it is not one.
    turn bigint: From 1.
    outcome varchar: As in `attempts`.
    started_at double: In seconds; null unless this run made the call.
    cause varchar: What is wrong with its request.
    as_frozen bigint: 1 if an imported log shows the frozen prompt, 0 if it shows another.
    """,
)


def rules(run: RunFolder) -> Iterator[Rule]:
    with querying(run) as query, query.temporary_table(_RECORDS, _records(run)):
        yield from _rules(run, query)


def _rules(run: RunFolder, query: Query) -> Iterator[Rule]:
    def select(columns: str, where: str = "true") -> str:
        return f"select {KEY_COLUMNS}, {columns} from records where {where}"

    study = run.study
    calls = CANNOT_APPLY if run.record.imported else query.parts(select("started_at, cause"))
    yield Rule(
        "only_planned_samples",
        f"Every exchange is about one of the {study.planned_samples:,} planned samples.",
        query.parts(select("position, cause")),
        [present("position")],
    )
    yield Rule(
        "prompts_frozen",
        "Every request carries the frozen messages, model and settings.",
        calls,
        [null("cause")],
    )
    yield Rule(
        "calls_inside_window",
        "Every call to the panel started inside the window.",
        calls if study.window else CANNOT_APPLY,
        [between("started_at", opening_time(run), closing_time(run))] if study.window else [],
    )
    if len(query(select("as_frozen", "as_frozen is not null limit 1"))):
        yield Rule(
            "logged_prompts_frozen",
            "The imported logs show the frozen prompts.",
            query.parts(select("as_frozen", "as_frozen is not null")),
            [one_of("as_frozen", [1])],
            "warning",
        )
    yield Rule(
        "one_reply_per_sample",
        "No sample has a second reply. Only a first one counts.",
        query.parts_by(("position", "turn"), select("position, turn, cause", "outcome = 'reply'")),
        [unique("position", "turn")],
        "warning",
    )


def _records(run: RunFolder) -> Iterator[Row]:
    design, check = run.study.design, RequestCheck(run)
    for record in run.panel_exchanges():
        position = design.position(key_of(record))
        row = {**record, "position": position, "turn": record.get("turn", 1)}
        if record["kind"] == "imported":
            as_frozen = record.get("as_frozen")
            yield row | {
                "outcome": "reply",
                "as_frozen": None if as_frozen is None else int(as_frozen),
            }
            continue
        # A reused call keeps its date, which the window of this run does not bind.
        if "reused_from" in record:
            row["started_at"] = None
        yield row | {"cause": "is not planned" if position is None else check.fault_in(record)}
