"""The journal holds the calls that the protocol names, and no others."""

from collections.abc import Iterator
from sys import intern
from typing import Any

import pandas as pd

from ..schemas.journal import key_of
from ..schemas.samples import SampleKey
from ..tasks.collect.request_check import RequestCheck
from ..tasks.freeze.window import closing_time
from ..warehouse.run_folder import RunFolder
from .rule import CANNOT_APPLY, Rule, between, null, one_of, present, unique


def rules(run: RunFolder) -> Iterator[Rule]:
    study, records = run.study, _records(run)
    calls = CANNOT_APPLY if run.record.imported else records
    yield Rule(
        "only_planned_samples",
        f"Every exchange is about one of the {study.planned_samples:,} planned samples.",
        records,
        [
            one_of("model_id", study.design.models),
            one_of("item_id", study.design.items),
            one_of("framing_id", study.design.conditions),
            one_of("session", range(1, study.sessions + 1)),
            *map(present, SampleKey._fields),
        ],
    )
    yield Rule(
        "prompts_frozen",
        "Every request carries the frozen messages, model and settings.",
        calls,
        [null("cause")],
    )
    # A window that is a length has only an end, so a clock that was set back fails no call.
    opens = study.window.opens.timestamp() if study.window and study.window.opens else None
    yield Rule(
        "calls_inside_window",
        "Every call to the panel started inside the window.",
        calls if study.window else CANNOT_APPLY,
        [between("started_at", opens, closing_time(run))] if study.window else [],
    )
    if records["as_frozen"].notna().any():
        yield Rule(
            "logged_prompts_frozen",
            "The imported logs show the frozen prompts.",
            records[records["as_frozen"].notna()],
            [one_of("as_frozen", [1])],
            "warning",
        )
    yield Rule(
        "one_reply_per_sample",
        "No sample has a second reply. Only a first one counts.",
        records[records["outcome"] == "reply"],
        [unique("position", "turn")],
        "warning",
    )


def _records(run: RunFolder) -> Any:
    """A row for each exchange or imported reply. `cause` is what is wrong with its request."""
    design, check = run.study.design, RequestCheck(run)
    names = (*SampleKey._fields, "position", "turn", "outcome", "started_at", "cause", "as_frozen")
    columns: list[list[Any]] = [[] for _ in names]
    for record in run.journal("panel*"):
        if record["kind"] != "attempt" and record["kind"] != "imported":
            continue
        position = design.position(key := key_of(record))
        turn = record.get("turn", 1)
        row: tuple[Any, ...] = (*key, position, turn, "reply", None, None, record.get("as_frozen"))
        if record["kind"] == "attempt":
            cause = "is not planned" if position is None else check.fault_in(record)
            # A reused call keeps its date, which the window of this run does not bind.
            started_at = None if "reused_from" in record else record["started_at"]
            row = (*key, position, turn, record["outcome"], started_at, cause, None)
        for values, value in zip(columns, row, strict=True):
            values.append(intern(value) if isinstance(value, str) else value)
    frame = pd.DataFrame(dict(zip(names, columns, strict=True)))
    return frame.astype({"position": float, "started_at": float, "as_frozen": float})
