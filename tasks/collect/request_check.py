"""Checks that a stored request to the panel is the one that the protocol names.

The collect gate and `verify` both use it, so it needs neither LiteLLM nor Great Expectations.
"""

import hashlib
import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Any

from ...providers.keys import MARK
from ...providers.known import has_trait
from ...providers.requests.wire_settings import (
    EFFORT_NAMES,
    WIRE_NAMES,
    not_on_the_wire,
    values_named,
)
from ...providers.responses.json_paths import parse_body
from ...schemas.journal import Attempt, Message, key_of
from ...schemas.parts.panel import Model
from ...schemas.samples import SampleKey
from ...schemas.study import Study
from ...schemas.text import storable, strings_in
from ...warehouse.run_folder import RunFolder
from .conversations import quoted_reply

# A test shows for each that LiteLLM adds nothing to its requests. Other routes may rename the
# model, add defaults or put the messages inside markup, so there the texts need only be present.
STRICT_ROUTES = frozenset(
    {"openai", "anthropic", "gemini", "hosted_vllm", "openrouter", "xai", "deepseek", "mistral"}
    | {"groq", "together_ai", "moonshot", "dashscope", "minimax", "ollama_chat", "azure"}
)
_BARE_NAME = re.compile(r"(gpt-|chatgpt-|o\d|claude-)[^/]*")
_SYSTEM_KEYS = ("system", "system_instruction", "systemInstruction", "instructions")
_TURN_KEYS = ("messages", "contents", "input", "prompt")
_ROLES = {"developer": "system", "model": "assistant"}
# Each of these changes the reply, and is sent only if the protocol's `extra` has it.
_EXTRA_ONLY = frozenset(
    {"tools", "functions", "web_search_options", "response_format", "response_schema", "n"}
    | {"stop", "stop_sequences", "logit_bias", "top_k", "frequency_penalty", "presence_penalty"}
    | {"previous_response_id", "cachedContent", "prediction"}
)


class RequestCheck:
    def __init__(self, run: RunFolder) -> None:
        self._run, self._study = run, run.study
        # A cell's sessions send the same request, close together.
        self._fault = lru_cache(maxsize=256)(self._compare)

    def fault_in(self, attempt: Attempt) -> str | None:
        """Returns how the request of a planned sample differs from the protocol's, if it does."""
        if attempt["reason"] == "not_sent" and attempt["outcome"] != "reply":
            return None
        key = key_of(attempt)
        replies: list[str] = []
        if (turn := attempt.get("turn", 1)) > 1:
            body = parse_body(attempt["request"])
            turns = _turns(body) if isinstance(body, dict) else ()
            quoted = [text or "" for role, text in turns if role == "assistant"]
            # A route that is not strict may hide the turns in markup of its own.
            replies = quoted or [""] * (turn - 1)
            if len(replies) + 1 != turn or turn > self._study.design.turns(*key[1:3]):
                return "has another number of turns than the frozen one"
            if not all(self._was_said(key, at, text) for at, text in enumerate(quoted, 1)):
                return "quotes another reply than the model gave"
        return self._fault(
            key.model_id, self._study.design.messages(key, replies), attempt["request"]
        )

    def _was_said(self, key: SampleKey, turn: int, text: str) -> bool:
        """Returns whether the model said this. A redaction mark passes: it may cover other text."""
        said = self._earlier_replies.get((key, turn), ())
        return _digest(text) in said or bool(said and (None in said or _digest(text) is None))

    @cached_property
    def _earlier_replies(self) -> dict[tuple[SampleKey, int], set[bytes | None]]:
        found: dict[tuple[SampleKey, int], set[bytes | None]] = {}
        for record in self._run.panel_exchanges():
            if record.get("continues"):
                said = _digest(quoted_reply(record, self._run.record.method_version))
                found.setdefault((key_of(record), record.get("turn", 1)), set()).add(said)
        return found

    def _compare(self, model_id: str, frozen: tuple[Message, ...], request: str) -> str | None:
        model, facts = self._study.design.models[model_id], self._run.record.models.get(model_id)
        names = facts.not_applied_names if facts else []
        return request_fault(parse_body(request), frozen, self._study, model, names)


def _digest(text: str) -> bytes | None:
    return (
        None if "[REDACTED:" in text else hashlib.sha256(storable(text).strip().encode()).digest()
    )


