"""Reads response bodies as providers send them.

LiteLLM's own reading is not used for the formats known here: it rewrites unknown finish reasons
to `stop`, and a bundle must be verifiable from the stored bytes alone.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from ..schemas.journal import Attempt, ImportedReply
from ..schemas.text import load_json

_CUT_OFF = {"length", "max_tokens", "max_output_tokens", "model_length", "repetition"} | {
    "model_context_window_exceeded",
    "pause_turn",
}
_BLOCKED = {"content_filter", "refusal", "safety", "prohibited_content", "blocklist", "spii"} | {
    "recitation",
    "sensitive",
}
_SERVER_GAVE_UP = {"error", "abort", "insufficient_system_resource"}
_BLOCK_CODES = {"content_filter", "content_policy_violation", "invalid_prompt", "refusal"} | {
    "data_inspection_failed",
    "content exists risk",
}
_MOST_TOKENS = 10**9


class Completion(NamedTuple):
    text: str = ""
    refusal: str | None = None
    finish_reason: str | None = None
    prompt_blocked: bool = False
    disclosed_model: str | None = None
    served_by: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    reasoning_tokens: int | None = None

    @property
    def truncated(self) -> bool:
        return (self.finish_reason or "").lower() in _CUT_OFF

    @property
    def blocked(self) -> bool:
        return self.prompt_blocked or (self.finish_reason or "").lower() in _BLOCKED

    @property
    def aborted(self) -> bool:
        return (self.finish_reason or "").lower() in _SERVER_GAVE_UP


def completion_of(record: Attempt | ImportedReply) -> Completion:
    """The reply in a journal record whose outcome is `reply`."""
    if record["kind"] == "imported":
        return Completion(
            record["text"],
            finish_reason=record.get("finish_reason"),
            disclosed_model=record.get("disclosed_model"),
        )
    body = parse_body(record.get("normalised") or record["response"])
    return read_completion(body) or Completion()


def parse_body(body: str | bytes | None) -> Any:
    """The body as JSON, or None."""
    try:
        return load_json(body) if body else None
    except ValueError:
        return None


def read_completion(body: Any) -> Completion | None:
    """None if the body holds neither a completion nor a provider's block of the prompt."""
    if not isinstance(body, dict):
        return None
    if body.get("error"):
        return _block_in_error(body["error"])
    reader = next((read for key, read in _READERS if key in body), None)
    return reader(body) if reader else None


def dig(value: Any, *path: str | int) -> Any:
    """The value at a path, or None wherever the JSON has another shape."""
    for step in path:
        try:
            value = value[step] if not isinstance(value, str) else None
        except (KeyError, IndexError, TypeError):
            return None
    return value


def _string(value: Any) -> str | None:
    return value if isinstance(value, str) and value else None


def _count(*values: Any) -> int | None:
    counts = [value for value in values if type(value) is int and 0 <= value < _MOST_TOKENS]
    return sum(counts) if counts else None


def _joined(parts: Any, key: str = "text") -> str:
    """The visible text of a list of content parts."""
    return "".join(
        _string(part.get(key)) or ""
        for part in (parts if isinstance(parts, list) else ())
        if isinstance(part, dict)
        and not part.get("thought")
        and part.get("type", key) in (key, f"output_{key}")
    )


def _block_in_error(error: Any) -> Completion | None:
    if dig(error, "metadata", "flagged_input") or dig(error, "metadata", "reasons"):
        return Completion(finish_reason="moderation", prompt_blocked=True)
    for path in (["code"], ["type"], ["message"], ["error_type"], ["metadata", "error_type"]):
        if (code := _string(dig(error, *path))) and code.lower() in _BLOCK_CODES:
            return Completion(finish_reason=code, prompt_blocked=True)
    return None


