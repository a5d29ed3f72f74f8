"""Keeps a large bundle's files small, with gzip and numbered parts.

A bundle is packed if its record is. Parts are cut by their unpacked size and compared unpacked,
since builds of zlib differ.
"""

import base64
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from itertools import count, takewhile
from pathlib import Path
from typing import BinaryIO

from ...schemas import limits

UNREADABLE = (gzip.BadGzipFile, EOFError, zlib.error)

_NUMBER = re.compile(r"-[0-9]{4,}(?=\.(?:(?:csv|jsonl)\.gz|parquet)$)")
_PACKED_SCRIPT = re.compile(rb'(received\("[\w -]+",\n)"([A-Za-z0-9+/=]*)"\);\n')
# Higher levels take twice as long, and save a twentieth.
_LEVEL = 4


def part_bytes() -> int:
    """Returns a part's largest unpacked size, leaving room for text that gzip makes longer."""
    return limits.BUNDLE_FILE_BYTES * 4 // 5


def part_name(stem: str, number: int, extension: str) -> str:
    return f"{stem}-{number:04}.{extension}"


def whole_name(path: str) -> str:
    """Returns the plain file that a part belongs to. Any other path stays as it is."""
    whole, is_part = _NUMBER.subn("", path)
    return whole.removesuffix(".gz") if is_part else path


def parts_of(path: Path) -> list[Path]:
    """Returns the parts that stand for a JSON Lines file."""
    return list(takewhile(Path.is_file, _part_paths(path)))


def packed_file(path: Path) -> gzip.GzipFile:
    """Opens a file for writing, without the time, so that equal content gives equal bytes."""
    return gzip.GzipFile(path, "wb", _LEVEL, mtime=0)


def pack_lines(path: Path) -> None:
    """Writes the parts of a JSON Lines file. Each ends with a line, unless one line fills it."""
    with path.open("rb") as file:
        for number, part in enumerate(_part_paths(path)):
            content = file.read(part_bytes())
            if number and not content:
                return
            end = content.rfind(b"\n") + 1 or len(content)
            file.seek(end - len(content), io.SEEK_CUR)
            with packed_file(part) as packed:
                packed.write(memoryview(content)[:end])


def unpack_lines(path: Path, into: BinaryIO) -> None:
    """Joins the parts that stand for `path`. Raises ValueError, naming one that is broken."""
    for part in parts_of(path):
        try:
            with part.open("rb") as file:
                into.write(_unpacked(file))
        except (*UNREADABLE, ValueError) as error:
            raise ValueError(f"{part.name} cannot be unpacked: {error}") from None


def packed_json(data: bytes) -> bytes:
    """Returns a JSON string of the data, which `loading.js` unpacks."""
    with gzip.GzipFile("", "wb", _LEVEL, buffer := io.BytesIO(), mtime=0) as packed:
        packed.write(data)
    return b'"%s"' % base64.b64encode(buffer.getvalue())


def unpacked_script(script: bytes) -> bytes:
    """Returns what a script of packed data stands for. Any other script stays as it is."""
    if not (match := _PACKED_SCRIPT.fullmatch(script)):
        return script
    try:
        data = _unpacked(io.BytesIO(base64.b64decode(match[2], validate=True)), most=40)
    except (*UNREADABLE, ValueError):
        return script
    return b"%sunpacked(%s));\n" % (match[1], data)


def _part_paths(path: Path) -> Iterator[Path]:
    return (path.with_name(part_name(path.stem, number, "jsonl.gz")) for number in count(1))


def _unpacked(file: BinaryIO, most: int = 1) -> bytes:
    """Unpacks at most `most` times a file's size, since an untrusted one may have any size."""
    room = most * limits.BUNDLE_FILE_BYTES
    with gzip.GzipFile(fileobj=file) as packed:
        pieces = []
        while room >= 0 and (piece := packed.read(limits.MEGABYTE)):
            pieces.append(piece)
            room -= len(piece)
    if room < 0:
        raise ValueError("it is larger than any that panelist writes")
    return b"".join(pieces)
