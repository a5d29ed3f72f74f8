"""Reads a run's panel journal into one row per planned sample, and one per exchange."""

from typing import Any

from ...providers.markers import without_reasoning
from ...providers.wire import completion_of
from ...schemas.journal import Attempt, ImportedReply, key_of
from ...warehouse.ledger import Ledger
from ...warehouse.parquet import table_writer
from ...warehouse.pricing import cost_of, price_of
from ...warehouse.record_tables import PANEL_ATTEMPTS, REPLIES
from ...warehouse.run_folder import RunFolder
from .attempt_rows import attempt_row
from .formats import FORMATS
from .reading import asked_of
from .turns import write_turn_replies


def classify(run: RunFolder) -> None:
    write_turn_replies(run)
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
        self._method = run.record.method_version
        self.prices = {model.id: price_of(run, model) for model in run.study.models}

    def of_reply(self, record: Attempt | ImportedReply) -> dict[str, Any]:
        study, key, completion = self._study, key_of(record), completion_of(record)
        reply_format = FORMATS[study.design.reply_format(key.item_id, key.framing_id)]
        reading = reply_format.read(completion, asked_of(study, self._method, key))
        gradable = reading.status in reply_format.graded_if
        text = completion.text if completion.text.strip() else completion.refusal or completion.text
        row = completion._asdict() | reading._asdict() | key._asdict()
        row.update(
            text=without_reasoning(text, self._method) if gradable else text,
            gradable=gradable,
            position=study.design.position_shown(key, reading.option_id),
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
