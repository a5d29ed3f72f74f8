"""What people mean by what they type in a cell."""

import json
import re
import unicodedata
from functools import lru_cache
from typing import Any

_INVISIBLE = " \t\r\n\u00a0\u200b\u202f\ufeff"
_SIGNS = str.maketrans("−–—‐‑－＋", "------+", "\u200e\u200f\u061c")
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
    """`Model ID`, `model-id` and `modelId` are all `model_id`. Vowel signs are letters here."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", "_", tidy(header)).lower()
    kept = "".join(c if c.isalnum() or unicodedata.category(c)[0] == "M" else " " for c in spaced)
    return "_".join(kept.split()) or tidy(header)


def plain_numeral(text: str) -> str:
    """With ASCII digits and signs, and without a spreadsheet's apostrophe or direction marks."""
    text = text.removeprefix("'").translate(_SIGNS)
    return text if text.isascii() else "".join(str(unicodedata.decimal(c, c)) for c in text)


def whole_number(text: str) -> int | None:
    match = _WHOLE.fullmatch(plain_numeral(text))
    return int(match[1] + match[2]) if match else None


def truth(text: str) -> bool | None:
    number = whole_number(text)
    word = text.lower() if number is None else str(number)
    return True if word in _TRUE else False if word in _FALSE else None


def direction(text: str) -> int | None:
    sign = plain_numeral(text)
    number = whole_number(sign + "1" if sign in ("+", "-") else sign)
    return number if number in (-1, 1) else None


def tidy_wording(value: Any) -> Any:
    """Tidies a text, or each text of a map by level. Any other value stays as it is."""
    if isinstance(value, dict):
        return {level: tidy_wording(inner) for level, inner in value.items()}
    return tidy(value) if isinstance(value, str) else value
