"""The files of one run."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic import ValidationError

from ..schemas.errors import InputError
from ..schemas.journal import Record
from ..schemas.run import RunRecord
from ..schemas.study import WITHOUT_RULES, Study
from .files import write_durably
from .journal import read_journal

# Long enough to outlast `status`, which takes the lock for an instant to see whether it is held.
_LOCK_WAIT_SECONDS = 0.5


class RunFolder:
    """`run.json`, `study.json` and `journal/` are the run. All else is derived from them."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.id = path.name
        self.journal_dir = path / "journal"
        self.staging_dir = path / "staging"
        self.tables_dir = path / "tables"
        self.report_path = path / "report.html"

    def __repr__(self) -> str:
        return f"run {self.id}"

    @property
    def exists(self) -> bool:
        return (self.path / "run.json").is_file()

    @cached_property
    def record(self) -> RunRecord:
        with self._reading("run.json") as text:
            return RunRecord.model_validate_json(text)

    @cached_property
    def study(self) -> Study:
        with self._reading("study.json") as text:
            return Study.model_validate_json(text, context=WITHOUT_RULES)

    def create(self, record: RunRecord, study: Study) -> None:
        self.save_study(study)
        self._save_record(record)

    def save_study(self, study: Study) -> None:
        write_durably(self.path / "study.json", study.to_json(), private=True)
        self.study = study

    def update(self, **fields: Any) -> None:
        self._save_record(self.record.model_copy(update=fields))

    def journal(self, pattern: str = "*") -> Iterator[Record]:
        """Files are named `panel*`, `grading*` (models' calls) and `people*`."""
        return read_journal(self.journal_dir, pattern)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Held by whatever calls models for this run or writes its tables."""
        self.path.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.path / "lock", thread_local=False)
        try:
            lock.acquire(timeout=_LOCK_WAIT_SECONDS)
        except Timeout:
            cause = f"another process is working on it. See: panelist status {self.id}"
            raise InputError.at("", f"run {self.id}", cause) from None
        # What was read before the lock may have been changed by its last holder.
        self.__dict__.pop("record", None)
        self.__dict__.pop("study", None)
        try:
            yield
        finally:
            lock.release()

    @property
    def is_locked(self) -> bool:
        try:
            with FileLock(self.path / "lock", timeout=0):
                return False
        except Timeout:
            return True
        except OSError:  # a home that may only be read
            return False

    def _save_record(self, record: RunRecord) -> None:
        write_durably(self.path / "run.json", record.model_dump_json(indent=1))
        self.record = record

    @contextmanager
    def _reading(self, name: str) -> Iterator[bytes]:
        try:
            yield (self.path / name).read_bytes()
        except (FileNotFoundError, ValidationError) as error:
            cause = error.errors()[0]["msg"] if isinstance(error, ValidationError) else "missing"
            raise InputError.at(self.path / name, "", f"is damaged ({cause})") from None
