"""Validates a file of corrections, stores them, and turns them into readings."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ...inputs.replies.corrections_file import COLUMNS, CorrectionRow, read_corrections
from ...inputs.tables.cells import whole_number
from ...inputs.tables.table_file import TableFile
from ...prompts.masking import without_private_names
from ...schemas.design import ShownOption
from ...schemas.errors import InputError
from ...schemas.journal import Correction, key_of
from ...schemas.phrases import listed, quoted, spelling, suggestion
from ...schemas.samples import WITHOUT_REPLY, SampleKey
from ...schemas.study import Study
from ...schemas.text import dump_json
from ...warehouse.files import write_durably
from ...warehouse.run_folder import RunFolder
from ...warehouse.tables.catalog import TABLES
from ...warehouse.tables.parquet import Row, read_rows
from .formats.choice import choosing
from .formats.key import scored_choice
from .methods import rules_of
from .parsing import asked_of, shown_order
from .reading import Asked, Reading

# The `reason` of a sample that a correction gives no answer.
CORRECTED = "corrected"


def corrections_of(run: RunFolder) -> dict[SampleKey, list[Correction]]:
    """Returns each sample's corrections in order. The last one stands."""
    found: dict[SampleKey, list[Correction]] = {}
    for record in run.journal("corrections*"):
        if record["kind"] == "correction":
            found.setdefault(key_of(record), []).append(record)
    return found


def store(run: RunFolder, corrections: Sequence[Correction]) -> None:
    """Adds a whole file to the journal, so that a kill leaves all of them or none."""
    stored = run.journal_dir.glob("corrections-[0-9][0-9][0-9][0-9][0-9][0-9].jsonl")
    number = max((int(path.stem[-6:]) for path in stored), default=0) + 1
    lines = b"".join(dump_json(correction) + b"\n" for correction in corrections)
    write_durably(run.journal_dir / f"corrections-{number:06}.jsonl", lines)


def given_reading(asked: Asked, option_id: str | None, answer: str | None) -> Reading | None:
    """Returns the reading for this option or answer, or None if neither is valid."""
    if option := next((one for one in asked.options if one.id == option_id), None):
        return scored_choice(choosing(option), asked.key) if asked.key else choosing(option)
    return None if answer is None else rules_of(asked.method).reading_of_answer(answer, asked)


def reading_in(correction: Correction, asked: Asked) -> Reading:
    given = given_reading(asked, correction["option_id"], correction["answer"])
    status = correction["status"]
    return given or Reading(status, None if status == "answered" else CORRECTED)


def history_rows(
    study: Study, corrections: Sequence[Correction], asked: Asked, before: Reading, read_by: str
) -> Iterator[Row]:
    """Yields one sample's corrections, each with the reading that it replaced."""
    for number, correction in enumerate(corrections, 1):
        after = reading_in(correction, asked)
        yield {
            **key_of(correction)._asdict(),
            **{f"{name}_before": value for name, value in before._asdict().items()},
            **{f"{name}_after": value for name, value in after._asdict().items()},
            "number": number,
            "stands": number == len(corrections),
            "read_by_before": None if before.status == "pending" else read_by,
            "reason": without_private_names(study, correction["reason"]),
            "corrected_at": correction["saved_at"],
        }
        before, read_by = after, "correction"


_COMPARED = ("status", "option_id", "answer")


class Changes(NamedTuple):
    corrections: list[Correction]
    # How many of them replace an earlier correction.
    replaced: int
    unchanged: int


class _RowError(Exception):
    """A row is invalid. The arguments are the column and the cause."""


def changes_in(path: Path, run: RunFolder, tables: RunFolder) -> Changes:
    """Validates a corrections file against the current `tables`, and returns what changes."""
    table = TableFile(path, COLUMNS)
    rows = list(read_corrections(table, run.study))
    samples, earlier = _samples(tables, {row.key for row in rows}), corrections_of(run)
    imported = (record for record in run.journal("panel*") if record["kind"] == "imported")
    orders = {key_of(record): order for record in imported if (order := shown_order(record))}
    meant: dict[SampleKey, tuple[int, tuple[object, ...]]] = {}
    new, now = [], time.time()
    for row in rows:
        sample = samples[row.key]
        asked = asked_of(run.study, run.record.method_version, row.key, orders.get(row.key, ()))
        try:
            correction = _correction(run, row, sample, asked, now)
        except _RowError as error:
            table.refuse(row.number, *error.args)
            continue
        reading = tuple(getattr(reading_in(correction, asked), name) for name in _COMPARED)
        first, first_reading = meant.setdefault(row.key, (row.number, reading))
        if reading != first_reading:
            table.refuse(row.number, "", f"reads the sample of {table.place(first)} differently")
        last = earlier[row.key][-1] if row.key in earlier else None
        is_same = reading == tuple(sample[name] for name in _COMPARED)
        if first == row.number and not (is_same and (not last or last["reason"] == row.reason)):
            if sample["read_by"] == "graders" or (last and last.get("graded")):
                correction["graded"] = True
            new.append((correction, last is not None))
    if table.problems:
        raise InputError(sorted(table.problems, key=lambda problem: problem.row))
    return Changes([one for one, _ in new], sum(again for _, again in new), len(rows) - len(new))


