"""Reads a run's panel journal into one row per planned sample, and one per exchange."""

from typing import Any

from ...providers.wire import Completion, completion_of
from ...schemas.journal import Attempt, ImportedReply
from ...schemas.study import SampleKey
from ...warehouse.ledger import Ledger
from ...warehouse.parquet import table_writer
from ...warehouse.pricing import cost_of, price_of
from ...warehouse.record_tables import PANEL_ATTEMPTS, REPLIES
from ...warehouse.run_folder import RunFolder
from .attempt_rows import attempt_row
from .json_objects import without_reasoning
from .reading import Reading, read_prose, read_survey_reply


def classify(run: RunFolder) -> None:
    ledger, rows = Ledger(run), _ReplyRows(run)
    with table_writer(run, REPLIES) as add_reply, table_writer(run, PANEL_ATTEMPTS) as add_attempt:
        for record in run.journal("panel*"):
            if record["kind"] == "attempt":
                add_attempt(attempt_row(record, rows.prices.get(record["model_id"])))
            if reply := ledger.note(record):
                add_reply(rows.of_reply(reply))
        for key in ledger.without_reply():
            status, reason = ledger.standing(key)
            add_reply({**key._asdict(), "status": status, "reason": reason, "gradable": False})


class _ReplyRows:
    def __init__(self, run: RunFolder) -> None:
        self._study = run.study
        self._graded = run.study.graded_framings
        self.prices = {model.id: price_of(run, model) for model in run.study.models}

    def of_reply(self, record: Attempt | ImportedReply) -> dict[str, Any]:
        completion = completion_of(record)
        reading, gradable = self._read(record["framing_id"], completion)
        text = completion.text if completion.text.strip() else completion.refusal or completion.text
        row = completion._asdict() | reading._asdict()
        for name in SampleKey._fields:
            row[name] = record.get(name)
        row.update(
            text=without_reasoning(text) if gradable else text,
            gradable=gradable,
            read_by=None if reading.status == "pending" else "parser",
            cost_usd=cost_of(
                self.prices.get(record["model_id"]),
                completion.input_tokens,
                completion.output_tokens,
            ),
            collected_at=record.get("finished_at") or record.get("collected_at"),
        )
        row["answer_length"] = record.get("original_length", len(row["text"]))
        return row

    def _read(self, framing_id: str, completion: Completion) -> tuple[Reading, bool]:
        study = self._study
        if framing_id not in self._graded:
            strict = study.parsing == "strict"
            return read_survey_reply(completion, study.scale, strict=strict), False
        reading = read_prose(completion)
        if study.kind == "benchmark":
            return reading, reading.status in ("answered", "declined")
        if reading.status == "answered":
            return Reading("pending", "awaiting_grades"), True
        return reading, False
