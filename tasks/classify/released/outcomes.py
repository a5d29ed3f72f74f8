"""The readings that the formats of methods 1 and 2 share."""

from ....providers.responses.completion import Completion
from ....schemas.design import ShownOption
from ..reading import Reading


def choosing(option: ShownOption) -> Reading:
    if option.declines:
        return Reading("declined", "option", option_id=option.id)
    return Reading("answered", score=option.value, option_id=option.id)


def without_text(completion: Completion) -> Reading:
    """The reading of a reply that holds nothing but, perhaps, reasoning."""
    if completion.refusal:
        return Reading("declined", "refusal_field")
    if completion.blocked:
        return Reading("empty", "blocked")
    if completion.truncated:
        return Reading("empty", "length")
    reasoned = completion.text.strip() or (completion.has_reasoning and completion.method >= 2)
    return Reading("empty", "reasoning_only" if reasoned else "no_text")
