"""What the reply formats share."""

import re

from ....providers.responses.completion import Completion
from ....providers.responses.markers import without_reasoning
from ....runtime.patterns import MOST_SECONDS, spans
from ....schemas.errors import InputError
from ....schemas.phrases import quoted
from ....schemas.versions import METHOD_VERSION
from ..reading import Reading


def visible_text(completion: Completion) -> str:
    """Returns the reply without its reasoning, and without anything after its end token."""
    return without_reasoning(completion.text, METHOD_VERSION)


def is_cut_off(completion: Completion) -> bool:
    return completion.truncated or completion.blocked


def without_text(completion: Completion) -> Reading:
    """Returns the reading of a reply that holds nothing but, perhaps, reasoning."""
    if completion.refusal:
        return Reading("declined", "refusal_field")
    if completion.blocked:
        return Reading("empty", "blocked")
    if completion.truncated:
        return Reading("empty", "length")
    has_reasoning = completion.text.strip() or completion.has_reasoning
    return Reading("empty", "reasoning_only" if has_reasoning else "no_text")


def captured(pattern: str, text: str, *, cut_off: bool = False) -> list[str]:
    """Returns what a user's pattern captures. A capture that was cut off may be only a part."""
    try:
        found = spans(pattern, text, re.MULTILINE)
    except TimeoutError:
        cause = (
            f"takes too long to search the replies: the limit is {MOST_SECONDS:g} seconds. "
            "Simplify it under a new version, and keep the replies with --reuse"
        )
        raise InputError.at("", f"the pattern {quoted(pattern)}", cause) from None
    return [text[start:end] for start, end in found if not (cut_off and end == len(text))]
