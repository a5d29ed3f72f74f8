"""Parses what people type in a cell: names, numbers, counts and truth values."""

import json
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from datetime import date, time
from functools import lru_cache
from typing import Any

from ...schemas.phrases import spelling

_INVISIBLE = " \t\r\n\u00a0\u200b\u202f\ufeff"
_SIGNS = str.maketrans("−–—‐‑－＋", "------+", "\u200e\u200f\u061c")
_WHOLE = re.compile(r"([+-]?) ?([0-9]{1,15})(?:[.,]0{1,2})?(?:[eE]\+?0+)?")
_TRUE = {"true", "yes", "y", "t", "1", "x", "✓", "wahr", "vrai", "verdadero", "ja", "oui"}
_FALSE = {"false", "no", "n", "f", "0", "falsch", "faux", "falso", "nein", "non"}


def tidy(value: Any) -> str:
    """Returns a cell as text, without the space around it and with Unix line ends."""
    if not isinstance(value, str):
        return "" if value is None else json.dumps(value, ensure_ascii=False)
    text = value.strip(_INVISIBLE)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


@lru_cache(maxsize=4096)
def column_name(header: str) -> str:
    """Normalises a header: `Model ID`, `model-id` and `modelId` all become `model_id`."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", "_", tidy(header)).lower()
    kept = "".join(c if c.isalnum() or unicodedata.category(c)[0] == "M" else " " for c in spaced)
    return "_".join(kept.split()) or tidy(header)


def plain_numeral(text: str) -> str:
    """Converts digits and signs to ASCII, and drops an apostrophe and direction marks."""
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


_IGNORED = re.compile(r"[\s'’%]")
_FORMS = {
    mark: re.compile(
        rf"(?:[0-9]*|[1-9][0-9]{{0,2}}(?:[{other}][0-9]{{3}})+)(?:[{mark}][0-9]+)?(?:[eE][+-]?[0-9]{{1,2}})?"
    )
    for mark, other in (".,", ",.")
}


class CountReader:
    """Parses counts. The file's other numbers decide whether `1,234` has a decimal comma."""

    def __init__(self, texts: Iterable[str]) -> None:
        readings = [_readings(text) for text in set(texts)]
        self._marks = {mark for found in readings if len(found) == 1 for mark in found}

    def __call__(self, text: str) -> float:
        """Parses one count, or raises ValueError with the cause."""
        found = _readings(text)
        if not found:
            raise ValueError("is not a count or a share, 0 or more")
        if len(set(found.values())) > 1:
            found = {mark: found[mark] for mark in self._marks}
        if len(set(found.values())) != 1:
            raise ValueError(
                "may hold thousands or decimals. Leave out the separator, or add a fourth decimal"
            )
        return next(iter(found.values()))


def _readings(text: str) -> dict[str, float]:
    """Returns its value under each decimal mark that fits."""
    bare = _IGNORED.sub("", plain_numeral(text))
    return {
        mark: float(bare.replace(other, "").replace(mark, "."))
        for mark, other in (".,", ",.")
        if re.match(r"[.,]?[0-9]", bare) and _FORMS[mark].fullmatch(bare)
    }


def name_key(name: str) -> str:
    """Returns the same key for `North East`, `NORTH  EAST` and `northeast`."""
    return spelling(name).replace(" ", "")


def usual_spellings(names: Iterable[str]) -> dict[str, str]:
    """Maps each name to its most frequent spelling. In a tie, one in capitals gives way."""
    uses = Counter(names)
    usual: dict[str, str] = {}
    for name in sorted(uses, key=lambda name: (-uses[name], name.isupper())):
        usual.setdefault(name_key(name), name)
    return {name: usual[name_key(name)] for name in uses}


class KnownNames:
    """Finds a study's id from the way that someone typed it."""

    def __init__(self, names: Iterable[str]) -> None:
        self._exact = set(names)
        self._by_key: dict[str, list[str]] = {}
        for name in self._exact:
            self._by_key.setdefault(name_key(name), []).append(name)

    def find(self, typed: str) -> str | None:
        """Returns None if no id fits, or if several do."""
        if typed in self._exact:
            return typed
        fits = self._by_key.get(name_key(typed), [])
        return fits[0] if len(fits) == 1 else None


def as_typed(value: Any) -> Any:
    """Converts the numbers and times of a typed table to text, as any other table has them."""
    if hasattr(value, "tolist"):  # NumPy's arrays and numbers
        value = value.tolist()
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, dict):
        return {name: as_typed(entry) for name, entry in value.items()}
    if isinstance(value, list | tuple):
        return [as_typed(entry) for entry in value]
    if isinstance(value, float):
        return None if math.isnan(value) else f"{value:.15g}"
    if isinstance(value, bytes):
        return value.decode()
    return value.isoformat() if isinstance(value, date | time) else str(value)
