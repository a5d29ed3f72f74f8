"""Writes the data of the transcript browser.

It is cut into small scripts: a page opened from a folder may load a script, but may not fetch.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import orjson
from duckdb import DuckDBPyConnection

from ...schemas import limits
from ...schemas.parts.instrument import Item
from ...schemas.parts.variants import Variants, text_at
from ...schemas.samples import STATUSES
from ...schemas.study import Study
from ...warehouse.queries.memory import memory_setting, with_enough_memory
from ...warehouse.tables.declaration import query_in
from ..report.text.nouns import word
from .packing import packed_json

_FOLDER = "browse"
# The most samples in a file. A search reads the replies; exchanges are read one sample at a time.
_PER_FILE = {"replies": 500, "exchanges": 200}
_PARTS_OF_A_REPLY = ("grades", "claims", "superseded", "turns")
# As shares of the limit on a file: what files hold on average, and what the fullest does.
_USUAL_SHARE, _LARGEST_SHARE = 0.1, 0.5
_SEATS = "select grader_id, seat from graders order by seat"
_SIZES = """
    select place, list_sum([*columns(* exclude place)]) as size
    from (
        select place, 16 + coalesce(strlen(columns(* exclude place)::varchar), 0) from sorted_{}
    )"""


def write_browser_data(
    study: Study, connection: DuckDBPyConnection, bundle: Path, packed: bool
) -> None:
    folder = bundle / _FOLDER
    folder.mkdir()
    connection.execute(query_text("places"))
    # Sorted one at a time into tables, which can spill to disk as lists of rows could not.
    for name in (*_PER_FILE, *_PARTS_OF_A_REPLY):
        with_enough_memory(partial(_sort, connection, name))
    per_file = _PER_FILE | (
        {s: _per_file(study, connection, s) for s in _PER_FILE} if packed else {}
    )
    for number, places in enumerate(_files(study, per_file["replies"])):
        _write_script(folder, f"replies-{number}", _replies(study, connection, places), packed)
    exchange_files = []
    for number, places in enumerate(_files(study, per_file["exchanges"])):
        if exchanges := _rows(connection, "exchanges", places):
            _write_script(folder, f"exchanges-{number}", exchanges, packed)
            exchange_files.append(number)
    [(flags,)] = connection.execute(query_text("flags"), {"statuses": list(STATUSES)}).fetchall()
    index = {
        "models": [[model.id, model.name] for model in study.models],
        "items": [
            [item.id, item.text, [[c.id, c.text] for c in item.claims], item.answer or ()]
            for item in study.items
        ],
        "framings": [[one.id, one.name, one.levels] for one in study.design.conditions.values()],
        "sessions": study.sessions,
        "seats": dict(connection.execute(_SEATS).fetchall()),
        "statuses": list(STATUSES),
        "words": {value: word(value) for value in (*STATUSES, "missing")},
        "flags": flags,
        "perFile": per_file,
        "exchangeFiles": exchange_files,
    }
    _write_script(folder, "index", index, packed)


def _sort(connection: DuckDBPyConnection, name: str) -> None:
    connection.execute(f"{memory_setting()}; create table sorted_{name} as {query_text(name)}")


def _per_file(study: Study, connection: DuckDBPyConnection, series: str) -> int:
    """Returns how many samples fit in one file of a series while keeping it small."""
    names = [series, *(_PARTS_OF_A_REPLY if series == "replies" else ())]
    sizes = " union all ".join(_SIZES.format(name) for name in names)
    count, most = _PER_FILE[series], limits.BUNDLE_FILE_BYTES
    while count > 1:
        files = f"select sum(size) as size from ({sizes}) group by place // {count}"
        [(usual, largest)] = connection.execute(
            f"select avg(size), max(size) from ({files})"
        ).fetchall()
        if not usual or (usual <= _USUAL_SHARE * most and largest <= _LARGEST_SHARE * most):
            break
        count //= 2
    return count


def _files(study: Study, size: int) -> Iterator[range]:
    return (range(start, start + size) for start in range(0, study.planned_samples, size))


def _replies(study: Study, connection: DuckDBPyConnection, places: range) -> list[dict[str, Any]]:
    replies = _rows(connection, "replies", places)
    for part in _PARTS_OF_A_REPLY:
        for row in _rows(connection, part, places):
            replies[row.pop("place") - places.start].setdefault(part, []).append(row)
    for reply in replies:
        _replace_ids_by_text(study, reply)
    return replies


def _replace_ids_by_text(study: Study, reply: dict[str, Any]) -> None:
    """Replaces the ids of the option, of cited sources and, if it varies, of the item by text."""
    design = study.design
    item, condition = design.items[reply.pop("item_id")], design.conditions[reply.pop("framing_id")]
    if isinstance(item.text, Variants):
        reply["asked"] = text_at(item.text, condition)
    for grade in reply.get("grades", ()):
        if "sources" in grade:
            grade["sources"] = cited(item, grade["sources"])
    if (chosen := reply.pop("option_id", None)) is not None and design.has_options(item):
        reply["option"] = next(
            o.text for o in design.shown(item.id, condition.id) if o.id == chosen
        )


def cited(item: Item, source_ids: list[str]) -> list[str]:
    """Returns the citations of those of the item's sources."""
    names = {source.id: source.cite or source.url for source in item.sources}
    return [names.get(source_id) or source_id for source_id in source_ids]


def _rows(connection: DuckDBPyConnection, name: str, places: range) -> list[dict[str, Any]]:
    cursor = connection.execute(
        f"from sorted_{name} where place between {places[0]} and {places[-1]}"
    )
    names = [column[0] for column in cursor.description]
    return [
        {name: value for name, value in zip(names, row, strict=True) if value is not None}
        for row in cursor.fetchall()
    ]


def _write_script(folder: Path, name: str, value: Any, packed: bool) -> None:
    # A host that takes the file for HTML finds no tag in it.
    data = orjson.dumps(value).replace(b"<", b"\\u003c")
    data = packed_json(data) if packed else data
    (folder / f"{name}.js").write_bytes(b'received("%s",\n%s);\n' % (name.encode(), data))


def query_text(name: str) -> str:
    return query_in(Path(__file__).parent / "sql" / f"{name}.sql")


def all_queries() -> str:
    return "".join(map(query_in, (Path(__file__).parent / "sql").glob("*.sql")))
