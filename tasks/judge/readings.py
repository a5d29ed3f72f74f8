"""Loads the answers that graders see and the models' verdicts on them, each only once.

Several stages and gates ask where grading stands. They share these readings for as long as the
run's replies are unchanged. They wait in temporary files, as a large run's would fill the memory.
"""

import glob
from collections.abc import Callable, Iterator
from pathlib import Path
from sys import intern
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ...providers.responses.completion import completion_of
from ...schemas.journal import Attempt, key_of
from ...schemas.marking import markings_of
from ...schemas.samples import SampleKey
from ...warehouse.run_folder import RunFolder
from ...warehouse.spool import GroupedSpool, Spool
from ...warehouse.tables.parquet import read_rows, table_path
from ...warehouse.tables.record_tables import REPLIES, TURN_REPLIES
from ..classify.turns import as_conversations
from .verdicts import GraderVerdict, VerdictRequest, read_verdict


class GraderExchange(NamedTuple):
    """The parts of a model grader's attempt that grading needs."""

    attempt: int
    finished_at: float
    grader_id: str
    verdict: GraderVerdict | None
    grade_revision: dict[str, str]


class Readings:
    def __init__(self, run: RunFolder) -> None:
        self.study, self._method = run.study, run.record.method_version
        self._basis = _basis_of(run)
        self.markings = markings_of(run.study)
        self._texts = Spool()
        numbers = {_interned(key): self._texts.add(text) for key, text in _answers(run)}
        position = run.study.design.position
        planned = (key for key in numbers if position(key) is not None)
        # The number of each gradable response's text, in the order of the study.
        self.numbers = {
            key: numbers[key] for key in sorted(planned, key=lambda k: position(k) or 0)
        }
        self._count = len(numbers)
        self._verdicts = GroupedSpool(self._count)
        self._files: dict[str, tuple[object, GroupedSpool]] = {}

    @classmethod
    def of(cls, run: RunFolder) -> "Readings":
        known = _KNOWN.get(run)
        if not (known and known.study is run.study and known._basis == _basis_of(run)):
            known = _KNOWN[run] = cls(run)
        return known

    def answer(self, key: SampleKey) -> str:
        return str(self._texts[self.numbers[key]])

    def verdict_in(self, attempt: Attempt) -> GraderVerdict | None:
        key = key_of(attempt)
        if key not in self.numbers or attempt["outcome"] != "reply":
            return None
        completion, revision = completion_of(attempt, self._method), attempt.get("basis")
        read = hash((completion.text, completion.truncated, completion.blocked, *(revision or ())))
        for known, kept in self._verdicts[self.numbers[key]]:
            if known == read:
                return GraderVerdict(*kept) if kept else None
        item, marking = self.study.design.items[key.item_id], self.markings[key.item_id]
        criteria = [c.id for c in marking.criteria if not revision or c.id in revision]
        asked = VerdictRequest(self._method, item, marking, self.answer(key), criteria)
        verdict = read_verdict(completion, asked)
        self._verdicts.add(self.numbers[key], [read, verdict and list(verdict)])
        return verdict

    def exchanges(self, run: RunFolder) -> Callable[[SampleKey], Iterator[GraderExchange]]:
        """Gives a response's exchanges as they stand now, in the journal's order."""
        files = [self._file(run, *one) for one in sorted(run.position("grading*").items())]

        def of_response(key: SampleKey) -> Iterator[GraderExchange]:
            for file in files:
                for attempt, at, who, verdict, revision in file[self.numbers[key]]:
                    yield GraderExchange(
                        attempt, at, who, verdict and GraderVerdict(*verdict), revision
                    )

        return of_response

    def _file(self, run: RunFolder, name: str, end: int) -> GroupedSpool:
        """Reads a journal file, unless it is unchanged since the last time."""
        state = (end, _state_of(run.journal_dir / name))
        if name not in self._files or self._files[name][0] != state:
            self._files[name] = state, self._read(run, name)
        return self._files[name][1]

    def _read(self, run: RunFolder, name: str) -> GroupedSpool:
        models = {judge.id for judge in self.study.judges if not judge.human}
        exchanges = GroupedSpool(self._count)
        for record in run.journal(glob.escape(name.removesuffix(".jsonl"))):
            if record["kind"] != "attempt" or record.get("grader_id") not in models:
                continue
            if (number := self.numbers.get(key_of(record))) is not None:
                verdict, revision = self.verdict_in(record), record.get("basis") or {}
                call = record["attempt"], record["finished_at"], record["grader_id"]
                exchanges.add(number, [*call, verdict and list(verdict), revision])
        return exchanges


_KNOWN: WeakKeyDictionary[RunFolder, Readings] = WeakKeyDictionary()


def _answers(run: RunFolder) -> Iterator[tuple[SampleKey, str]]:
    if not run.study.graded_framings:
        return iter(())
    rows = read_rows(run, REPLIES, [*SampleKey._fields, "text", "gradable"])
    return as_conversations(
        run, ((SampleKey.of(r), r["text"] or "") for r in rows if r["gradable"])
    )


def _interned(key: SampleKey) -> SampleKey:
    return SampleKey._make([*map(intern, key[:3]), key.session])


def _basis_of(run: RunFolder) -> object:
    tables = (table_path(run, table) for table in (REPLIES, TURN_REPLIES))
    return run.record.method_version, *map(_state_of, tables)


def _state_of(path: Path) -> tuple[int, int, int] | None:
    stat = path.stat() if path.exists() else None
    return stat and (stat.st_ino, stat.st_size, stat.st_mtime_ns)
