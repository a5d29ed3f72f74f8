"""Builds a bundle's journal from the listed fields of each record, redacted.

Providers also send account ids, quotas, host names and copies of the text as tokens, under names
of their own choice. So the value of a response's field that is not listed is replaced by a mark.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from ....providers.responses.completion import completion_of
from ....providers.responses.errors import error_in
from ....providers.responses.streams import is_stream
from ....schemas.journal import Attempt
from ....schemas.samples import SampleKey
from ....schemas.text import dump_json, load_json
from ....warehouse.run_folder import RunFolder
from ....warehouse.tables.parquet import read_rows
from ....warehouse.tables.record_tables import GRADES, REPLIES
from ...judge.tables import may_hold_verdict
from .redactor import Redacted, Redactor

PROVIDERS_OWN = "provider"
_MARK = f"[REDACTED:{PROVIDERS_OWN}]"

_REPLY_FIELDS = frozenset(
    """
    choices candidates output message content parts summary generations results outputs
    text refusal response generation generated_text outputText output_text completion
    reasoning reasoning_content reasoning_details reasoningContent reasoningText thinking
    thinking_blocks tool_calls function functionCall name arguments
    annotations citations url_citation search_results url title cited_text start_index end_index
    groundingMetadata groundingChunks web uri webSearchQueries domain groundingSupports
    groundingChunkIndices action sources
    id responseId request_id object type role phase index created created_at createTime completed_at
    model modelVersion provider system_fingerprint service_tier
    status finish_reason native_finish_reason finishReason stop_reason stopReason stop_sequence
    done_reason incomplete_details reason promptFeedback blockReason safetyRatings category
    probability prompt_eval_count eval_count total_duration load_duration prompt_eval_duration
    eval_duration temperature top_p max_output_tokens effort avgLogprobs
    """.split()  # noqa: SIM905
)
# Every number under these is a count of tokens, a time or a price.
_USAGE_FIELDS = frozenset({"usage", "usageMetadata", "metrics", "timings"})
# These spell the reply out again in pieces, in which no personal data would be found.
_TOKEN_FIELDS = frozenset({"logprobs", "logprobsResult"})
_ERROR_FIELDS = frozenset({"error", "base_resp"})
_ERROR_CODES = frozenset({"code", "type", "status", "error_type", "status_code"})
_CODE = re.compile(r"[A-Za-z_]{1,60}|[0-9]{1,5}")


def listed_fields(attempt: Attempt, body: str, method: int, *, keep_tokens: bool) -> Redacted:
    """Returns a body with only its listed fields, unchanged if it has no others."""
    try:
        parsed = load_json(body)
        is_reply = attempt["outcome"] == "reply"
        # A block is named by one of its error's fields, and must read as it did.
        is_block = is_reply and error_in(parsed)
        block = completion_of(attempt, method).finish_reason if is_block else None
        fields = _Fields(keep_tokens, block)
        kept = (
            fields.of_reply(parsed)
            if is_reply and type(parsed) is dict
            else fields.of_error(parsed)
        )
    except (ValueError, RecursionError):
        return Redacted(_MARK, (PROVIDERS_OWN,))
    if not fields.removed:
        return Redacted(body)
    return Redacted(dump_json(kept).decode(), (PROVIDERS_OWN,) * fields.removed)


class _Fields:
    def __init__(self, keep_tokens: bool, block: str | None) -> None:
        self._keep_tokens, self._block = keep_tokens, block
        self.removed = 0

    def of_reply(self, value: Any) -> Any:
        if isinstance(value, list):
            return list(map(self.of_reply, value))
        if isinstance(value, dict):
            return {name: self._member(name, entry) for name, entry in value.items()}
        return value

    def of_error(self, value: Any, name: str = "") -> Any:
        """Keeps an error's structure and codes. Its message may say anything about the account."""
        if isinstance(value, list):
            return [self.of_error(entry) for entry in value]
        if isinstance(value, dict):
            return {key: self.of_error(entry, key) for key, entry in value.items()}
        is_code = name in _ERROR_CODES and _CODE.fullmatch(str(value))
        return value if is_code or value == self._block else self._withheld(value)

    def _member(self, name: str, value: Any) -> Any:
        if name in _ERROR_FIELDS:
            return self.of_error(value)
        if name in _USAGE_FIELDS:
            return self._of_usage(value)
        if name in _TOKEN_FIELDS and self._keep_tokens:
            return value
        return self.of_reply(value) if name in _REPLY_FIELDS else self._withheld(value)

    def _of_usage(self, value: Any, name: str = "") -> Any:
        if isinstance(value, list):
            return [self._of_usage(entry, name) for entry in value]
        if isinstance(value, dict):
            return {key: self._of_usage(entry, key) for key, entry in value.items()}
        is_word = name in ("service_tier", "modality", "trafficType", "inference_geo")
        is_count = isinstance(value, int | float) and not name.lower().endswith("id")
        return value if is_word or is_count else self._withheld(value)

    def _withheld(self, value: Any) -> Any:
        """Withholds a value, unless it is null, a boolean or empty and so reveals nothing."""
        if not value or value is True:
            return value
        self.removed += 1
        return _MARK


_KEY = ("kind", *SampleKey._fields, "reused_from")
_REPLY = (*_KEY, "turn", "continues", "original_length")
# A record of another kind, and a field that is not named here, stays in the home.
PUBLIC_FIELDS = {
    "attempt": {
        *(*_REPLY, "role", "grader_id", "attempt", "started_at", "finished_at", "batch", "basis"),
        *("request", "response", "response_base64", "normalised", "http_status", "request_id"),
        *("ending", "outcome", "reason", "input_tokens", "output_tokens", "reported_usd"),
        *("cache_read_tokens", "cache_write_tokens", "reasoning_tokens", "searches"),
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
