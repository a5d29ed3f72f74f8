"""Reads and writes the files of one run."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic import ValidationError

from ..schemas import versions
from ..schemas.errors import InputError
from ..schemas.journal import Attempt, ImportedReply, Record
from ..schemas.run import Position, RunRecord
from ..schemas.study import WITHOUT_RULES, Study
from .files import write_durably
from .next_command import command
from .records.journal import position_of, read_journal
from .upgrades import read_record

# Long enough to outlast `status`, which takes the lock for an instant to see whether it is held.
_LOCK_WAIT_SECONDS = 0.5
_STATE_FIELDS = {"state", "checks", "finished_at", "stop_reasons", "stamps"}


class RunFolder:
    """One run: `run.json`, `study.json` and `journal/`. All else is derived from them."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.id = path.name
        self.journal_dir = path / "journal"
        self.staging_dir = path / "staging"
        self.tables_dir = path / "tables"
        self.report_path = path / "report.html"
        self.findings_path = path / "findings.json"
        self._snapshot: Position | None = None
        # What run.json has in the fields that are being previewed.
        self._stored_values: dict[str, Any] = {}

    def __repr__(self) -> str:
        return f"run {self.id}"

    @property
    def exists(self) -> bool:
        return (self.path / "run.json").is_file()

    @cached_property
    def record(self) -> RunRecord:
        with self._reading("run.json") as text:
            return read_record(text, self.journal_dir)

    @cached_property
    def study(self) -> Study:
        with self._reading("study.json") as text:
            return Study.model_validate_json(text, context=WITHOUT_RULES)

    def damage(self) -> str | None:
        """Returns what keeps `run.json` or `study.json` from being read, if anything does."""
        try:
            _ = self.record, self.study
        except InputError as error:
            return str(error)
        return None

    def create(self, record: RunRecord, study: Study) -> None:
        self.save_study(study)
        self.record = record
        self.write_record()

    def save_study(self, study: Study) -> None:
        write_durably(self.path / "study.json", study.to_json(), private=True)
        self.study = study

    def update(self, **fields: Any) -> None:
        """Changes fields of the record that are not part of the run's state."""
        if owned := _STATE_FIELDS & fields.keys():
            raise ValueError(f"only warehouse/state.py changes {', '.join(sorted(owned))}")
        self.write_record(**fields)

    def write_record(self, **fields: Any) -> None:
        """Stores fields of any kind. It is for `state.py`; other modules call `update`."""
        record = self.record.model_copy(update=fields)
        hidden = {name: value for name, value in self._stored_values.items() if name not in fields}
        stored = record.model_copy(update=hidden)
        write_durably(self.path / "run.json", stored.model_dump_json(indent=1))
        self.record, self._stored_values = record, hidden

    @contextmanager
    def previewing(self, **fields: Any) -> Iterator[None]:
        """Gives `record` these values inside the block. They last only if they are stored."""
        self._stored_values |= {name: getattr(self.record, name) for name in fields}
        self.record = self.record.model_copy(update=fields)
        try:
            yield
        finally:
            unstored = fields.keys() & self._stored_values.keys()
            restored = {name: self._stored_values.pop(name) for name in unstored}
            self.record = self.record.model_copy(update=restored)

    def journal(self, pattern: str = "*") -> Iterator[Record]:
        """Yields the records, up to the snapshot if there is one.

        Files are named `panel*`, `reader*`, `grading*` (models' calls), `people*`,
        `corrections*` and `batches`.
        """
        return read_journal(self.journal_dir, pattern, self._snapshot)

    def panel_exchanges(self) -> Iterator[Attempt | ImportedReply]:
        """Yields the panel's attempts and imported replies."""
        for record in self.journal("panel*"):
            if record["kind"] == "attempt" or record["kind"] == "imported":
                yield record

    def position(self, pattern: str = "*") -> Position:
        """Returns how far `journal` reads."""
        if self._snapshot is None:
            return self.live_position(pattern)
        return {n: end for n, end in self._snapshot.items() if fnmatch(n, f"{pattern}.jsonl")}

    def live_position(self, pattern: str = "*") -> Position:
        return position_of(self.journal_dir, pattern)

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Limits `journal`, inside the block, to the records that exist at its start."""
        outer, self._snapshot = self._snapshot, self.position()
        try:
            yield
        finally:
            self._snapshot = outer

    @contextmanager
    def appending(self) -> Iterator[None]:
        """Lifts a snapshot for a block that appends to the journal, and then takes a new one."""
        self._snapshot = None
        yield
        self._snapshot = self.live_position()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Takes the run's lock, which is needed to call models or to write tables."""
        self.path.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.path / "lock", thread_local=False)
        try:
            lock.acquire(timeout=_LOCK_WAIT_SECONDS)
        except Timeout:
            cause = f"another process is working on it. See: {command(self, 'status')}"
            raise InputError.at("", f"run {self.id}", cause) from None
        # What was read before the lock may have been changed by its last holder.
        self.__dict__.pop("record", None)
        self.__dict__.pop("study", None)
        try:
            yield
        finally:
            lock.release()

    @property
    def is_read_only(self) -> bool:
        return not os.access(self.path, os.W_OK)

    @contextmanager
    def locked_for_reading(self) -> Iterator[None]:
        """Locks the run for work that only reads it, unless the home is read-only.

        Then the home's owner may still change the run, which is an error when the block ends.
        """
        if not self.is_read_only:
            with self.locked():
                yield
            return
        before = (self.path / "run.json").read_bytes()
        yield
        if (self.path / "run.json").read_bytes() != before:
            cause = "was changed while it was being read. Discard what was written, and try again"
            raise InputError.at("", f"run {self.id}", cause)

    @property
    def is_locked(self) -> bool:
        try:
            with FileLock(self.path / "lock", timeout=0):
                return False
        except Timeout:
            return True
        except OSError:  # a home that may only be read
            return False

    @contextmanager
    def _reading(self, name: str) -> Iterator[bytes]:
        try:
            yield (self.path / name).read_bytes()
        except OSError as error:
            raise InputError.at(
                self.path / name, "", f"cannot be read ({error.strerror})"
            ) from None
        except ValidationError as error:
            first = error.errors()[0]
            cause = f"is damaged ({first['msg']}). Restore it from a copy"
            raise InputError.at(self.path / name, ".".join(map(str, first["loc"])), cause) from None


def refuse_unknown_method(run: RunFolder) -> None:
    found, newest = run.record.method_version, versions.METHOD_VERSION
    if not 1 <= found <= newest:
        advice = "Upgrade panelist" if found > newest else "Restore its run.json from a copy"
        cause = f"was read by method {found}, and this release knows 1 to {newest}. {advice}"
        raise InputError.at("", repr(run), cause)
