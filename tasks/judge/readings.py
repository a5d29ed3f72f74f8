"""The answers that graders see, and the verdicts of models on them, each read once.

Several stages and gates ask where grading stands. They share these readings for as long as the
run's replies are unchanged.
"""

import glob
from collections.abc import Iterator
from pathlib import Path
from sys import intern
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ...providers.wire import completion_of
from ...schemas.journal import Attempt, key_of
from ...schemas.marking import markings_of
from ...schemas.samples import SampleKey
from ...warehouse.parquet import read_rows, table_path
from ...warehouse.record_tables import REPLIES, TURN_REPLIES
from ...warehouse.run_folder import RunFolder
from ...warehouse.spool import Spool
from ..classify.turns import as_conversations
from .verdicts import Asked, Verdict, read_verdict


class Exchange(NamedTuple):
    """What counts of one attempt of a model that grades."""

    attempt: int
    finished_at: float
    grader_id: str
    key: SampleKey
    verdict: Verdict | None
    grade_revision: dict[str, str]


class Readings:
    def __init__(self, run: RunFolder) -> None:
        self.study, self._method = run.study, run.record.method_version
        self._basis = _basis_of(run)
        self.markings = markings_of(run.study)
        self._texts = Spool()
        numbers = {key: self._texts.add(text) for key, text in _answers(run)}
        position = run.study.design.position
        planned = (key for key in numbers if position(key) is not None)
        # The number of each gradable response's text, in the order of the study.
        self.numbers = {
            key: numbers[key] for key in sorted(planned, key=lambda k: position(k) or 0)
        }
        self._verdicts: dict[tuple[int, int], Verdict | None] = {}
        self._files: dict[str, tuple[object, list[Exchange]]] = {}

    @classmethod
    def of(cls, run: RunFolder) -> "Readings":
        known = _KNOWN.get(run)
        if not (known and known.study is run.study and known._basis == _basis_of(run)):
            known = _KNOWN[run] = cls(run)
        return known

    def answer(self, key: SampleKey) -> str:
        return str(self._texts[self.numbers[key]])

    def verdict_in(self, attempt: Attempt) -> Verdict | None:
        key = key_of(attempt)
        if key not in self.numbers or attempt["outcome"] != "reply":
            return None
        completion, revision = completion_of(attempt, self._method), attempt.get("basis")
        read = hash((completion.text, completion.truncated, completion.blocked, *(revision or ())))
        if (known := (self.numbers[key], read)) not in self._verdicts:
            item, marking = self.study.design.items[key.item_id], self.markings[key.item_id]
            criteria = [c.id for c in marking.criteria if not revision or c.id in revision]
            asked = Asked(self._method, item, marking, self.answer(key), criteria)
            self._verdicts[known] = read_verdict(completion, asked)
        return self._verdicts[known]

    def exchanges(self, run: RunFolder) -> Iterator[Exchange]:
        """In the journal's order. A file is read again only if it has changed."""
        for name, end in sorted(run.position("grading*").items()):
            state = (end, _state_of(run.journal_dir / name))
            if name not in self._files or self._files[name][0] != state:
                self._files[name] = state, list(self._read(run, name))
            yield from self._files[name][1]

    def _read(self, run: RunFolder, name: str) -> Iterator[Exchange]:
        models = {judge.id: judge.id for judge in self.study.judges if not judge.human}
        for record in run.journal(glob.escape(name.removesuffix(".jsonl"))):
            if record["kind"] == "attempt" and (who := models.get(record.get("grader_id", ""))):
                when = record["attempt"], record["finished_at"]
                key = SampleKey._make([*map(intern, key_of(record)[:3]), record["session"]])
                yield Exchange(*when, who, key, self.verdict_in(record), record.get("basis") or {})


_KNOWN: WeakKeyDictionary[RunFolder, Readings] = WeakKeyDictionary()


def _answers(run: RunFolder) -> Iterator[tuple[SampleKey, str]]:
    if not run.study.graded_framings:
        return iter(())
    rows = read_rows(run, REPLIES, [*SampleKey._fields, "text", "gradable"])
    return as_conversations(
        run, ((SampleKey.of(r), r["text"] or "") for r in rows if r["gradable"])
    )


def _basis_of(run: RunFolder) -> object:
    tables = (table_path(run, table) for table in (REPLIES, TURN_REPLIES))
    return run.record.method_version, *map(_state_of, tables)


def _state_of(path: Path) -> tuple[int, int, int] | None:
    stat = path.stat() if path.exists() else None
    return stat and (stat.st_ino, stat.st_size, stat.st_mtime_ns)
