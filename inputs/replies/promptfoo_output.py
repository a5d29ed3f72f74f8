"""Reads the replies in the JSON that `promptfoo eval --output` writes."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import Any

from .logged_replies import BLOCKED, Log, LoggedReply, text_in

# promptfoo writes these itself, where the model's reply would be.
_BLOCK_NOTICE = "Content filtered by provider"
_API_ERROR = re.compile(r"API (call )?error: ")
# It puts reasoning before the reply. Only Claude's has a line that ends it.
_THINKING = "Thinking: "
_SIGNATURE = re.compile(r"^(?:Signature|Redacted Thinking): \S*$\n*", re.MULTILINE)


def is_promptfoo_output(document: dict[str, Any]) -> bool:
    summary = document.get("results")
    return isinstance(summary, dict) and isinstance(summary.get("results"), list)


def promptfoo_log(document: dict[str, Any]) -> Log:
    return Log(_replies(document))


def _replies(document: dict[str, Any]) -> Iterator[LoggedReply]:
    """Yields the replies. A test's repeats are its sessions, and failed calls are skipped."""
    summary, repeats = document["results"], Counter[str]()
    numbered = sorted(enumerate(summary["results"], 1), key=lambda one: one[1].get("testIdx", 0))
    for number, result in numbered:
        provider, prompt = result["provider"], result["prompt"]["raw"]
        fields = (result.get("metadata") or {}) | (result.get("vars") or {})
        # Variables that start with two underscores are promptfoo's own, and differ by repeat.
        own = {name: v for name, v in (result.get("vars") or {}).items() if name[:2] != "__"}
        repeats[test := json.dumps([provider, prompt, own], sort_keys=True)] += 1
        response = result.get("response") or {}
        output, is_blocked = response.get("output"), _is_blocked(response)
        # `error` beside the response is also set where only an assertion failed.
        has_failed = output is None or response.get("error") or _API_ERROR.match(str(output))
        if has_failed and not is_blocked:
            continue
        text = output if isinstance(output, str) else json.dumps(output, ensure_ascii=False)
        text, is_partial = ("", False) if is_blocked else _without_thinking(text, prompt)
        said = _messages(prompt)
        turns = (
            "\n\n".join(words for _, words in messages)
            for role, messages in groupby(said, key=lambda message: message[0])
            if role == "user"
        )
        yield LoggedReply(
            place=f"result {number}",
            model_names=tuple(filter(None, (provider.get("label"), provider["id"]))),
            id=None if fields.get("id") is None else str(fields["id"]),
            fields=fields,
            system_prompt="\n".join(
                words for role, words in said if role in ("system", "developer")
            ),
            prompts=tuple(turns) or ("",),
            session=repeats[test],
            text=text,
            finish_reason=BLOCKED if is_blocked else response.get("finishReason"),
            disclosed_model=None,
            collected_at=summary.get("timestamp"),
            may_have_examples=True,
            is_partial=is_partial,
        )


def _is_blocked(response: dict[str, Any]) -> bool:
    """Returns whether a filter blocked the reply. A model's own refusal does not count."""
    guardrails, output = response.get("guardrails") or {}, str(response.get("output") or "")
    is_flagged = response.get("isRefusal") or guardrails.get("flagged")
    return bool(
        response.get("finishReason") == BLOCKED
        or output == _BLOCK_NOTICE
        or guardrails.get("flaggedInput")
        or guardrails.get("flaggedOutput")
        or (is_flagged and (not output or _API_ERROR.match(output)))
    )


def _without_thinking(output: str, prompt: str) -> tuple[str, bool]:
    """Returns the text that is certainly the reply, and whether the reply may begin earlier."""
    if not output.startswith((_THINKING, "Redacted Thinking: ")):
        return output, False
    if signatures := list(_SIGNATURE.finditer(output)):
        return output[signatures[-1].end() :], False
    if "\n\n" not in output:  # the prompt may have asked for this heading
        return output if _THINKING.strip() in prompt else "", False
    # One of the blank lines ends the reasoning, so what follows the last one is not a draft.
    before, _, last = output.rpartition("\n\n")
    if not last.strip() and "\n\n" in before.strip():
        return "", True
    if last in ("null", "undefined"):  # JavaScript's words for a reply with no text
        return "", False
    return last, "\n\n" in before.strip()


def _messages(prompt: str) -> list[tuple[str, str]]:
    """Parses a prompt, which is plain text or a chat's messages as JSON."""
    with suppress(ValueError, TypeError, KeyError, AttributeError):
        if said := [(one["role"], text_in(one["content"])) for one in json.loads(prompt)]:
            return said
    return [("user", prompt)]
