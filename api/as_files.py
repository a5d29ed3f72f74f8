"""Writes the dicts and data frames of a Python caller as temporary files.

They are then read, checked and frozen by the same code as a user's own files.
"""

import json
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import date, time
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, TypeAlias

import yaml

from ..inputs.study.yaml_file import DICT_SUFFIX
from ..inputs.tables.cells import as_typed
from ..inputs.tables.table_file import FRAME_SUFFIX
from ..schemas import limits
from ..schemas.errors import InputError
from ..schemas.rules.mappings import KeyPath, dotted

if TYPE_CHECKING:
    from pandas import DataFrame

PathLike: TypeAlias = str | os.PathLike[str]
GivenStudy: TypeAlias = PathLike | Mapping[str, Any]
GivenRows: TypeAlias = "PathLike | DataFrame"


class TemporaryFiles:
    def __init__(self, cleanup: ExitStack) -> None:
        self._cleanup = cleanup
        # Made only for a dict or a frame, since a process that is killed would leave it behind.
        self.folder = ""

    def _new(self, name: str) -> Path:
        if not self.folder:
            self.folder = self._cleanup.enter_context(TemporaryDirectory(prefix="panelist-"))
        return Path(self.folder, name)

    def study(self, given: GivenStudy) -> Path:
        if isinstance(given, str | os.PathLike):
            return Path(given)
        if not isinstance(given, Mapping):
            cause = f"takes a path or a dict, not {type(given).__name__}"
            raise InputError.at("", "study", cause)
        path = self._new(f"study{DICT_SUFFIX}")
        text = yaml.dump(self._plain(given, ()), Dumper=_Dumper, sort_keys=False)
        path.write_text(text, encoding="utf-8")
        return path

    def rows(self, given: GivenRows, name: str) -> Path:
        if isinstance(given, str | os.PathLike):
            return Path(given)
        if not _is_frame(given):
            cause = f"takes a path or a pandas data frame, not {type(given).__name__}"
            raise InputError.at("", name, cause)
        # A named index is one of the user's columns.
        named = [level for level in given.index.names if level not in (None, *given.columns)]
        frame = given.reset_index(named)
        columns = [str(column) for column in frame.columns]
        if twice := [column for column in columns if columns.count(column) > 1]:
            raise InputError.at("", name, f"has two columns named {twice[0]}")
        path = self._new(f"{name.replace(os.sep, '-')}{FRAME_SUFFIX}")
        with path.open("w", encoding="utf-8") as file:
            for cells in frame.astype(object).where(frame.notna(), None).to_numpy():
                row = as_typed(dict(zip(columns, cells, strict=True)))
                # An empty row becomes an empty line, which is skipped and still counted.
                is_empty = all(cell in (None, "") for cell in row.values())
                file.write("\n" if is_empty else json.dumps(row) + "\n")
        return path

    def _plain(self, value: Any, keys: KeyPath) -> Any:
        """Converts a part of a study to what YAML can hold."""
        if len(keys) > limits.NESTING:
            cause = f"is over the limit of {limits.NESTING} levels of nesting"
            raise InputError.at("study", str(keys[0]), cause)
        match keys:
            case ("factors", _) if _is_frame(value):
                return self._plain({"file": value}, keys)
            case _ if _names_a_file(keys) and _is_frame(value):
                return self.rows(value, ".".join(str(key) for key in keys if key != "file")).name
            case _ if _names_a_file(keys) and isinstance(value, str | os.PathLike):
                return str(Path(value).absolute())
        if hasattr(value, "tolist"):  # a column of a frame, or NumPy's arrays and numbers
            value = value.tolist()
        if isinstance(value, Mapping):
            return {str(key): self._plain(one, (*keys, str(key))) for key, one in value.items()}
        if isinstance(value, list | tuple | range):
            return [self._plain(one, (*keys, at)) for at, one in enumerate(value)]
        if isinstance(value, str | Decimal | date | time):
            return str(value)
        if isinstance(value, float) and value != value:  # an empty cell of a frame
            return None
        if value is None or isinstance(value, int | float):
            return value
        raise InputError.at("study", dotted(keys), f"cannot be a {type(value).__name__}")


@contextmanager
def temporary_files() -> Iterator[TemporaryFiles]:
    """Removes the files afterwards, and leaves their folder out of the places that errors name."""
    with ExitStack() as cleanup:
        files = TemporaryFiles(cleanup)
        try:
            yield files
        except InputError as error:
            folder = files.folder
            if not (folder and any(one.file.startswith(folder) for one in error.problems)):
                raise
            raise InputError(
                replace(one, file=one.file.removeprefix(folder + os.sep)) for one in error.problems
            ) from None


def _is_frame(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame)


def _names_a_file(keys: KeyPath) -> bool:
    match keys:
        case ("items",) | ("items", "file" | "options") | ("items", "options", "file"):
            return True
        case ("factors" | "populations", _, "file") | ("checks", _, "suite"):
            return True
    return keys == ("report", "catalogue")


class _Dumper(yaml.SafeDumper):
    """Quotes all text, so that none is read back as a number or as null."""


_Dumper.add_representer(
    str, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, style='"')
)
