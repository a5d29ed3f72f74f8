"""Appends to and reads the journal, the only part of a run that cannot be derived again."""

import hashlib
import math
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, BinaryIO, Self

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError

from ...schemas.errors import CheckError
from ...schemas.journal import Record
from ...schemas.run import Position
from ...schemas.text import dump_json, load_json

_BLOCK = 1 << 16
_RECORD = TypeAdapter[Record](
    Annotated[Record, Field(discriminator="kind")],
    config=ConfigDict(strict=True, extra="forbid", defer_build=True),
)


class JournalWriter:
    """Appends to one file. The caller must be its only writer, by a lock of its own."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        _set_aside_torn_end(path)
        self._file = path.open("ab", buffering=0)
        self._size = self._file.tell()

    def append(self, *records: Record) -> None:
        """Stores all of the records or, raising OSError, none. They then survive a kill."""
        lines = b"".join([dump_json(record) + b"\n" for record in records])
        written = 0
        try:
            while written < len(lines):
                written += self._file.write(lines[written:])
        except OSError:
            self._file.truncate(self._size)
            raise
        self._size += written

    def sync(self) -> None:
        """Makes what was appended survive a power cut too."""
        os.fsync(self._file.fileno())

    def close(self) -> None:
        try:
            self.sync()
        finally:
            self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def read_journal(
    folder: Path, pattern: str = "*", up_to: Position | None = None
) -> Iterator[Record]:
    """Yields every complete record, file by file. An unterminated last line is skipped."""
    for path in sorted(folder.glob(f"{pattern}.jsonl")):
        left = math.inf if up_to is None else up_to.get(path.name, 0)
        with path.open("rb") as file:
            for number, line in enumerate(file, 1):
                if (left := left - len(line)) < 0 or not line.endswith(b"\n"):
                    break
                yield _record(line, path, number)


def position_of(folder: Path, pattern: str = "*") -> Position:
    """Returns where the last whole record ends, in each file that has one."""
    position = {}
    for path in sorted(folder.glob(f"{pattern}.jsonl")):
        with path.open("rb") as file:
            if end := _end_of_whole_lines(file):
                position[path.name] = end
    return position


def checksum_of(folder: Path, position: Position) -> str:
    """Returns the SHA-256 of the journal up to a position."""
    digest = hashlib.sha256()
    for name, left in sorted(position.items()):
        with (folder / name).open("rb") as file:
            while block := file.read(min(left, _BLOCK)):
                digest.update(block)
                left -= len(block)
    return digest.hexdigest()


def _record(line: bytes, path: Path, number: int) -> Record:
    try:
        record: Record = load_json(line)
        _RECORD.validate_python(record)
    except ValueError as error:
        fault = "it is not a JSON object"
        if isinstance(error, ValidationError) and isinstance(record, dict):
            # A misspelt key is two errors: one key is missing, and another is unknown.
            fault = "; ".join(
                f"{'.'.join(map(str, one['loc'][1:])) or 'kind'}: {one['msg']}"
                for one in error.errors()
            )
        cause = (
            f"is not a journal record ({fault:.300}). "
            "Restore the file from a copy, or delete this line to have its call made again"
        )
        raise CheckError.at(path, f"line {number}", cause) from None
    return record


def _end_of_whole_lines(file: BinaryIO) -> int:
    end = file.seek(0, os.SEEK_END)
    while end > 0:
        start = file.seek(max(0, end - _BLOCK))
        newline = file.read(end - start).rfind(b"\n")
        end = start + newline + 1
        if newline >= 0:
            break
    return end


def _set_aside_torn_end(path: Path) -> None:
    if not path.exists():
        return
    with path.open("rb+") as file:
        whole = file.seek(_end_of_whole_lines(file))
        if rest := file.read():
            with path.with_suffix(".torn").open("ab") as torn:
                torn.write(rest + b"\n")
            file.truncate(whole)
