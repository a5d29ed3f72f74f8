"""Builds a bundle's journal from the listed fields of each record, redacted."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from ....providers.responses.streams import is_stream
from ....schemas.samples import SampleKey
from ....warehouse.run_folder import RunFolder
from ....warehouse.tables.parquet import read_rows
from ....warehouse.tables.record_tables import GRADES, REPLIES
from ...judge.tables import may_hold_verdict
from .public_bodies import KIND as PROVIDERS_OWN
from .public_bodies import listed_fields
from .redactor import Redacted, Redactor

_KEY = ("kind", *SampleKey._fields, "reused_from")
_REPLY = (*_KEY, "turn", "continues", "original_length")
# A record of another kind, and a field that is not named here, stays in the home.
PUBLIC_FIELDS = {
    "attempt": {
        *(*_REPLY, "role", "grader_id", "attempt", "started_at", "finished_at", "batch", "basis"),
        *("request", "response", "response_base64", "normalised", "http_status", "request_id"),
        *("ending", "outcome", "reason", "input_tokens", "output_tokens", "reported_usd"),
        *("cache_read_tokens", "cache_write_tokens", "reasoning_tokens"),
    },
    "imported": {
        *(*_REPLY, "text", "finish_reason", "disclosed_model", "collected_at"),
        *("pasted", "as_frozen", "option_order"),
    },
    "gave_up": {*_KEY, "reason", "after_attempt"},
    "window_closed": {"kind", "at"},
    "grade": {*_KEY, "grader_id", "saved_at", "grades", "claims", "claim_reasons", "basis"},
    "correction": {*_KEY, "saved_at", "status", "option_id", "answer", "reason", "graded"},
}


class PublicJournal:
    """Yields the records, and keeps a log of what it removed from them."""

    def __init__(self, run: RunFolder) -> None:
        self._run, self._redactor = run, Redactor(run.study)
        self.log: list[dict[str, Any]] = []

    def records(self, journal: str) -> Iterator[Any]:
        record: Any
        for record in self._run.journal(f"{journal}*"):
            if record["kind"] == "attempt":
                self._redact_attempt(record)
            elif record["kind"] == "imported":
                self._change(record, record, "text", self._redactor.text(record["text"]))
            elif record["kind"] == "correction":
                for part in filter(record.get, ("answer", "reason")):
                    self._change(record, record, part, self._redactor.text(record[part]))
            elif record["kind"] == "grade" and SampleKey.of(record) not in self._no_longer_blind:
                self._note(record, "reason", ("blind",))
                continue
            elif record["kind"] == "grade":
                for grade in record["grades"].values():
                    self._change(
                        record, grade, "reason", self._redactor.text(grade["reason"] or "")
                    )
                for claim_id, reason in (reasons := record.get("claim_reasons", {})).items():
                    self._change(record, reasons, claim_id, self._redactor.text(reason), "reason")
            if listed := PUBLIC_FIELDS.get(record["kind"]):
                yield {name: value for name, value in record.items() if name in listed}

    def _redact_attempt(self, attempt: dict[str, Any]) -> None:
        # A first request to the panel holds the protocol and nothing else. Others quote replies.
        if attempt["role"] != "panel" or attempt.get("turn", 1) > 1:
            request = self._redactor.body(attempt["request"], keep_protocol=True)
            self._change(attempt, attempt, "request", request)
        is_verdict = attempt["role"] in ("grader", "adjudicator") and may_hold_verdict(attempt)
        if is_verdict and SampleKey.of(attempt) not in self._no_longer_blind:
            self._note(attempt, "response", ("blind",))
            attempt.update(response=None)
            attempt.pop("normalised", None)
            attempt.pop("response_base64", None)
        # A stream cuts its text into pieces, in which nothing would be found.
        if is_stream((attempt["response"] or "").encode(errors="replace")):
            attempt["response"] = attempt.get("normalised")
            attempt.pop("response_base64", None)
        parts = filter(attempt.get, ("response", "normalised"))
        for part, body in {part: self._public_body(attempt, part) for part in parts}.items():
            self._change(attempt, attempt, part, body)

    def _public_body(self, attempt: Any, part: str) -> Redacted:
        """Returns the listed fields, redacted. Tokens stay only if nothing was redacted."""
        method = self._run.record.method_version
        for keep_tokens in (True, False):
            listed = listed_fields(attempt, attempt[part], method, keep_tokens=keep_tokens)
            if not (redacted := self._redactor.body(listed.text)).kinds:
                break
        return Redacted(redacted.text, listed.kinds + redacted.kinds)

    def _change(
        self, record: Any, holder: dict[str, Any], key: str, new: Redacted, part: str = ""
    ) -> None:
        """Puts the new text in its place. The log names that place `part`, or else `key`."""
        if not new.kinds:
            return
        holder[key] = new.text
        # Bytes that are not UTF-8 are kept twice, and only their text can be redacted.
        record.pop("response_base64", None)
        if key != "normalised":
            self._note(record, part or key, new.kinds)
        is_reply = record["kind"] == "imported" or record.get("role") == "panel"
        changes_reply = is_reply and set(new.kinds) != {PROVIDERS_OWN}
        if changes_reply and (length := self._lengths.get(SampleKey.of(record))) is not None:
            record["original_length"] = length

    def _note(self, record: Any, part: str, kinds: tuple[str, ...]) -> None:
        where = {name: record.get(name) for name in (*SampleKey._fields, "grader_id", "attempt")}
        for kind, places in Counter(kinds).items():
            self.log.append({**where, "part": part, "kind": kind, "places": places})

    @cached_property
    def _no_longer_blind(self) -> set[SampleKey]:
        return set(map(SampleKey.of, read_rows(self._run, GRADES, list(SampleKey._fields))))

    @cached_property
    def _lengths(self) -> dict[SampleKey, int | None]:
        rows = read_rows(self._run, REPLIES, [*SampleKey._fields, "answer_length"])
        return {SampleKey.of(row): row["answer_length"] for row in rows}
