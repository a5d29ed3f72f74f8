"""Turns LiteLLM's request into a template, which is far quicker to fill than to build again."""

import json
import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field

from ...schemas.journal import Message, MessageRole
from ..exchange import WireRequest

Roles = tuple[MessageRole, ...]
# For these prefixes, a test shows that a filled template equals what `acompletion` sends. Others
# may sign each request, or use a token that expires.
TEMPLATED = frozenset(
    {"openai", "anthropic", "gemini", "hosted_vllm", "openrouter", "xai", "deepseek", "mistral"}
    | {"groq", "together_ai", "moonshot", "dashscope", "minimax", "ollama_chat"}
)
_SLOT = re.compile(r"PanelistMessage(\d+)GoesHere")
_TRICKY_TEXT = ' \n"A" \\ / <b>{{ é }} 税 \U0001f600 \x00\x7f\u2028\t https://a.test/x.png \r\n '
# For some providers LiteLLM moves an earlier reply's reasoning into a field of its own.
_OPENINGS = {"system": "", "user": "", "assistant": "<think>a</think>"}


@dataclass(frozen=True)
class Template:
    url: str = field(repr=False)
    headers: Mapping[str, str] = field(repr=False)
    start: str
    # For each message slot, the index of its message and the text that follows it.
    slots: tuple[tuple[int, str], ...]
    ascii_only: bool

    def filled(self, messages: Sequence[Message]) -> WireRequest:
        body = self.start
        for number, after in self.slots:
            text = json.dumps(messages[number].content, ensure_ascii=self.ascii_only)
            body += text[1:-1] + after
        return WireRequest(self.url, self.headers, body.encode())


def roles_of(messages: Sequence[Message]) -> Roles:
    return tuple(message.role for message in messages)


def placeholders(roles: Roles) -> list[Message]:
    return [Message(role, f"PanelistMessage{at}GoesHere") for at, role in enumerate(roles)]


async def verified_template(
    roles: Roles, build: Callable[[Sequence[Message]], Awaitable[WireRequest]]
) -> Template | None:
    """Builds a template for these roles. Returns None if it differs from `build` on tricky text."""
    request = await build(placeholders(roles))
    start, *rest = _SLOT.split(request.body.decode())
    slots = tuple(zip(map(int, rest[::2]), rest[1::2], strict=True))
    tricky = [
        Message(role, f"{_OPENINGS[role]}{_TRICKY_TEXT}{at}{_TRICKY_TEXT}")
        for at, role in enumerate(roles)
    ]
    built = await build(tricky)
    for ascii_only in (True, False):
        template = Template(request.url, request.headers, start, slots, ascii_only)
        if template.filled(tricky) == built:
            return template
    return None