def _samples(tables: RunFolder, keys: set[SampleKey]) -> dict[SampleKey, Row]:
    rows = read_rows(tables, TABLES["samples"], [*SampleKey._fields, *_COMPARED, "read_by", "text"])
    return {key: row for row in rows if (key := SampleKey.of(row)) in keys}


def _correction(
    run: RunFolder, row: CorrectionRow, sample: Row, asked: Asked, now: float
) -> Correction:
    _refuse_status(row.status, sample)
    option_id, answer = None, None
    value_type = run.study.design.format_of(row.key.item_id, row.key.framing_id).value_type
    if row.option_id or row.score is not None or row.answer:
        if value_type == "text":
            raise _RowError(
                "", "gives a reading, but this reply is an open answer. Give only a status"
            )
        if not asked.options or (asked.key and asked.key.match != "choice"):
            answer = _answer(row, asked)
        else:
            option_id = _option(row, asked).id
        given = given_reading(asked, option_id, answer)
        if given and given.status != row.status:
            what = "an option that declines" if given.status == "declined" else "an answer"
            raise _RowError("status", f"is {row.status}, but the row gives {what}")
    elif row.status == "answered" and value_type != "text":
        needed = "answer" if value_type in ("answer", "number") else "option_id or score"
        raise _RowError("status", f"is answered, but the row gives no {needed}")
    return {
        "kind": "correction",
        "model_id": row.key.model_id,
        "item_id": row.key.item_id,
        "framing_id": row.key.framing_id,
        "session": row.key.session,
        "status": row.status,
        "option_id": option_id,
        "answer": answer,
        "reason": row.reason,
        "saved_at": now,
    }


def _refuse_status(status: str, sample: Row) -> None:
    if status == sample["status"] != "answered":
        return
    if sample["text"] is None:
        raise _RowError("", f"names a sample with no reply to read: it is {sample['status']}")
    if status in WITHOUT_REPLY:
        raise _RowError("status", f"cannot be {status}, since a reply came")
    if status == "answered" and not sample["text"].strip():
        raise _RowError("status", "cannot be answered, since the reply holds no text")


def _answer(row: CorrectionRow, asked: Asked) -> str:
    if not row.answer:
        raise _RowError("answer", "is missing. This question takes an answer, not an option")
    if given_reading(asked, None, row.answer) is None:
        wanted = "some words" if asked.key and asked.key.match == "text" else "one number"
        wanted += " from {:,.15g} to {:,.15g}".format(*asked.range) if asked.range else ""
        raise _RowError("answer", f"takes {wanted}, not {quoted(row.answer)}")
    return row.answer


def _option(row: CorrectionRow, asked: Asked) -> ShownOption:
    """Returns the one option that matches the row's `option_id`, `score` and `answer`."""
    fitting, ids = list(asked.options), [option.id for option in asked.options]
    if row.option_id:
        if not (fitting := _with_id(asked, row.option_id)):
            cause = f"{quoted(row.option_id)} is not an option of this item"
            raise _RowError("option_id", f"{cause}. {suggestion(row.option_id, ids)}")
    elif row.answer:
        if not asked.key:
            raise _RowError("answer", "belongs to a question with a key. Give option_id or score")
        named = given_reading(asked, None, row.answer)
        by_id = _with_id(asked, row.answer)
        fitting = [one for one in fitting if one in by_id or (named and named.option_id == one.id)]
        if not fitting:
            raise _RowError("answer", f"{quoted(row.answer)} is not an option of this question")
    if row.score is not None:
        values = listed(str(option.value) for option in fitting if option.value is not None)
        if not (fitting := [option for option in fitting if option.value == row.score]):
            takes = f"takes {values}" if values else "must be empty, as the option has no value"
            given = f" beside {quoted(row.option_id)}" * bool(row.option_id)
            raise _RowError("score", f"{takes}{given}, not {row.score}")
    if len(fitting) > 1:
        raise _RowError("option_id", f"is needed, as {listed(o.id for o in fitting)} all fit")
    return fitting[0]


def _with_id(asked: Asked, typed: str) -> list[ShownOption]:
    """Finds options by id. A spreadsheet may have turned `yes` into `Yes`, or `1` into `1.0`."""
    exact = [option for option in asked.options if option.id == typed]
    number = whole_number(typed)
    forms = (spelling(typed), None if number is None else str(number))
    return exact or [option for option in asked.options if spelling(option.id) in forms]
