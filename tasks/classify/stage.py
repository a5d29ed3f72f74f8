"""Reads a run's panel journal into one row per planned sample, and one per exchange.

The rules read each reply first. The reader takes what they leave and checks a share of the rest.
A correction overrides both.
"""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from ...schemas.journal import Attempt, Correction, ImportedReply, key_of, origin_of
from ...schemas.samples import SampleKey
from ...warehouse.records.ledger import Ledger
from ...warehouse.records.pricing import attempt_row, cost_of, price_of
from ...warehouse.run_folder import RunFolder
from ...warehouse.tables.parquet import Row, table_writer, write_table
from ...warehouse.tables.record_tables import (
    CITATIONS,
    CORRECTION_RECORDS,
    PANEL_ATTEMPTS,
    READER_ATTEMPTS,
    REPLIES,
)
from .citations import citation_rows
from .corrections import corrections_of, history_rows, reading_in
from .parsing import Parsed, Parser
from .reader_verdicts import ReaderVerdicts
from .reading import Reading
from .turns import write_turn_replies


def classify(run: RunFolder) -> None:
    parser = Parser(run)
    write_turn_replies(run, parser)
    ledger, rows = Ledger(run), _ReplyRows(run, parser)
    turns: set[tuple[SampleKey, int]] = set()
    with (
        table_writer(run, REPLIES) as add_reply,
        table_writer(run, PANEL_ATTEMPTS) as add_attempt,
        table_writer(run, CITATIONS) as add_citation,
    ):
        for record in run.journal("panel*"):
            if record["kind"] == "attempt":
                add_attempt(attempt_row(record, rows.prices.get(record["model_id"])))
            if reply := ledger.note(record):
                add_reply(rows.of_reply(reply))
            if (record["kind"] == "attempt" or record["kind"] == "imported") and (
                reply or _is_new_turn(record, turns)
            ):
                for row in citation_rows(reply or record, run.record.method_version):
                    add_citation(row)
        for key in ledger.without_reply():
            status, reason = ledger.standing(key)
            add_reply({**key._asdict(), "status": status, "reason": reason, "gradable": False})
    write_table(run, CORRECTION_RECORDS, rows.history)
    write_table(run, READER_ATTEMPTS, _reader_attempts(run))


def _is_new_turn(record: Attempt | ImportedReply, seen: set[tuple[SampleKey, int]]) -> bool:
    """Says whether this is the first reply to a turn that a follow-up comes after."""
    if not record.get("continues") or (turn := (key_of(record), record.get("turn", 1))) in seen:
        return False
    seen.add(turn)
    return True


def _reader_attempts(run: RunFolder) -> Iterator[Row]:
    price = price_of(run, run.study.reader) if run.study.reader else None
    return (attempt_row(one, price) for one in run.journal("reader*") if one["kind"] == "attempt")


class _ReplyRows:
    def __init__(self, run: RunFolder, parser: Parser) -> None:
        self._parser, self._study = parser, run.study
        self._verdicts, self._corrections = ReaderVerdicts(run), corrections_of(run)
        self.prices = {model.id: price_of(run, model) for model in run.study.models}
        # A row for each correction of the replies read so far.
        self.history: list[Row] = []

    def of_reply(self, record: Attempt | ImportedReply) -> dict[str, Any]:
        parsed = self._parser.parse(record)
        key, completion, graded_if = parsed.key, parsed.completion, parsed.reply_format.graded_if
        corrections = self._corrections.get(key, [])
        reading, read_by = self._standing(parsed, corrections)
        gradable = reading.status in graded_if or any(one.get("graded") for one in corrections)
        text = completion.text if completion.text.strip() else completion.refusal or completion.text
        is_captured = parsed.reply_format.is_open and parsed.asked.pattern
        if (
            gradable or is_captured or parsed.reading.status in graded_if
        ) and completion.text.strip():
            text = parsed.text_to_grade or text * bool(parsed.asked.pattern)
        row = completion._asdict() | reading._asdict() | key._asdict()
        position, shown = None, list(enumerate(parsed.asked.options, 1))
        if reading.option_id and self._study.design.lists_options(key.item_id, key.framing_id):
            position = next(at for at, option in shown if option.id == reading.option_id)
            row["declining_positions"] = [str(at) for at, option in shown if option.declines]
        if reading.answer and parsed.reply_format.value_type == "number":
            row["value"] = float(Fraction(reading.answer))
        row.update(
            text=text,
            gradable=gradable,
            position=position,
            disputed=self._verdicts.disputes(parsed),
            read_by=None if reading.status == "pending" else read_by,
            rationale=parsed.reading.rationale,
            cost_usd=cost_of(self.prices.get(key.model_id), record),
            origin=origin_of(record),
            reused_from=record.get("reused_from"),
            exchanged=record["kind"] == "attempt",
            collected_at=record.get("finished_at") or record.get("collected_at"),
            answer_length=record.get("original_length", len(text)),
        )
        return row

    def _standing(self, parsed: Parsed, corrections: list[Correction]) -> tuple[Reading, str]:
        """Returns the final reading, and who made it."""
        reading, read_by = self._verdicts.standing(parsed)
        if not corrections:
            return reading, read_by
        self.history += history_rows(self._study, corrections, parsed.asked, reading, read_by)
        return reading_in(corrections[-1], parsed.asked), "correction"
