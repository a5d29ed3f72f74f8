"""The replies in the JSON that `promptfoo eval --output` writes."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from .logged_replies import LoggedReply, text_in


def is_promptfoo_output(document: dict[str, Any]) -> bool:
    summary = document.get("results")
    return isinstance(summary, dict) and isinstance(summary.get("results"), list)


def promptfoo_replies(document: dict[str, Any]) -> Iterator[LoggedReply]:
    """Repeats of a test are its sessions. A call that failed counts as not imported."""
    summary, repeats = document["results"], Counter[str]()
    numbered = sorted(enumerate(summary["results"], 1), key=lambda one: one[1].get("testIdx", 0))
    for number, result in numbered:
        provider, prompt = result["provider"], result["prompt"]["raw"]
        fields = (result.get("metadata") or {}) | (result.get("vars") or {})
        # Variables that start with two underscores are promptfoo's own, and differ by repeat.
        own = {name: v for name, v in (result.get("vars") or {}).items() if name[:2] != "__"}
        repeats[test := json.dumps([provider, prompt, own], sort_keys=True)] += 1
        response = result.get("response") or {}
        # `error` beside the response is also set where only an assertion failed.
        if (output := response.get("output")) is None or response.get("error"):
            continue
        said = _messages(prompt)
        yield LoggedReply(
            place=f"result {number}",
            model_names=tuple(filter(None, (provider.get("label"), provider["id"]))),
            id=None if fields.get("id") is None else str(fields["id"]),
            fields=fields,
            system_prompt="\n".join(text for role, text in said if role == "system"),
            prompts=tuple(text for role, text in said if role == "user") or ("",),
            session=repeats[test],
            text=output if isinstance(output, str) else json.dumps(output, ensure_ascii=False),
            finish_reason=response.get("finishReason"),
            disclosed_model=None,
            collected_at=summary.get("timestamp"),
        )


def _messages(prompt: str) -> list[tuple[str, str]]:
    """A prompt is plain text, or a chat's messages as JSON."""
    with suppress(ValueError, TypeError, KeyError, AttributeError):
        if said := [(one["role"], text_in(one["content"])) for one in json.loads(prompt)]:
            return said
    return [("user", prompt)]
