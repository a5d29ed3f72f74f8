"""Reply formats: the ways in which a reply is read. A new one is a module and a line here."""

from ....schemas.parts.reply_formats import ReplyFormat
from ..reading import Read
from .choice import read_choice
from .json_reply import read_json
from .key import read_for_key
from .number import read_number
from .open_answer import read_open
from .prose import read_free_text, read_prose

READERS: dict[ReplyFormat, Read] = {
    "json": read_json,
    "choice": read_choice,
    "free_text": read_free_text,
    "number": read_number,
    "open": read_open,
    "key": read_for_key,
    "graded": read_prose,
}
