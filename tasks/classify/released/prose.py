"""The formats whose replies go to the graders. All that is read is whether one is whole."""

from ....providers.responses.completion import Completion
from ....providers.responses.markers import without_reasoning
from ..reading import Asked, Reading
from .outcomes import without_text

AWAITING_GRADES = Reading("pending", "awaiting_grades")


def read_prose(completion: Completion, asked: Asked) -> Reading:
    if not without_reasoning(completion.text, asked.method).strip():
        return without_text(completion)
    if completion.truncated or completion.blocked:
        return Reading("malformed", "truncated")
    return Reading("answered")


def read_free_text(completion: Completion, asked: Asked) -> Reading:
    """In a survey, the graders say whether a whole reply is an answer."""
    reading = read_prose(completion, asked)
    return AWAITING_GRADES if reading.status == "answered" else reading
