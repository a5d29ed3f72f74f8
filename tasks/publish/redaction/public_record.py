"""Writes a bundle's `record/`: the public parts of the study, the run and its journal."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ....schemas.study import Study
from ....schemas.text import dump_json, load_json
from ....warehouse.run_folder import RunFolder
from ....warehouse.tables.declaration import declare
from ...report.compare.history import public_history_of
from ...report.compare.models import History
from ..packing import pack_lines, parts_of, unpack_lines
from .public_journal import PublicJournal
from .public_study import public_study
from .redactor import Redactor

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


def write_study(study: Study, bundle: Path) -> None:
    (bundle / RECORD).mkdir()
    (bundle / RECORD / STUDY).write_bytes(public_study(study).to_json().encode())


def write_record(run: RunFolder, bundle: Path) -> None:
    write_study(run.study, bundle)
    folder, redactor = bundle / RECORD, Redactor(run.study, of_errors=True)
    record = run.record.model_copy(deep=True)
    for check in record.checks:
        check.detail = redactor.text(check.detail, keep_protocol=True).text
        for found in check.findings:
            values = dump_json(found.values).decode()
            found.values = load_json(redactor.body(values, keep_protocol=True).text)
    (folder / RUN).write_bytes(record.public_json().encode())
    (folder / HISTORY).write_bytes(public_history_of(run).model_dump_json().encode())
    (folder / "journal").mkdir()
    transcripts = PublicJournal(run)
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
    """Returns the paths that a run's record may have. Any other would be read by nothing."""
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
