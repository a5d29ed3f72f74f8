"""Counts and shares as people type them: 1427344, 1'427'344, 0,45 or 45%."""

import re
from collections.abc import Iterable

from .cells import plain_numeral

_IGNORED = re.compile(r"[\s'’%]")
_FORMS = {
    mark: re.compile(
        rf"(?:[0-9]*|[1-9][0-9]{{0,2}}(?:[{other}][0-9]{{3}})+)(?:[{mark}][0-9]+)?(?:[eE][+-]?[0-9]{{1,2}})?"
    )
    for mark, other in (".,", ",.")
}


class CountReader:
    """Whether `1,234` has a decimal comma is settled by the file's other numbers, or not at all."""

    def __init__(self, texts: Iterable[str]) -> None:
        readings = [_readings(text) for text in set(texts)]
        self._marks = {mark for found in readings if len(found) == 1 for mark in found}

    def __call__(self, text: str) -> float:
        """Raises ValueError with the cause."""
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
    """Its value under each decimal mark that fits."""
    bare = _IGNORED.sub("", plain_numeral(text))
    return {
        mark: float(bare.replace(other, "").replace(mark, "."))
        for mark, other in (".,", ",.")
        if re.match(r"[.,]?[0-9]", bare) and _FORMS[mark].fullmatch(bare)
    }
