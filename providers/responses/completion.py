"""Parses each provider's response format into a `Completion`.

LiteLLM's parsing is not used for these formats, because it rewrites unknown finish reasons to
`stop`, and because a bundle must be verifiable from the stored bytes alone.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from ...schemas.journal import Attempt, ImportedReply
from ...schemas.parts.faults import Meaning
from ...schemas.versions import METHOD_VERSION
from ..known import finish_reasons
from .errors import error_in, providers_own
from .json_paths import dig, string, token_count
from .json_paths import parse_body as parse_body

_WHOLE_IN_GEMINI = ("STOP", "FINISH_REASON_UNSPECIFIED")
# A block's reason is one of these names if any field has it, and otherwise its first code.
_BLOCK_NAMES = {"content_filter", "content_policy_violation", "invalid_prompt", "refusal"} | {
    "data_inspection_failed",
    "content exists risk",
}
_NAME_PATHS = (["code"], ["type"], ["message"], ["error_type"], ["metadata", "error_type"])


class Completion(NamedTuple):
    text: str = ""
    refusal: str | None = None
    finish_reason: str | None = None
    # How it ended, if that is known from something other than its finish reason.
    ending: Meaning | None = None
    # Whether its format marks it as incomplete, whatever the finish reason is.
    is_incomplete: bool = False
    disclosed_model: str | None = None
    served_by: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    reasoning_tokens: int | None = None
    # Whether it has reasoning in a separate field.
    has_reasoning: bool = False
    # The version of the method that interprets it.
    method: int = METHOD_VERSION

    @property
    def truncated(self) -> bool:
        return self._ended in ("cut_off", "retry")

    @property
    def blocked(self) -> bool:
        return self._ended == "blocked"

    @property
    def aborted(self) -> bool:
        """Returns whether the server aborted it."""
        return self._ended == "retry"

    @property
    def _ended(self) -> Meaning | None:
        known = self.ending or finish_reasons(self.method).get((self.finish_reason or "").lower())
        return known or ("cut_off" if self.is_incomplete and self.method >= 3 else None)


def without_commentary(body: Any) -> Any:
    """Removes the commentary messages from a Responses body, if it also has an answer."""
    output = dig(body, "output")
    if not isinstance(output, list):
        return body
    kept = [entry for entry in output if dig(entry, "phase") != "commentary"]
    has_answer = any(dig(entry, "type") == "message" for entry in kept)
    return body | {"output": kept} if has_answer else body


def _joined(parts: Any, key: str = "text") -> str:
    """Joins the visible text of a list of content parts."""
    return "".join(
        string(part.get(key)) or ""
        for part in (parts if isinstance(parts, list) else ())
        if isinstance(part, dict)
        and not part.get("thought")
        and part.get("type", key) in (key, f"output_{key}")
    )


def _any_has(parts: Any, key: str) -> bool:
    return isinstance(parts, list) and any(dig(part, key) for part in parts)


def _chat_completion(body: dict[str, Any]) -> Completion | None:
    choice, usage = dig(body, "choices", 0), body.get("usage")
    message, finish_reason = dig(choice, "message"), string(dig(choice, "finish_reason"))
    if not (isinstance(message, dict) or finish_reason):
        return None
    content = dig(message, "content")
    input_tokens = token_count(dig(usage, "prompt_tokens"))
    output_tokens = token_count(dig(usage, "completion_tokens"))
    # Some providers count reasoning in the total alone, and bill it as output.
    if (
        (total := token_count(dig(usage, "total_tokens")))
        and input_tokens
        and output_tokens is not None
    ):
        output_tokens = max(output_tokens, total - input_tokens)
    return Completion(
        text=content if isinstance(content, str) else _joined(content),
        refusal=string(dig(message, "refusal")),
        finish_reason=finish_reason,
        disclosed_model=string(body.get("model")),
        served_by=string(body.get("provider")),
        has_reasoning=any(dig(message, name) for name in ("reasoning_content", "reasoning")),
        input_tokens=input_tokens,
        output_tokens=output_tokens,
        reasoning_tokens=token_count(dig(usage, "completion_tokens_details", "reasoning_tokens")),
    )


def _anthropic_message(body: dict[str, Any]) -> Completion | None:
    usage = body.get("usage")
    inputs = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
    return Completion(
        text=_joined(body.get("content")),
        finish_reason=string(body["stop_reason"]),
        has_reasoning=_any_has(body.get("content"), "thinking"),
        disclosed_model=string(body.get("model")),
        input_tokens=token_count(*(dig(usage, name) for name in inputs)),
        output_tokens=token_count(dig(usage, "output_tokens")),
        reasoning_tokens=token_count(dig(usage, "output_tokens_details", "thinking_tokens")),
    )


def _gemini_content(body: dict[str, Any]) -> Completion | None:
    candidate, usage = dig(body, "candidates", 0), body.get("usageMetadata")
    block_reason = string(dig(body, "promptFeedback", "blockReason"))
    if not candidate and not block_reason:
        return None
    thoughts = dig(usage, "thoughtsTokenCount")
    finish_reason = block_reason or string(dig(candidate, "finishReason"))
    return Completion(
        text=_joined(dig(candidate, "content", "parts")),
        finish_reason=finish_reason,
        is_incomplete=(finish_reason or "STOP").upper() not in _WHOLE_IN_GEMINI,
        ending="blocked" if block_reason else None,
        has_reasoning=_any_has(dig(candidate, "content", "parts"), "thought"),
        disclosed_model=string(body.get("modelVersion")),
        input_tokens=token_count(dig(usage, "promptTokenCount")),
        output_tokens=token_count(
            dig(usage, "candidatesTokenCount"), thoughts, 0 if usage else None
        ),
        reasoning_tokens=token_count(thoughts),
    )


def _openai_response(body: dict[str, Any]) -> Completion | None:
    output, usage = body["output"], body.get("usage")
    if not isinstance(output, list) or body.get("status") not in ("completed", "incomplete"):
        return None
    contents = [dig(entry, "content") for entry in output if dig(entry, "type") == "message"]
    return Completion(
        text="".join(map(_joined, contents)),
        refusal="".join(_joined(content, "refusal") for content in contents) or None,
        finish_reason=string(dig(body, "incomplete_details", "reason")) or body["status"],
        is_incomplete=body["status"] == "incomplete",
        disclosed_model=string(body.get("model")),
        input_tokens=token_count(dig(usage, "input_tokens")),
        output_tokens=token_count(dig(usage, "output_tokens")),
        reasoning_tokens=token_count(dig(usage, "output_tokens_details", "reasoning_tokens")),
    )


def _bedrock_converse(body: dict[str, Any]) -> Completion | None:
    parts, usage = dig(body, "output", "message", "content"), body.get("usage")
    if not (reason := string(body["stopReason"])):
        return None
    inputs = ("inputTokens", "cacheReadInputTokens", "cacheWriteInputTokens")
    return Completion(
        # A guardrail's replacement text is not the model's reply.
        text="" if reason == "guardrail_intervened" else _joined(parts),
        finish_reason=reason,
        ending="blocked" if reason in ("content_filtered", "guardrail_intervened") else None,
        has_reasoning=_any_has(parts, "reasoningContent"),
        input_tokens=token_count(*(dig(usage, name) for name in inputs)),
        output_tokens=token_count(dig(usage, "outputTokens")),
    )


def _ollama_chat(body: dict[str, Any]) -> Completion | None:
    if body["done"] is not True:
        return None
    return Completion(
        text=string(dig(body, "message", "content")) or string(body.get("response")) or "",
        finish_reason=string(body.get("done_reason")),
        has_reasoning=bool(dig(body, "message", "thinking")),
        disclosed_model=string(body.get("model")),
        input_tokens=token_count(body.get("prompt_eval_count")),
        output_tokens=token_count(body.get("eval_count")),
    )


READERS: tuple[tuple[str, Callable[[dict[str, Any]], Completion | None]], ...] = (
    ("choices", _chat_completion),
    ("stop_reason", _anthropic_message),
    ("candidates", _gemini_content),
    ("promptFeedback", _gemini_content),
    ("done", _ollama_chat),
    ("stopReason", _bedrock_converse),
    ("output", _openai_response),
)


def completion_of(record: Attempt | ImportedReply, method: int) -> Completion:
    """Returns the reply in a journal record whose outcome is `reply`."""
    if record["kind"] == "imported":
        return Completion(
            record["text"],
            finish_reason=record.get("finish_reason"),
            disclosed_model=record.get("disclosed_model"),
            method=method,
        )
    body = parse_body(record.get("normalised") or record["response"])
    if method >= 3:
        body = (
            {"error": own} if (own := providers_own(error_in(body))) else without_commentary(body)
        )
    # The only error that is ever stored as a reply is a block.
    found = as_block(body) if error_in(body) else read_completion(body) or Completion()
    return found._replace(ending=record.get("ending") or found.ending, method=method)


def read_completion(body: Any) -> Completion | None:
    """Parses the body's completion, which may be partial, or returns None if it has none."""
    if not isinstance(body, dict) or body.get("error"):
        return None
    reader = next((read for key, read in READERS if key in body), None)
    return reader(body) if reader else None


def as_block(body: Any) -> Completion:
    """Converts an error that blocked a prompt or a reply into an empty completion."""
    error = error_in(body)
    names = [string(dig(error, *path)) or "" for path in _NAME_PATHS]
    name = next((name for name in names if name.lower() in _BLOCK_NAMES), names[0] or "blocked")
    if dig(error, "metadata", "flagged_input") or dig(error, "metadata", "reasons"):
        name = "moderation"
    begun = read_completion(body) or Completion()
    return begun._replace(text="", refusal=None, finish_reason=name, ending="blocked")
