"""What people mean by what they type in a cell."""

import json
import re
import unicodedata
from functools import lru_cache
from typing import Any

_INVISIBLE = " \t\r\n\u00a0\u200b\u202f\ufeff"
_MINUS = str.maketrans("−–—‐‑－＋０１２３４５６７８９", "------+0123456789")
_WHOLE = re.compile(r"([+-]?) ?([0-9]{1,15})(?:[.,]0{1,2})?(?:[eE]\+?0+)?")
_TRUE = {"true", "yes", "y", "t", "1", "x", "✓", "wahr", "vrai", "verdadero", "ja", "oui"}
_FALSE = {"false", "no", "n", "f", "0", "falsch", "faux", "falso", "nein", "non"}


def tidy(value: Any) -> str:
    """A cell as text, without the space around it and with Unix line ends."""
    if not isinstance(value, str):
        return "" if value is None else json.dumps(value, ensure_ascii=False)
    text = value.strip(_INVISIBLE)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


@lru_cache(maxsize=4096)
def column_name(header: str) -> str:
    """`Model ID`, `model-id` and `modelId` are all `model_id`."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", "_", tidy(header))
    return re.sub(r"[\W_]+", "_", spaced.lower()).strip("_") or tidy(header)


def spelling(name: str) -> str:
    """The same for names that differ only in case, spacing or how their letters are encoded."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")


def whole_number(text: str) -> int | None:
    match = _WHOLE.fullmatch(text.removeprefix("'").translate(_MINUS))
    return int(match[1] + match[2]) if match else None


def truth(text: str) -> bool | None:
    number = whole_number(text)
    word = text.lower() if number is None else str(number)
    return True if word in _TRUE else False if word in _FALSE else None


def direction(text: str) -> int | None:
    sign = text.removeprefix("'").translate(_MINUS)
    number = whole_number(sign + "1" if sign in ("+", "-") else sign)
    return number if number in (-1, 1) else None
