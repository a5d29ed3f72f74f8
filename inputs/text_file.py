"""Opens a text file in whichever encoding an editor or a spreadsheet saved it."""

import codecs
import re
from pathlib import Path
from typing import TextIO

from ..schemas.errors import InputError
from ..schemas.limits import MEGABYTE

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
# Western text has no long runs of accents, no Mac Roman quote or accent inside a word, and no
# UTF-8 sequence. Any of these means that Windows-1252 would be a misreading.
_NOT_WESTERN = re.compile(
    rb"[\xc0-\xff]{4}|[a-z][\x88\x8e\xd2-\xd5]|[\xc2\xc3][\x80-\xbf]|\xe2[\x80-\xbf]{2}"
)
_SAVE_AGAIN = 'Save it as UTF-8 (in Excel: "CSV UTF-8")'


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


def open_text(path: Path) -> TextIO:
    """Line ends are left as they are. The whole file is known to decode."""
    stated = _stated_encoding(check_file(path))
    encoding = stated or "utf-8"
    if (line := _first_bad_line(path, encoding)) is not None:
        encoding = "cp1252"
        if stated or _first_bad_line(path, encoding) is not None or not _is_western(path):
            cause = f"is not wholly in UTF-8, UTF-16 or Windows-1252. {_SAVE_AGAIN}"
            raise InputError.at(path, f"line {line}", cause)
    return path.open(encoding=encoding, newline="")


def _stated_encoding(start: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) / 8:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _first_bad_line(path: Path, encoding: str) -> int | None:
    decoder, line = codecs.getincrementaldecoder(encoding)(), 1
    with path.open("rb") as file:
        try:
            while block := file.read(MEGABYTE):
                line += decoder.decode(block).count("\n")
            decoder.decode(b"", final=True)
        except UnicodeDecodeError as error:
            return line + error.object[: error.start].count(b"\n")
    return None


def _is_western(path: Path) -> bool:
    with path.open("rb") as file:
        return not any(map(_NOT_WESTERN.search, iter(lambda: file.read(MEGABYTE), b"")))
