"""Opens a text file in whichever encoding an editor or a spreadsheet saved it."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import filterfalse, islice
from pathlib import Path
from typing import TextIO

import chardet

from ...schemas.errors import InputError
from ...schemas.limits import MEGABYTE

_SAVE_AGAIN = 'Save it as UTF-8 (in Excel: "CSV UTF-8")'
_MOST_BLOCKS = 20


def check_file(path: Path, most_bytes: int | None = None) -> bytes:
    """Returns the first bytes of a file that is there, readable and not too large."""
    try:
        if not path.is_file():
            kind = "is a folder, not a file" if path.is_dir() else "is not a regular file"
            raise InputError.at(path, "", kind if path.exists() else "no such file")
        if most_bytes and path.stat().st_size > most_bytes:
            raise InputError.at(path, "", f"is over the limit of {most_bytes // MEGABYTE} MB")
        with path.open("rb") as file:
            return file.read(4096)
    except OSError as error:
        raise InputError.at(path, "", f"cannot be read: {error.strerror}") from None


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Opens the file for reading, with its line ends as they are."""
    check_file(path)
    detected = chardet.detect(
        sample := _sample_of(path),
        max_bytes=len(sample) + 1,
        encoding_era=chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC,
        prefer_superset=True,
    )
    # chardet names no encoding for text with many control characters, which replies can have.
    encoding = detected["encoding"] or "utf-8"
    try:
        with path.open(encoding=encoding, newline="") as file:
            yield file
    except UnicodeDecodeError:
        raise InputError.at(path, "", f"is not wholly in {encoding}. {_SAVE_AGAIN}") from None


def _sample_of(path: Path) -> bytes:
    """Returns the first block of lines, and later ones that are not ASCII. A file can be huge."""
    with path.open("rb") as file:
        blocks = iter(lambda: b"".join(file.readlines(MEGABYTE)), b"")
        first, telling = next(blocks, b""), filterfalse(bytes.isascii, blocks)
        return first + b"".join(islice(telling, _MOST_BLOCKS))
