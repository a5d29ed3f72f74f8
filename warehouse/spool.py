"""Keeps values in a temporary file, when together they would fill the memory."""

import tempfile
import threading
import weakref
from array import array
from typing import Any

from ..schemas import limits
from ..schemas.text import dump_json, load_json


class Spool:
    """A list of JSON values that can only be added to. A short one stays in memory."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(limits.BATCH_BYTES)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._ends = array("Q", [0])
        self._lock = threading.Lock()

    def add(self, value: Any) -> int:
        """Adds a value, and returns its number."""
        with self._lock:
            self._file.seek(self._ends[-1])
            written = self._file.write(dump_json(value))
            self._ends.append(self._ends[-1] + written)
            return len(self._ends) - 2

    def __getitem__(self, number: int) -> Any:
        start, end = self._ends[number : number + 2]
        with self._lock:
            self._file.seek(start)
            return load_json(self._file.read(end - start))


class GroupedSpool:
    """Lists of JSON values, numbered from 0, that can only be added to."""

    def __init__(self, groups: int) -> None:
        self._values = Spool()
        # The number of each group's last value, and of the value before each. -1 is none.
        self._last, self._before = array("q", [-1]) * groups, array("q")
        self._lock = threading.Lock()

    def add(self, group: int, value: Any) -> None:
        with self._lock:
            number = self._values.add(value)
            self._before.append(self._last[group])
            self._last[group] = number

    def __getitem__(self, group: int) -> list[Any]:
        values, number = [], self._last[group]
        while number >= 0:
            values.append(self._values[number])
            number = self._before[number]
        return values[::-1]
