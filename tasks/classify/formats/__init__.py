"""Reply formats: the ways in which a reply is read. A new one is a module and a line here."""

from ....schemas.parts.presets import ReplyFormat
from ..reading import Read
from .choice import read_choice
from .json_reply import read_json
from .key import read_for_key
from .prose import read_free_text, read_prose

READERS: dict[ReplyFormat, Read] = {
    "json": read_json,
    "choice": read_choice,
    "free_text": read_free_text,
    "key": read_for_key,
    "graded": read_prose,
}
# The statuses with which a reply of each format goes on to the graders.
GRADED_IF: dict[ReplyFormat, tuple[str, ...]] = {
    "free_text": ("pending",),
    "graded": ("answered", "declined"),
}
