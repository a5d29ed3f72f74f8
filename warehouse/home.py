"""Manages the home, the folder that holds protocols, runs and the warehouse."""

import difflib
import json
import math
import os
from pathlib import Path

from filelock import FileLock

from ..schemas.errors import InputError
from ..schemas.parts.base import check_folder_name
from ..schemas.versions import HOME_FORMAT
from .files import write_durably
from .next_command import home_command, home_location
from .run_folder import RunFolder
from .upgrades import STEPS


class Home:
    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        """Checks the format of a home that exists. Writes nothing."""
        self.path = home_location(path)
        self.runs_dir = self.path / "runs"
        self.cache_dir = self.path / "cache"
        self.warehouse_path = self.path / "warehouse.duckdb"
        self._marker = self.path / "home.json"
        if self.path.exists() and not self.path.is_dir():
            raise InputError.at(self.path, "", "is a file, but the home must be a folder")
        if "\\" in self.path.as_posix():
            cause = "has a backslash in a folder's name, which DuckDB cannot read. Choose another"
            raise InputError.at(self.path, "", cause)
        if self.exists:
            self._format()

    def __repr__(self) -> str:
        return f"home {self.path}"

    @classmethod
    def of(cls, run: RunFolder) -> "Home":
        return cls(run.path.parent.parent)

    @property
    def exists(self) -> bool:
        return self._marker.is_file()

    def create(self) -> None:
        if self.exists:
            return
        try:
            write_durably(self._marker, json.dumps({"format": HOME_FORMAT}))
        except OSError as error:
            raise InputError.at(self.path, "", f"cannot be a home: {error.strerror}") from None

    def upgrade(self) -> None:
        """Applies and records each missing upgrade step. It writes nothing if none is missing."""
        if self.exists and self._format() < HOME_FORMAT:
            with self.lock("upgrade"):
                for number in range(self._format() + 1, HOME_FORMAT + 1):
                    STEPS[number](self.path)
                    write_durably(self._marker, json.dumps({"format": number}))

    def lock(self, name: str) -> FileLock:
        return FileLock(self.path / f".{name}.lock")

    def protocol_path(self, study_id: str, version: str) -> Path:
        return self.path / "protocols" / study_id / f"{version}.json"

    def run_folder(self, run_id: str) -> RunFolder:
        """Returns the place of a run, which need not exist yet."""
        try:
            return RunFolder(self.runs_dir / check_folder_name(run_id))
        except ValueError as error:
            raise InputError.at("", "run id", str(error)) from None

    def run(self, run_id: str) -> RunFolder:
        folder = self.run_folder(run_id)
        if not folder.exists:
            known = [path.parent.name for path in self.runs_dir.glob("*/run.json")]
            close = difflib.get_close_matches(run_id, known, n=1)
            listing = home_command(self.path, "status")
            hint = f"Did you mean {close[0]}?" if close else f"To list them, type: {listing}"
            raise InputError.at(self.path, "", f"has no run {run_id!r}. {hint}")
        return folder

    def runs(self) -> list[RunFolder]:
        """Returns the runs, oldest first. Those whose record is damaged come last."""
        folders = [RunFolder(path.parent) for path in self.runs_dir.glob("*/run.json")]
        return sorted(folders, key=_age)

    def _format(self) -> int:
        try:
            found = int(json.loads(self._marker.read_bytes())["format"])
        except (ValueError, KeyError, TypeError):
            cause = f'is damaged: it should hold {{"format": {HOME_FORMAT}}}'
            raise InputError.at(self._marker, "", cause) from None
        if found > HOME_FORMAT:
            cause = f"is {found}, but this release reads up to {HOME_FORMAT}. Upgrade panelist"
            raise InputError.at(self._marker, "format", cause)
        return found


def _age(run: RunFolder) -> tuple[float, str]:
    try:
        return run.record.started_at.timestamp(), run.id
    except InputError:
        return math.inf, run.id
