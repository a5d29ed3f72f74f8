"""Finds where a published page first differs from the one that its bundle's record gives."""

import io
from itertools import zip_longest
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from ..packing import unpacked_script

_SHOWN = 60


class Difference(NamedTuple):
    place: str
    found: str
    derived: str


def text_difference(published: Path, derived: Path) -> Difference | None:
    with _text(published) as ours, _text(derived) as theirs:
        for number, (found, wanted) in enumerate(zip_longest(ours, theirs, fillvalue=b""), 1):
            if found != wanted:
                texts = (line.decode(errors="replace") for line in (found, wanted))
                return Difference(f"line {number}", *around_difference(*texts))
    return None


def _text(path: Path) -> BinaryIO:
    return (
        io.BytesIO(unpacked_script(path.read_bytes())) if path.suffix == ".js" else path.open("rb")
    )


def around_difference(one: Any, other: Any) -> tuple[str, str]:
    """Returns both values as short texts, around the first place where they differ."""
    first, second = repr(one), repr(other)
    same = next((at for at, (a, b) in enumerate(zip_longest(first, second)) if a != b), 0)
    start = max(0, same - _SHOWN // 2)

    def cut(text: str) -> str:
        end = start + _SHOWN
        return ("..." if start else "") + text[start:end] + ("..." if len(text) > end else "")

    return cut(first), cut(second)
