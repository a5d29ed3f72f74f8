"""Writes to output that may fail, such as a closed pipe or a log on a full disk."""

import io
import os
from contextlib import suppress
from pathlib import Path
from typing import TextIO


class SafeStream:
    """Wraps a stream so that a write error ends the output, but not the run."""

    def __init__(self, stream: TextIO | None) -> None:
        """`stream` is None if it was closed before Python started."""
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
    """Redirects a broken stream to /dev/null, so that Python does not fail on it again at exit."""
    with suppress(OSError), Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())
