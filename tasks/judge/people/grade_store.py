"""Keeps a run's gradebook current while people save to it from several processes."""

import os
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

from ....inputs.tables.cells import tidy
from ....prompts.masking import without_private_names
from ....schemas.errors import InputError, StorageError
from ....schemas.journal import GivenGrade, HumanGrade
from ....schemas.parts.panel import Grader
from ....schemas.phrases import quoted, suggestion
from ....schemas.samples import SampleKey
from ....schemas.study import Study
from ....schemas.text import dump_json
from ....warehouse.files import write_durably
from ....warehouse.next_command import command
from ....warehouse.records.journal import JournalWriter, read_journal
from ....warehouse.run_folder import RunFolder
from ....warehouse.state import note_late_records
from ....warehouse.tables.parquet import table_path
from ....warehouse.tables.record_tables import REPLIES
from ..gradebook import LiveGradebook
from .blinding import Blinding, people_lock

LONGEST_REASON = 20_000


def why_not_a_person(study: Study, grader_id: str) -> str | None:
    people = [judge.id for judge in study.judges if judge.human]
    if grader_id in people:
        return None
    if any(judge.id == grader_id for judge in study.judges):
        return f"{grader_id} is a model, whose grades come only from its own calls"
    return f"{quoted(grader_id)} is not a person who grades here. {suggestion(grader_id, people)}"


def person(run: RunFolder, grader_id: str) -> Grader:
    if cause := why_not_a_person(run.study, grader_id):
        raise InputError.at("", "--grader", cause)
    return next(judge for judge in run.study.judges if judge.id == grader_id)


class GradeStore:
    """Stores people's grades in numbered files, so that their order depends on no clock."""

    def __init__(self, run: RunFolder) -> None:
        if not run.study.graded_framings:
            raise InputError.at("", f"run {run.id}", "has no open answers to grade")
        if not table_path(run, REPLIES).exists():
            cause = f"has no answers to grade yet. Type: {command(run, 'resume')}"
            raise InputError.at("", f"run {run.id}", cause)
        self.run, self.blinding = run, Blinding(run)
        self._read_all()

    def refresh(self) -> None:
        if self._others_state != self._state_of_others():
            self._read_all()
        else:
            self._read_new_saves()

    def queue(self, grader_id: str) -> list[str]:
        """Returns the ids of what this person grades, done or not, in their own shuffled order."""
        if grader_id not in self._orders:
            self._orders[grader_id] = sorted(
                self.keys, key=lambda name: self.blinding.sort_key(grader_id, self.keys[name])
            )
        sheets = ((name, self.book.sheets[self.keys[name]]) for name in self._orders[grader_id])
        return [name for name, sheet in sheets if sheet.is_for(grader_id)]

    @contextmanager
    def saving(self) -> Iterator[None]:
        """Locks out other saves, and brings the gradebook up to date."""
        try:
            with people_lock(self.run):
                self.refresh()
                yield
        except OSError as error:
            cause = f"cannot be written to ({error.strerror}), so nothing was saved"
            raise StorageError(f"{self.run.journal_dir} {cause}") from None
        with suppress(OSError):  # the grades are saved, and a query warns of them anyway
            note_late_records(self.run)

    def change(
        self,
        key: SampleKey,
        grader_id: str,
        grades: Mapping[str, GivenGrade],
        claims: Mapping[str, bool],
        claim_reasons: Mapping[str, str] | None = None,
        may_clear: bool = False,
    ) -> HumanGrade | None:
        """Returns a record of what differs from the current grades, or None if nothing does."""
        sheet = self.book.sheets[key]
        standing, marked = sheet.grades(grader_id), sheet.claims.get(grader_id, {})
        cleaned = {criterion: self._cleaned(grade) for criterion, grade in grades.items()}
        explained = sheet.claim_reasons.get(grader_id, {})
        reasons = {
            claim: reason
            for claim, typed in (claim_reasons or {}).items()
            if (reason := without_private_names(self.run.study, tidy(typed)))
            and (claims[claim], reason) != (marked.get(claim), explained.get(claim))
        }
        # Saving a mark again without its reason removes that.
        resaved = reasons.keys() | {
            c
            for c, typed in (claim_reasons or {}).items()
            if c in explained and not tidy(typed) and may_clear
        }
        save: HumanGrade = {
            "kind": "grade",
            "model_id": key.model_id,
            "item_id": key.item_id,
            "framing_id": key.framing_id,
            "session": key.session,
            "grader_id": grader_id,
            "saved_at": time.time(),
            "grades": {c: grade for c, grade in cleaned.items() if grade != standing.get(c)},
            "claims": {
                c: made for c, made in claims.items() if made != marked.get(c) or c in resaved
            },
        }
        if reasons:
            save["claim_reasons"] = reasons
        if grader_id == sheet.adjudicator:
            save["basis"] = {criterion: sheet.disputes[criterion] for criterion in save["grades"]}
        return save if save["grades"] or save["claims"] else None

    def append(self, save: HumanGrade) -> None:
        files = self._files()
        with JournalWriter(files[-1] if files else self._new_file()) as journal:
            journal.append(save)
        if not files:
            self._sync_folder()
        self._read_new_saves()

    def append_all(self, saves: Sequence[HumanGrade]) -> None:
        """Stores records in a file of their own, which a crash leaves complete or absent."""
        if saves:
            write_durably(self._new_file(), b"".join(dump_json(save) + b"\n" for save in saves))
            self._sync_folder()
        self._read_all()

    def _cleaned(self, grade: GivenGrade) -> GivenGrade:
        reason = without_private_names(self.run.study, tidy(grade["reason"])) or None
        cleaned: GivenGrade = {"level": grade["level"], "reason": reason}
        if sources := grade.get("sources"):
            cleaned["sources"] = sorted(set(sources))
        return cleaned

    def _read_all(self) -> None:
        self._others_state = self._state_of_others()
        self.book = LiveGradebook(self.run)
        self.keys = {self.blinding.response_id(key): key for key in self.book.sheets}
        self._orders: dict[str, list[str]] = {}
        self._saves_read = 0
        self._read_new_saves()

    def _read_new_saves(self) -> None:
        saves = read_journal(self.run.journal_dir, "people*")
        for record in islice(saves, self._saves_read, None):
            self._saves_read += 1
            if record["kind"] == "grade":
                self.book.note_save(record)

    def _state_of_others(self) -> list[tuple[int, int]]:
        paths = [table_path(self.run, REPLIES), *sorted(self.run.journal_dir.glob("grading*"))]
        return [(stat.st_size, stat.st_mtime_ns) for stat in map(Path.stat, paths)]

    def _files(self) -> list[Path]:
        return sorted(self.run.journal_dir.glob("people_[0-9]*.jsonl"))

    def _new_file(self) -> Path:
        last = max((int(path.stem.removeprefix("people_")) for path in self._files()), default=0)
        return self.run.journal_dir / f"people_{last + 1:06}.jsonl"

    def _sync_folder(self) -> None:
        if os.name == "posix":
            descriptor = os.open(self.run.journal_dir, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
