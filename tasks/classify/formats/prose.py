"""The formats whose replies go to the graders. All that is read is whether one is whole."""

from ....providers.responses.completion import Completion
from ..reading import Asked, Reading
from .common import captured, is_cut_off, visible_text, without_text

AWAITING_GRADES = Reading("pending", "awaiting_grades")


def read_prose(completion: Completion, asked: Asked) -> Reading:
    if not visible_text(completion).strip():
        return without_text(completion)
    if is_cut_off(completion):
        return Reading("malformed", "truncated")
    return (
        Reading("answered")
        if text_to_grade(completion, asked)
        else Reading("malformed", "no_match")
    )


def read_free_text(completion: Completion, asked: Asked) -> Reading:
    """In a survey, the graders say whether a whole reply is an answer."""
    reading = read_prose(completion, asked)
    return AWAITING_GRADES if reading.status == "answered" else reading


def text_to_grade(completion: Completion, asked: Asked) -> str:
    """Returns what graders see of a reply."""
    text = visible_text(completion)
    return "\n\n".join(captured(asked.pattern, text)) if asked.pattern else text
