"""Writing to a reader who may have left: a closed pipe, a lost terminal, a log on a full disk."""

import io
import os
from contextlib import suppress
from pathlib import Path
from typing import TextIO


class Expendable:
    """A stream whose failure ends its output, and not the run that it tells of."""

    def __init__(self, stream: TextIO | None) -> None:
        """Python has None for a stream that was closed before it started."""
        self._stream = stream or io.StringIO()
        self.encoding = getattr(stream, "encoding", "utf-8")

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
            self._stream.flush()
        except OSError:
            discard(self._stream)
        return len(text)

    def flush(self) -> None:
        return

    def isatty(self) -> bool:
        return self._stream.isatty()


def discard(stream: TextIO) -> None:
    """Drops what it holds and all that follows, or Python would fail on it again at exit."""
    with suppress(OSError), Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())
