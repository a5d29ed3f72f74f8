"""LiteLLM's request with a hole for each message. Filling it costs a thousandth of building it."""

import json
import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field

from ...schemas.journal import Message, MessageRole
from ..exchange import WireRequest

Roles = tuple[MessageRole, ...]
_HOLE = re.compile(r"PanelistMessage(\d+)GoesHere")
_AWKWARD = ' \n"A" \\ / <b>{{ é }} 税 \U0001f600 \x00\x7f\u2028\t https://a.test/x.png \r\n '
# For some providers LiteLLM moves an earlier reply's reasoning into a field of its own.
_OPENINGS = {"system": "", "user": "", "assistant": "<think>a</think>"}


@dataclass(frozen=True)
class Template:
    url: str = field(repr=False)
    headers: Mapping[str, str] = field(repr=False)
    start: str
    # Each hole: the number of the message that fills it, and the text that follows it.
    holes: tuple[tuple[int, str], ...]
    ascii_only: bool

    def filled(self, messages: Sequence[Message]) -> WireRequest:
        body = self.start
        for number, after in self.holes:
            text = json.dumps(messages[number].content, ensure_ascii=self.ascii_only)
            body += text[1:-1] + after
        return WireRequest(self.url, self.headers, body.encode())


def roles_of(messages: Sequence[Message]) -> Roles:
    return tuple(message.role for message in messages)


def placeholders(roles: Roles) -> list[Message]:
    return [Message(role, f"PanelistMessage{at}GoesHere") for at, role in enumerate(roles)]


async def proven_template(
    roles: Roles, build: Callable[[Sequence[Message]], Awaitable[WireRequest]]
) -> Template | None:
    """Makes a template for these roles; None unless it equals `build` on awkward text."""
    request = await build(placeholders(roles))
    start, *rest = _HOLE.split(request.body.decode())
    holes = tuple(zip(map(int, rest[::2]), rest[1::2], strict=True))
    awkward = [
        Message(role, f"{_OPENINGS[role]}{_AWKWARD}{at}{_AWKWARD}") for at, role in enumerate(roles)
    ]
    built = await build(awkward)
    for ascii_only in (True, False):
        template = Template(request.url, request.headers, start, holes, ascii_only)
        if template.filled(awkward) == built:
            return template
    return None
