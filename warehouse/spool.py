"""Texts kept in a temporary file, for those that would together fill the memory."""

import tempfile
import threading
import weakref
from array import array

from ..schemas import limits


class Spool:
    """A list of texts that can only be added to. A short one stays in memory."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(limits.BATCH_BYTES)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._ends = array("Q", [0])
        self._lock = threading.Lock()

    def add(self, text: str) -> int:
        """Returns the text's number."""
        with self._lock:
            self._file.seek(self._ends[-1])
            written = self._file.write(text.encode(errors="surrogatepass"))
            self._ends.append(self._ends[-1] + written)
            return len(self._ends) - 2

    def __getitem__(self, number: int) -> str:
        start, end = self._ends[number : number + 2]
        with self._lock:
            self._file.seek(start)
            return self._file.read(end - start).decode(errors="surrogatepass")
