"""Writes a study file for a sheet of questions, and finds the earlier replies that it can keep."""

import hashlib
import json
import shlex
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ..inputs.study.defaults import id_from, model_ids
from ..inputs.study.json_schema import linked_schema
from ..inputs.study.study_file import load_study
from ..providers.requests.served_names import litellm_name
from ..schemas.errors import InputError
from ..schemas.protocol import hash_of, protocol_of
from ..schemas.study import Study
from ..tasks.freeze.protocols import stored_protocol
from ..tasks.reuse.matching import Match
from ..warehouse.files import replacing
from ..warehouse.home import Home
from ..warehouse.run_folder import RunFolder

_STAMP = "# Written by `panelist ask` ({}). Once you edit this file, `ask` leaves it alone.\n"
_TO_GROW = """
# To go further, edit this file, give it a new version, and type: panelist run {name} --reuse RUN
# settings: {{temperature: 0, max_tokens: 1000}}
# framings:  # ask each question in your own words, or in several ways
#   - {{id: brief, reply: {reply}, prompt: "{{{{ item.text }}}} Be brief."}}
"""


class Questions(NamedTuple):
    file: Path
    column: str
    models: Sequence[str]
    options: Sequence[str] = ()
    sessions: int = 1
    api_base: str | None = None


class Prepared(NamedTuple):
    study: Path
    # An earlier run of the same protocol, to resume, and else the run with most replies to keep.
    run_id: str | None
    reuse: str | None


def prepare(questions: Questions, home: Home, run_id: str | None = None) -> Prepared:
    """Writes the study file, under a new version if the home has frozen this one otherwise."""
    path = questions.file.with_name(f"{questions.file.stem}.yaml")
    if path.exists() and not _is_unedited(path):
        cause = (
            "was edited, or not written by `ask`, so it is left as it is. To run it, type: "
            f"panelist run {shlex.quote(str(path))}. To start again, rename it"
        )
        raise InputError.at(path, "", cause)
    study = _write(path, questions, home)
    runs, protocol_hash = _earlier_runs(home, study), hash_of(protocol_of(study))
    if run_id and home.run_folder(run_id).exists:
        return Prepared(path, run_id, None)
    reusable = [(len(Match(run, study).finished), at) for at, run in enumerate(runs)]
    most, best = max(reusable, default=(0, 0))
    same = [
        run
        for run in runs
        if run.record.protocol_hash == protocol_hash and _at_same_address(run, study)
    ]
    if same and not run_id:
        return Prepared(path, same[-1].id, None)
    return Prepared(path, run_id, runs[best].id if most else None)


def _write(path: Path, questions: Questions, home: Home) -> Study:
    """Replaces the file only once the new study is known to be valid."""
    try:
        with replacing(path) as draft:
            draft.write_text(_text(questions, path, 1), encoding="utf-8")
            study = _loaded(draft, path)
            versions = (study.model_copy(update={"version": str(number)}) for number in count(1))
            study = next(
                one
                for one in versions
                if stored_protocol(home, one) is None or _is_frozen(home, one)
            )
            body = linked_schema(path.parent) + _text(questions, path, int(study.version))
            draft.write_text(_stamp(body) + body, encoding="utf-8")
    except OSError as error:
        raise InputError.at(path, "", f"cannot be written: {error.strerror}") from None
    return study


def _loaded(draft: Path, path: Path) -> Study:
    try:
        return load_study(draft)
    except InputError as error:
        for problem in error.problems:
            if problem.file == str(draft):  # The user has no such file to look into.
                raise InputError.at("", problem.place.rpartition(", ")[2], problem.cause) from None
        raise


def _is_frozen(home: Home, study: Study) -> bool:
    return hash_of(stored_protocol(home, study) or {}) == hash_of(protocol_of(study))


def _at_same_address(run: RunFolder, study: Study) -> bool:
    """Another server may answer under the same name, and its address is not in the protocol."""
    return run.study.providers == study.providers


def _earlier_runs(home: Home, study: Study) -> list[RunFolder]:
    found = []
    for run in home.runs() if home.exists else ():
        with suppress(InputError):  # a damaged run is no reason to refuse a new one
            if (
                run.study.id == study.id
                and run.record.origin == "collected"
                and not run.record.pilot
            ):
                found.append(run)
    return sorted(found, key=lambda run: run.record.started_at)


def _text(questions: Questions, path: Path, version: int) -> str:
    def quoted(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    given = map(litellm_name, questions.models) if questions.api_base else questions.models
    names = list(dict.fromkeys(given))
    lines = [
        f"id: {quoted(id_from(questions.file))}",
        f"version: {version}",
        f"title: {quoted(questions.file.stem)}",
        "models:",
    ]
    if questions.api_base:
        for id_, name in zip(model_ids(names), names, strict=True):
            lines.append(f"  - {{id: {quoted(id_)}, model: {quoted(name)}, provider: own}}")
        lines += [
            "providers:",
            f"  own: {{api_base: {quoted(questions.api_base)}}}  # a key needs api_key_env",
        ]
    else:
        lines += [f"  - {quoted(name)}" for name in names]
    file, column = quoted(questions.file.name), quoted(questions.column)
    lines.append(
        f"items: {file}"
        if questions.column == "text"
        else f"items: {{file: {file}, columns: {{text: {column}}}}}"
    )
    options = f"options: {quoted(list(questions.options))}"
    lines.append(
        options if questions.options else '# options: ["Yes", "No"]  # to count the answers'
    )
    lines.append(
        f"sessions: {questions.sessions}  # repeats show how much of a difference is chance"
    )
    reply = "choice" if questions.options else "open"
    return "\n".join(lines) + "\n" + _TO_GROW.format(name=shlex.quote(path.name), reply=reply)


def _stamp(body: str) -> str:
    return _STAMP.format(hashlib.sha256(body.encode()).hexdigest()[:12])


def _is_unedited(path: Path) -> bool:
    first, _, body = path.read_text(encoding="utf-8", errors="replace").partition("\n")
    return f"{first}\n" == _stamp(body)
