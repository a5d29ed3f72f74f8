"""The sources of a bundle: the study, the run's record and its journal, less what is private."""

import shutil
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from ...providers.streams import is_stream
from ...schemas.samples import SampleKey
from ...schemas.study import Study
from ...schemas.text import dump_json
from ...warehouse.declaration import declare
from ...warehouse.parquet import read_rows
from ...warehouse.record_tables import GRADES, REPLIES
from ...warehouse.run_folder import RunFolder
from ..judge.tables import may_hold_verdict
from ..report.compare.history import history_of
from ..report.compare.models import History
from .packing import pack_lines, parts_of, unpack_lines
from .redactor import Redacted, Redactor

RECORD = "record"
STUDY, RUN, HISTORY, LOG = "study.json", "run.json", "history.json", "redactions.jsonl"
JOURNALS = ("panel", "reader", "grading", "people", "corrections")
# The files that grow with a run, from `record/`.
LINE_FILES = (LOG, *(f"journal/{name}.jsonl" for name in JOURNALS))

REDACTIONS = declare(
    "redactions",
    """One kind of text that publication removed from one part of a transcript.

    sample key
    grader_id varchar: Whose call or grade it is; null for the panel's reply.
    attempt bigint: The exchange; null for an imported reply or a person's grade.
    part varchar: `request`, `response`, `text`, `answer` or `reason`.
    kind varchar: As in the mark; `blind` for a whole pass withheld until the other exists.
    places bigint: How many.
    """,
)


def public_study(study: Study) -> Study:
    stated = study.model_dump(mode="json", exclude_unset=True, exclude={"providers", "redact"})
    judges = [*stated.get("graders", ()), *filter(None, map(stated.get, ("adjudicator", "reader")))]
    for who in (*stated["models"], *judges):
        who.pop("provider", None)
    for judge, public in zip(study.judges_and_reader, judges, strict=True):
        if not judge.public_name:
            public.pop("identity", None)
    return Study.model_validate(stated)


def write_study(study: Study, bundle: Path) -> None:
    (bundle / RECORD).mkdir()
    (bundle / RECORD / STUDY).write_bytes(public_study(study).to_json().encode())


def write_record(run: RunFolder, bundle: Path) -> None:
    write_study(run.study, bundle)
    folder, redactor = bundle / RECORD, Redactor(run.study)
    record = run.record.model_copy(deep=True)
    for check in record.checks:
        check.detail = redactor.text(check.detail, keep_protocol=True).text
    for amendment in record.amendments:
        amendment.before = amendment.before and redactor.text(amendment.before).text
        amendment.after = amendment.after and redactor.text(amendment.after).text
    (folder / RUN).write_bytes(record.public_json().encode())
    (folder / HISTORY).write_bytes(history_of(run).model_dump_json().encode())
    (folder / "journal").mkdir()
    transcripts = _Transcripts(run, redactor)
    for name in JOURNALS:
        if any(run.journal_dir.glob(f"{name}*.jsonl")):
            _write_lines(folder / "journal" / f"{name}.jsonl", transcripts.records(name))
    _write_lines(folder / LOG, iter(transcripts.log))


def is_packed(bundle: Path) -> bool:
    return bool(parts_of(bundle / RECORD / LOG))


def pack_record(bundle: Path, plain: Path) -> None:
    """Replaces the record's long files by their parts, and moves them to the folder `plain`."""
    (plain / "journal").mkdir(exist_ok=True)
    for name in LINE_FILES:
        if (path := bundle / RECORD / name).exists():
            pack_lines(path)
            shutil.move(path, plain / name)


def unpack_record(bundle: Path, plain: Path) -> None:
    """Writes the record's long files to the folder `plain`, from their parts."""
    (plain / "journal").mkdir()
    for name in LINE_FILES:
        if parts_of(path := bundle / RECORD / name):
            with (plain / name).open("wb") as file:
                unpack_lines(path, file)


