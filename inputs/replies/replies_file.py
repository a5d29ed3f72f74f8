"""Reads replies that were collected elsewhere."""

import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime
from pathlib import Path

from ...schemas.errors import InputError
from ...schemas.journal import ImportedReply
from ...schemas.phrases import quoted
from ...schemas.study import Study
from ..tables.cells import tidy, whole_number
from ..tables.sample_keys import KeyReader, require_columns
from ..tables.table_file import Row, TableFile
from .reply_tables import reply_table

_MAPPING = ". To take a column under another name, add for example --column text=response"
_SECONDS_SINCE_1970 = re.compile(r"[0-9]{10}(\.[0-9]+)?")
_YEAR_FIRST = re.compile(r"^([0-9]{4})[/.-]([0-9]{1,2})[/.-]([0-9]{1,2})")


def read_replies(
    path: Path,
    study: Study,
    fault_in: Callable[[ImportedReply], str | None] | None = None,
    columns: Mapping[str, str] | None = None,
) -> Iterator[ImportedReply]:
    """Yields the valid rows, and then raises InputError if any row was invalid."""
    table = reply_table(Path(path), study, columns or {})
    keys = KeyReader(table, study)
    design = study.design
    line_of = defaultdict[int | None, "array[int]"](lambda: array("I", [0]) * study.planned_samples)
    rows, has_replies = 0, False
    for number, row in table.rows():
        if (rows := rows + 1) == 1:
            require_columns(table, [*keys.needed, "text"], "" if fault_in else _MAPPING)
        key = keys.key(number, row)
        text, collected_at = _text(table, number, row), _time(table, number, row)
        has_replies = has_replies or bool(text or row.get("finish_reason"))
        if key is None:
            continue
        position, turns = design.position(key) or 0, design.turns(key.item_id, key.framing_id)
        turn = _turn(table, number, row, turns) if design.has_followups else None
        if first := line_of[turn][position]:
            sample = ", ".join(map(str, key))
            cause = f"repeats the sample ({sample}) of {table.place(first)}"
            table.refuse(number, "", f"{cause}. Remove one, or give each its own session")
            continue
        line_of[turn][position] = number
        reply: ImportedReply = {
            "kind": "imported",
            "model_id": key.model_id,
            "item_id": key.item_id,
            "framing_id": key.framing_id,
            "session": key.session,
            "text": text,
            "finish_reason": tidy(row.get("finish_reason")) or None,
            "disclosed_model": tidy(row.get("disclosed_model")) or None,
            "collected_at": collected_at,
        }
        if turn and turns > 1:
            reply.update({"turn": turn, "continues": turn < turns})
        table.note_prompt(number, reply)
        if fault_in and (fault := fault_in(reply)):
            table.refuse(number, "text", fault)
        yield reply
    if table.problems:
        raise InputError(table.problems)
    if not rows:
        raise table.stopped("", "has no replies")
    if rows > 1 and not (has_replies or table.is_json or fault_in):
        raise table.stopped("", f"has nothing in its column text{_MAPPING}")


def _text(table: TableFile, number: int, row: Row) -> str:
    table.refuse_error_cells(number, row, ["text"])
    text = row.get("text")
    if isinstance(text, str):
        return text
    if text is not None:
        table.refuse(number, "text", "takes the reply as one string, exactly as the model wrote it")
    elif table.is_json and "text" not in row:
        table.refuse(number, "text", 'is missing. Write "" for an empty reply')
    return ""


def _turn(table: TableFile, number: int, row: Row, turns: int) -> int:
    """Returns a row's turn. A reply without one is the last of its conversation."""
    text = tidy(row.get("turn"))
    turn = whole_number(text) if text else turns
    if turn is None or not 1 <= turn <= turns:
        table.refuse(number, "turn", f"takes 1 to {turns}, this sample's turns, not {quoted(text)}")
    return turn or turns


def _time(table: TableFile, number: int, row: Row) -> float | None:
    if not (text := tidy(row.get("collected_at"))):
        return None
    if _SECONDS_SINCE_1970.fullmatch(text):
        return float(text)
    iso = _YEAR_FIRST.sub(lambda day: f"{day[1]}-{day[2]:0>2}-{day[3]:0>2}", text)
    try:
        moment = datetime.fromisoformat(iso.removesuffix(" UTC"))
        return (moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    except (ValueError, OverflowError):
        cause = f"takes a time with the year first, such as 2026-03-01 09:30, not {quoted(text)}"
        table.refuse(number, "collected_at", cause)
        return None
