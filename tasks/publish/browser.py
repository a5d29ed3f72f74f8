"""Writes the files from which the site's reply browser loads replies and exchanges.

They are small scripts: a page opened from a folder may load a script, but may not fetch.
"""

import hashlib
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from ...schemas import limits
from ...schemas.parts.instrument import Item
from ...schemas.samples import KEY_COLUMNS, STATUSES
from ...schemas.text import dump_json
from ...warehouse.queries.memory import memory_setting, with_enough_memory
from ...warehouse.tables.declaration import query_in
from ..report.figures import Figures
from ..report.replies import Block, Replies, Reply
from .packing import packed_json

_FOLDER = "browse"
# The most samples in a file. A search reads the replies; exchanges are read one sample at a time.
_REPLIES_PER_FILE, _EXCHANGES_PER_FILE = 500, 200
# A file ends once it holds this share of the limit on a file.
_FULL_SHARE = 0.1
_REDACTED = f"select {KEY_COLUMNS} from redactions where kind not in ('blind', 'provider')"


def write_browser_data(
    figures: Figures, connection: DuckDBPyConnection, bundle: Path, packed: bool
) -> str:
    """Writes the files, and returns the digest of their index, which has those of the others."""
    study, replies, files = figures.study, Replies(figures), _Files(bundle / _FOLDER, packed)
    redacted = set(connection.execute(_REDACTED).fetchall())
    block, flags = Block(replies), list[str]()
    for reply in replies.of_items(list(study.design.items)):
        block.add(reply)
        flags.append(_flag(reply, replies.key_of(reply) in redacted))
        is_last = len(flags) == study.planned_samples
        if is_last or len(block.rows) == _REPLIES_PER_FILE or _is_full(block.size):
            files.add("replies", len(flags) - len(block.rows), block.data())
            block = Block(replies)
    for exchanges in _exchanges_by_file(connection):
        files.add("exchanges", exchanges[0]["place"], exchanges)
    index = replies.index() | {
        "itemNames": [{"id": item.id, "name": item.text[:70]} for item in study.items],
        "levelsOf": [one.levels for one in study.design.conditions.values()],
        "statuses": STATUSES,
        "flags": "".join(flags),
        "files": files.listed,
    }
    return files.write("index", index)


def _flag(reply: Reply, is_redacted: bool) -> str:
    """Returns one character for a sample, by which the page filters without loading any text."""
    is_disputed = any(grade["disputed"] for grade in reply["grades"] or ())
    marks = 4 * (reply["state"] == "pending") + 2 * is_disputed + is_redacted
    return chr(65 + 8 * STATUSES.index(reply["status"]) + marks)


def _is_full(size: int) -> bool:
    return size >= _FULL_SHARE * limits.BUNDLE_FILE_BYTES


def _exchanges_by_file(connection: DuckDBPyConnection) -> Iterator[list[dict[str, Any]]]:
    # Sorting into a table can spill to disk.
    sort = f"create table sorted_exchanges as {query_text('exchanges')}"
    with_enough_memory(lambda: connection.execute(f"{memory_setting()}; {sort}"))
    held: list[dict[str, Any]] = []
    size = 0
    for place, found in groupby(_rows(connection, "from sorted_exchanges"), itemgetter("place")):
        if held and (place - held[0]["place"] >= _EXCHANGES_PER_FILE or _is_full(size)):
            yield held
            held, size = [], 0
        held += (of_sample := list(found))
        size += len(dump_json(of_sample))
    if held:
        yield held


def _rows(connection: DuckDBPyConnection, query: str) -> Iterator[dict[str, Any]]:
    names = [column[0] for column in connection.execute(query).description]
    while rows := connection.fetchmany(256):
        yield from (dict(zip(names, row, strict=True)) for row in rows)


class _Files:
    def __init__(self, folder: Path, packed: bool) -> None:
        folder.mkdir()
        self._folder, self._packed = folder, packed
        self.listed: dict[str, list[dict[str, Any]]] = {"replies": [], "exchanges": []}

    def add(self, series: str, start: int, value: Any) -> None:
        """Writes the next file of a series. `start` is the place of its first sample."""
        digest = self.write(f"{series}-{len(self.listed[series])}", value)
        self.listed[series].append({"start": start, "digest": digest})

    def write(self, name: str, value: Any) -> str:
        """Writes a file that states its own digest, and returns that."""
        # A host that takes the file for HTML finds no tag in it.
        data = dump_json(value).replace(b"<", b"\\u003c")
        digest = hashlib.sha256(data).hexdigest()[:16]
        call = f'received("{name} {digest}",\n'.encode()
        body = packed_json(data) if self._packed else data
        (self._folder / f"{name}.js").write_bytes(call + body + b");\n")
        return digest


def cited(item: Item, source_ids: list[str]) -> list[str]:
    """Returns the citations of those of the item's sources."""
    names = {source.id: source.cite or source.url for source in item.sources}
    return [names.get(source_id) or source_id for source_id in source_ids]


def query_text(name: str) -> str:
    return query_in(Path(__file__).parent / "sql" / f"{name}.sql")


def all_queries() -> str:
    return "".join(map(query_in, (Path(__file__).parent / "sql").glob("*.sql")))
