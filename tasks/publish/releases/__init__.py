"""Records what each release puts in a bundle.

A past release has a file here, which `tests/formats/make_archive.py` writes and nobody edits.
"""

from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

import yaml

from ....schemas.parts.base import Part
from ....schemas.study import Study
from ....schemas.versions import BUNDLE_FORMAT, METHODS, RELEASE
from ....warehouse.tables.declaration import Table
from ..exports import DATA, EXCEL, EXPORTS
from ..site import PROTOCOL

FOLDER = Path(__file__).parent


class Release(Part):
    bundle_format: int
    methods: tuple[int, ...]
    # The top-level keys that its studies could have.
    study_keys: tuple[str, ...]
    # Patterns for its files other than the record, the tables and `protocol.json`.
    pages: tuple[str, ...]
    columns: dict[str, tuple[str, ...]]

    @property
    def tables(self) -> list[Table]:
        """Today's declarations, cut down to the columns that it had."""
        tables = []
        for name, names in self.columns.items():
            declared = {column.name: column for column in EXPORTS[name].columns}
            tables.append(replace(EXPORTS[name], columns=tuple(map(declared.__getitem__, names))))
        return tables

    def derives(self, path: str) -> bool:
        """Returns whether the release derived such a file. It has all Excel copies or none."""
        if path.startswith(f"{EXCEL}/"):
            return any(page == "*" or page.startswith(f"{EXCEL}/") for page in self.pages)
        return path.startswith(f"{DATA}/") or path == PROTOCOL or self.has_page(path)

    def has_page(self, path: str) -> bool:
        return any(fnmatchcase(path, pattern) for pattern in self.pages)


def this_release() -> Release:
    return Release(
        bundle_format=BUNDLE_FORMAT,
        methods=METHODS,
        study_keys=tuple(field.alias or name for name, field in Study.model_fields.items()),
        pages=("*",),
        columns={name: tuple(table.column_names) for name, table in EXPORTS.items()},
    )


def known_releases() -> dict[str, Release]:
    past = {path.stem: _stored(path) for path in FOLDER.glob("*.yaml")}
    return past | {RELEASE: this_release()}


@cache
def _stored(path: Path) -> Release:
    return Release.model_validate(yaml.safe_load(path.read_bytes()))
