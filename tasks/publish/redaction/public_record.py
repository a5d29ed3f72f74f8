"""Writes a bundle's `record/`: the public parts of the study, the run and its journal."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ....providers.requests.secret_settings import secret_paths
from ....schemas.errors import InputError, Problem
from ....schemas.protocol import protocol_of
from ....schemas.study import WITHOUT_RULES, Study
from ....schemas.text import dump_json, load_json, strings_in
from ....warehouse.run_folder import RunFolder
from ....warehouse.tables.declaration import declare
from ...report.compare.history import public_history_of
from ...report.compare.models import History
from ..packing import pack_lines, parts_of, unpack_lines
from .public_journal import PublicJournal
from .redactor import Redactor, private_names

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


# Keys that are published although the protocol lacks them, or has them in another place.
_OF_THE_STUDY = {
    *("title", "note", "authors", "contact", "url"),
    *("report", "checks", "settings", "system_prompt"),
}
_OF_A_PART = {"label", "note", "review_status", "price", "settings", "system_prompt"}
_SPELLS_A_NAME = (
    "spells out the name of a grader who may not be named. Reword it or, if the name may show "
    "there, remove that grader's `identity`. For a stored run, then publish with --study FILE"
)
_HOLDS_A_TOKEN = (
    "looks like a token, and is part of the protocol, which a bundle holds whole. Revoke the "
    "token, list it under `redact.exempt`, and publish with --study FILE"
)


def public_study(study: Study) -> Study:
    stated = study.model_dump(mode="json", exclude_unset=True)
    changed = study.model_dump(mode="json", exclude_defaults=True)
    protocol = protocol_of(study)
    _drop_unlisted(stated, changed, protocol, _OF_THE_STUDY)
    for key in ("models", "graders", "adjudicator", "reader"):
        if key in protocol:
            lists = [_entries(one[key]) for one in (stated, changed, protocol)]
            for part, its_changes, frozen in zip(*lists, strict=True):
                _drop_unlisted(part, its_changes, frozen, _OF_A_PART)
    _drop_unsent(stated)
    judges = [*stated.get("graders", ()), *filter(None, map(stated.get, ("adjudicator", "reader")))]
    for judge, public in zip(study.judges_and_reader, judges, strict=True):
        if judge.identity and judge.public_name:
            public["identity"] = judge.identity.model_dump()
    return Study.model_validate(stated, context=WITHOUT_RULES)


def refuse_private_text(study: Study) -> None:
    """Refuses a study whose own text, which is never redacted, has a private name or a token."""
    problems = [
        Problem("", key, _SPELLS_A_NAME)
        for name in private_names(study)
        for key, value in public_study(study).model_dump(mode="json", exclude_unset=True).items()
        if any(map(name.search, strings_in(value)))
    ]
    sent = {model.id: study.settings_of(model) for model in study.models}
    for who, settings in (*sent.items(), *((j.id, j.settings) for j in study.judges_and_reader)):
        if not set(strings_in(settings.extra)).intersection(study.redact.exempt):
            paths = secret_paths(settings.extra or {})
            problems += (Problem("", f"{who}: settings.extra.{p}", _HOLDS_A_TOKEN) for p in paths)
    if problems:
        raise InputError(problems)


def _entries(value: Any) -> list[dict[str, Any]]:
    return value if isinstance(value, list) else [value]


def _drop_unlisted(
    stated: dict[str, Any], changed: dict[str, Any], frozen: dict[str, Any], listed: set[str]
) -> None:
    """Drops the unlisted keys. `changed` has those that are not at their defaults."""
    for key in changed.keys() - frozen.keys() - listed:
        stated.pop(key, None)


def _drop_unsent(stated: dict[str, Any]) -> None:
    """Drops a study's system prompt and settings where every model has its own in their place."""
    models = stated["models"]
    if all("system_prompt" in model for model in models):
        stated.pop("system_prompt", None)
    for name in list(stated.get("settings", ())):
        if all(model.get("manual") or name in model.get("settings", ()) for model in models):
            del stated["settings"][name]
