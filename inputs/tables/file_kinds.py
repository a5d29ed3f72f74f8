"""Identifies a file that is not a table, so that a message can say what to do with it."""

import re
import zipfile
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

_UNPACK = "Unpack it first"
_AS_TABLE = "Save its table as CSV or .xlsx"
_BY_OPENING = {
    rb"\xd0\xcf\x11\xe0": "an old or a locked Excel file. Save it as .xlsx or CSV",
    rb"%PDF-": f"a PDF. {_AS_TABLE}",
    rb"\x1f\x8b|\x28\xb5\x2f\xfd|\xfd7zXZ|BZh\d1AY|7z\xbc\xaf": f"compressed. {_UNPACK}",
    rb"SQLite format 3\x00": "a SQLite database. Export its table as CSV",
    rb"(?s:.{8})DUCK": "a DuckDB database. Export its table as Parquet or CSV",
    rb"ARROW1|FEA1": "an Arrow or Feather file. Save it as Parquet",
    rb"\x80[\x04\x05]\x95": "a Python pickle, which is not safe to open. Save it as Parquet or CSV",
    rb"\$FL[23]@": "an SPSS file. Save it as CSV",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"(?i:\s*<(!doctype html|html))": f"a web page. {_AS_TABLE}",
    rb"\{\\rtf": f"a text in RTF. {_AS_TABLE}",
}
_BY_ENTRY = {
    "word/document.xml": f"a Word document. {_AS_TABLE}",
    "content.xml": "an OpenDocument file. Save it as .xlsx or CSV",
    "Index/Document.iwa": "a Numbers or Pages document. Export it as .xlsx or CSV",
    "_journal/start.json": "a log of Inspect AI, which only `panelist import` reads",
}
_BY_COLUMNS = {
    ("custom_id", "response"): "the output of an OpenAI batch job",
    ("custom_id", "result"): "the output of an Anthropic batch job",
    ("mapping", "create_time"): "an export of ChatGPT conversations",
    ("chat_messages", "uuid"): "an export of Claude conversations",
    ("doc_id", "resps"): "a sample log of lm-evaluation-harness",
    ("promptidx", "testidx"): "promptfoo's JSON Lines, and not its JSON output",
}


def other_kind(path: Path, start: bytes) -> str | None:
    """Returns what the file is and what to do, if its first bytes show that it is no table."""
    if start.startswith(b"PK\x03\x04"):
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
            names = archive.namelist()
            if not any(name.startswith("xl/") for name in names):
                known = (kind for name, kind in _BY_ENTRY.items() if name in names)
                return next(known, f"a zip archive. {_UNPACK}")
    return next((kind for opening, kind in _BY_OPENING.items() if re.match(opening, start)), None)


def known_export(columns: Collection[str]) -> str | None:
    """Identifies another tool's export by its columns."""
    return next((kind for own, kind in _BY_COLUMNS.items() if set(own) <= set(columns)), None)