def record_files(bundle: Path) -> set[str]:
    """The paths that a run's record may have. Any other would be read by nothing."""
    paths = [bundle / RECORD / name for name in LINE_FILES]
    if is_packed(bundle):
        paths = [part for path in paths for part in parts_of(path)]
    paths += [bundle / RECORD / name for name in (STUDY, RUN, HISTORY)]
    return {path.relative_to(bundle).as_posix() for path in paths}


def read_history(bundle: Path) -> History:
    return History.model_validate_json((bundle / RECORD / HISTORY).read_bytes())


def _write_lines(path: Path, records: Iterator[Any]) -> None:
    with path.open("wb") as file:
        file.writelines(dump_json(record) + b"\n" for record in records)


class _Transcripts:
    def __init__(self, run: RunFolder, redactor: Redactor) -> None:
        self._run, self._redactor = run, redactor
        self._of_errors = Redactor(run.study, of_errors=True)
        self.log: list[dict[str, Any]] = []

    def records(self, journal: str) -> Iterator[Any]:
        record: Any
        for record in self._run.journal(f"{journal}*"):
            if record["kind"] == "attempt":
                self._redact_attempt(record)
            elif record["kind"] == "imported":
                self._change(record, record, "text", self._redactor.text(record["text"]))
            elif record["kind"] == "correction":
                for part in filter(record.get, ("answer", "reason")):
                    self._change(record, record, part, self._redactor.text(record[part]))
            elif record["kind"] == "grade" and SampleKey.of(record) not in self._no_longer_blind:
                self._note(record, "reason", ("blind",))
                continue
            elif record["kind"] == "grade":
                for grade in record["grades"].values():
                    self._change(
                        record, grade, "reason", self._redactor.text(grade["reason"] or "")
                    )
            if record["kind"] != "reservation":
                record.pop("reservation", None)
                yield record

    def _redact_attempt(self, attempt: dict[str, Any]) -> None:
        # A first request to the panel holds the protocol and nothing else. Others quote replies.
        if attempt["role"] != "panel" or attempt.get("turn", 1) > 1:
            request = self._redactor.body(attempt["request"], keep_protocol=True)
            self._change(attempt, attempt, "request", request)
        is_verdict = attempt["role"] in ("grader", "adjudicator") and may_hold_verdict(attempt)
        if is_verdict and SampleKey.of(attempt) not in self._no_longer_blind:
            self._note(attempt, "response", ("blind",))
            attempt.update(response=None)
            attempt.pop("normalised", None)
            attempt.pop("response_base64", None)
        redactor = self._redactor if attempt["outcome"] == "reply" else self._of_errors
        # A stream cuts its text into pieces, in which nothing would be found.
        if is_stream((attempt["response"] or "").encode(errors="replace")):
            joined = attempt.get("normalised")
            if not joined or redactor.body(joined).kinds:
                attempt["response"] = joined
                attempt.pop("response_base64", None)
        for part in ("response", "normalised"):
            if attempt.get(part):
                self._change(attempt, attempt, part, redactor.body(attempt[part]))

    def _change(self, record: Any, holder: dict[str, Any], part: str, new: Redacted) -> None:
        if not new.kinds:
            return
        holder[part] = new.text
        # Bytes that are not UTF-8 are kept twice, and only their text can be redacted.
        record.pop("response_base64", None)
        if part != "normalised":
            self._note(record, part, new.kinds)
        is_reply = record["kind"] == "imported" or record.get("role") == "panel"
        if is_reply and (length := self._lengths.get(SampleKey.of(record))) is not None:
            record["original_length"] = length

    def _note(self, record: Any, part: str, kinds: tuple[str, ...]) -> None:
        where = {name: record.get(name) for name in (*SampleKey._fields, "grader_id", "attempt")}
        for kind, places in Counter(kinds).items():
            self.log.append({**where, "part": part, "kind": kind, "places": places})

    @cached_property
    def _no_longer_blind(self) -> set[SampleKey]:
        return set(map(SampleKey.of, read_rows(self._run, GRADES, list(SampleKey._fields))))

    @cached_property
    def _lengths(self) -> dict[SampleKey, int | None]:
        rows = read_rows(self._run, REPLIES, [*SampleKey._fields, "answer_length"])
        return {SampleKey.of(row): row["answer_length"] for row in rows}