def request_fault(
    body: Any, frozen: tuple[Message, ...], study: Study, model: Model, not_applied: list[str]
) -> str | None:
    """Returns how a request differs from the protocol, apart from the `not_applied` settings."""
    if not isinstance(body, dict):
        return "is not a JSON object"
    if model.model.partition("/")[0] not in STRICT_ROUTES and not _BARE_NAME.fullmatch(model.model):
        return None if _holds_texts(body, frozen) else "lacks the frozen prompt"
    if not _same_messages(list(_turns(body)), frozen):
        return "has other messages than the frozen ones"
    if not _names_model(body, model.model):
        return "names another model"
    frame = {key: value for key, value in body.items() if key not in _SYSTEM_KEYS + _TURN_KEYS}
    other = _other_settings(frame, study.settings_of(model).stated(), model.model)
    if names := [name for name in other if name not in not_applied]:
        return f"has other settings than the frozen ones: {', '.join(names)}"
    return None


def _names_model(body: dict[str, Any], model: str) -> bool:
    if "model" not in body:
        return "contents" in body  # Gemini names it in the address, which is not stored
    # LiteLLM replaces such an alias by whichever model its table has at the time.
    return model.endswith("-latest") or f"/{model}".endswith(f"/{body['model']}")


def _turns(body: dict[str, Any]) -> Iterator[tuple[str, str | None]]:
    """Yields the role and text of each message. The text is None where it holds something else."""
    yield from (("system", _text(body[key])) for key in _SYSTEM_KEYS if body.get(key))
    for given in filter(None, map(body.get, _TURN_KEYS)):
        for turn in given if isinstance(given, list) else [given]:
            role = str(turn.get("role", "user")) if isinstance(turn, dict) else "user"
            yield _ROLES.get(role, role), _text(turn)


def _text(content: Any) -> str | None:
    if isinstance(content, dict):
        inner = [content[key] for key in ("content", "parts", "text") if key in content]
        return _text(inner[0]) if len(inner) == 1 else None
    if isinstance(content, list):
        parts = [_text(part) for part in content]
        return None if None in parts else "\n".join(map(str, parts))
    return content if isinstance(content, str) else None


def _same_messages(sent: list[tuple[str, str | None]], frozen: tuple[Message, ...]) -> bool:
    wanted = [(role, [text]) for role, text in frozen]
    forms = [wanted]
    if frozen[0].role == "system":
        # A model with no system turn gets its text as a user's turn, or in front of the first one.
        system, first = (message.content for message in frozen[:2])
        forms += [[("user", [system]), *wanted[1:]], [("user", [system, first]), *wanted[2:]]]
    return any(
        len(form) == len(sent)
        and all(
            role == sent_role and text is not None and _reads_as(text, parts)
            for (role, parts), (sent_role, text) in zip(form, sent, strict=True)
        )
        for form in forms
    )


def _reads_as(sent: str, parts: list[str]) -> bool:
    """Compares texts. It ignores space around the parts, and a redacted key matches any word."""
    if MARK not in sent:
        for part in map(str.strip, parts):
            if not (sent := sent.lstrip()).startswith(part):
                return False
            sent = sent.removeprefix(part)
        return not sent.strip()
    pattern = r"\S+".join(re.escape(piece) for piece in " ".join(sent.split()).split(MARK))
    return re.fullmatch(pattern, " ".join(" ".join(parts).split())) is not None


def _other_settings(frame: dict[str, Any], stated: dict[str, Any], model: str) -> Iterator[str]:
    for name, value in stated.items():
        yield from not_on_the_wire(name, value, frame)
    extra = stated.get("extra", {})
    own = {key: value for key, value in frame.items() if key not in extra}
    if stated.get("search"):
        switches = [own.pop(key) for key in ("tools", "web_search_options") if key in own]
        is_search = all("search" in str(one).lower() or one == {} for one in switches)
        if not (is_search and (switches or has_trait(model, "searches"))):
            yield "search"
    unstated = WIRE_NAMES | {"reasoning": EFFORT_NAMES}
    for name, names in (*unstated.items(), *((name, {name}) for name in sorted(_EXTRA_ONLY))):
        sent = [value for value in values_named(own, names) if value not in (None, [])]
        if sent and name not in stated and not _is_default(name, sent[0], model):
            yield name


def _is_default(name: str, value: Any, model: str) -> bool:
    """Returns whether LiteLLM sends this although nobody asked for it."""
    if name == "max_tokens":
        return model.startswith(("anthropic/", "claude-"))
    return model.startswith("gemini/") and (name, value) == ("temperature", 1)


def _holds_texts(body: dict[str, Any], frozen: tuple[Message, ...]) -> bool:
    sent = list(strings_in(body))
    # A completion endpoint gets the messages inside LiteLLM's chat markup.
    wrapped = "prompt" in body or "inputs" in body
    return all(
        any(_reads_as(found, [text]) or (wrapped and text.strip() in found) for found in sent)
        for _, text in frozen
        if text
    )