def _chat_completion(body: dict[str, Any]) -> Completion | None:
    choice, usage = dig(body, "choices", 0), body.get("usage")
    message, finish_reason = dig(choice, "message"), _string(dig(choice, "finish_reason"))
    if dig(choice, "error") or not (isinstance(message, dict) or finish_reason):
        return None
    content = dig(message, "content")
    input_tokens = _count(dig(usage, "prompt_tokens"))
    output_tokens = _count(dig(usage, "completion_tokens"))
    # Some providers count reasoning in the total alone, and bill it as output.
    if (total := _count(dig(usage, "total_tokens"))) and input_tokens and output_tokens is not None:
        output_tokens = max(output_tokens, total - input_tokens)
    return Completion(
        text=content if isinstance(content, str) else _joined(content),
        refusal=_string(dig(message, "refusal")),
        finish_reason=finish_reason,
        disclosed_model=_string(body.get("model")),
        served_by=_string(body.get("provider")),
        input_tokens=input_tokens,
        output_tokens=output_tokens,
        reasoning_tokens=_count(dig(usage, "completion_tokens_details", "reasoning_tokens")),
    )


def _anthropic_message(body: dict[str, Any]) -> Completion | None:
    usage = body.get("usage")
    inputs = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
    return Completion(
        text=_joined(body.get("content")),
        finish_reason=_string(body["stop_reason"]),
        disclosed_model=_string(body.get("model")),
        input_tokens=_count(*(dig(usage, name) for name in inputs)),
        output_tokens=_count(dig(usage, "output_tokens")),
        reasoning_tokens=_count(dig(usage, "output_tokens_details", "thinking_tokens")),
    )


def _gemini_content(body: dict[str, Any]) -> Completion | None:
    candidate, usage = dig(body, "candidates", 0), body.get("usageMetadata")
    block_reason = _string(dig(body, "promptFeedback", "blockReason"))
    if not candidate and not block_reason:
        return None
    thoughts = dig(usage, "thoughtsTokenCount")
    return Completion(
        text=_joined(dig(candidate, "content", "parts")),
        finish_reason=block_reason or _string(dig(candidate, "finishReason")),
        prompt_blocked=block_reason is not None,
        disclosed_model=_string(body.get("modelVersion")),
        input_tokens=_count(dig(usage, "promptTokenCount")),
        output_tokens=_count(dig(usage, "candidatesTokenCount"), thoughts, 0 if usage else None),
        reasoning_tokens=_count(thoughts),
    )


def _openai_response(body: dict[str, Any]) -> Completion | None:
    output, usage = body["output"], body.get("usage")
    if not isinstance(output, list) or body.get("status") not in ("completed", "incomplete"):
        return None
    contents = [dig(entry, "content") for entry in output if dig(entry, "type") == "message"]
    return Completion(
        text="".join(map(_joined, contents)),
        refusal="".join(_joined(content, "refusal") for content in contents) or None,
        finish_reason=_string(dig(body, "incomplete_details", "reason")) or body["status"],
        disclosed_model=_string(body.get("model")),
        input_tokens=_count(dig(usage, "input_tokens")),
        output_tokens=_count(dig(usage, "output_tokens")),
        reasoning_tokens=_count(dig(usage, "output_tokens_details", "reasoning_tokens")),
    )


def _ollama_chat(body: dict[str, Any]) -> Completion | None:
    if body["done"] is not True:
        return None
    return Completion(
        text=_string(dig(body, "message", "content")) or _string(body.get("response")) or "",
        finish_reason=_string(body.get("done_reason")),
        disclosed_model=_string(body.get("model")),
        input_tokens=_count(body.get("prompt_eval_count")),
        output_tokens=_count(body.get("eval_count")),
    )


_READERS: tuple[tuple[str, Callable[[dict[str, Any]], Completion | None]], ...] = (
    ("choices", _chat_completion),
    ("stop_reason", _anthropic_message),
    ("candidates", _gemini_content),
    ("promptFeedback", _gemini_content),
    ("done", _ollama_chat),
    ("output", _openai_response),
)
