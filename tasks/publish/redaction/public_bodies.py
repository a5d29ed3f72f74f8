"""Lists the fields of a provider's response that a bundle may hold.

Providers also send account ids, quotas, host names and copies of the text as tokens, under names
of their own choice. So the value of a field that is not listed here is replaced by a mark.
"""

import re
from typing import Any

from ....providers.responses.completion import completion_of
from ....providers.responses.errors import error_in
from ....schemas.journal import Attempt
from ....schemas.text import dump_json, load_json
from .redactor import Redacted

KIND = "provider"
_MARK = f"[REDACTED:{KIND}]"

_REPLY_FIELDS = frozenset(
    """
    choices candidates output message content parts summary generations results outputs
    text refusal response generation generated_text outputText output_text completion
    reasoning reasoning_content reasoning_details reasoningContent reasoningText thinking
    thinking_blocks tool_calls function functionCall name arguments
    annotations citations url_citation search_results url title cited_text start_index end_index
    groundingMetadata groundingChunks web uri webSearchQueries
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
        return Redacted(_MARK, (KIND,))
    if not fields.removed:
        return Redacted(body)
    return Redacted(dump_json(kept).decode(), (KIND,) * fields.removed)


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
