"""Reply formats: the ways in which a reply is read. A new one is a module and a line here."""

from collections.abc import Callable
from typing import NamedTuple

from ....providers.responses.completion import Completion
from ....schemas.presets import ReplyFormat
from ..reading import Asked, Reading
from .choice import read_choice
from .json_reply import read_json
from .key import read_for_key
from .prose import read_free_text, read_prose


class Format(NamedTuple):
    read: Callable[[Completion, Asked], Reading]
    # The statuses with which a reply goes on to the graders.
    graded_if: tuple[str, ...] = ()


FORMATS: dict[ReplyFormat, Format] = {
    "json": Format(read_json),
    "choice": Format(read_choice),
    "free_text": Format(read_free_text, ("pending",)),
    "key": Format(read_for_key),
    "graded": Format(read_prose, ("answered", "declined")),
}
