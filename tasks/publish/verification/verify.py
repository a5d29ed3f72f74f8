"""Checks a bundle's hashes, and then every table and page against the bundle's own record."""

import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import duckdb
import pyarrow as pa
from jinja2 import TemplateError

from ....inputs.study.template_rules import unbounded_templates
from ....schemas.errors import CheckError, InputError, Problem
from ....schemas.journal import key_of
from ....schemas.limits import PROBLEMS
from ....schemas.protocol import hash_of, protocol_of
from ....schemas.study import WITHOUT_RULES, Study
from ....schemas.versions import RELEASE
from ....warehouse.failures import is_shortage
from ....warehouse.run_folder import RunFolder
from ....warehouse.upgrades import read_record
from ...collect.request_check import RequestCheck
from ..destination import drafting
from ..manifest import (
    Manifest,
    digest_of,
    files_in,
    is_plain_file,
    read_manifest,
    sha256_of,
    write_manifest,
)
from ..redaction.public_record import RECORD, RUN, STUDY
from ..releases import known_releases
from ..site import Derive, derived_run, write_protocol_site, write_run_site
from .bounds import refuse_unlisted_samples
from .comparison import compare
from .provenance import manifest_problems, record_problems
from .verified import Checked, Verified

_MOST_NAMED = 12
# A stranger's record can be broken in any way, and each library has its own word for that.
_BROKEN = (
    *(ValueError, LookupError, TypeError, AttributeError, ArithmeticError),
    *(FileNotFoundError, RecursionError, duckdb.Error, pa.ArrowException, TemplateError),
)


def check_bundle(folder: Path, derive: Derive, render: Path | None = None) -> Verified:
    """Verifies a bundle, or raises CheckError. `render` gets a bundle with fresh pages."""
    if render:
        _refuse_overlap(folder, render)
    _refuse(manifest_problems(folder))
    manifest = read_manifest(folder)
    _refuse(_wrong_hashes(folder, manifest))
    _refuse(record_problems(folder, manifest))
    with tempfile.TemporaryDirectory(prefix="panelist-") as scratch:
        (again := Path(scratch) / "bundle").mkdir()
        try:
            study, run = _derive(folder, manifest, again, derive)
            wrong_requests = list(islice(_wrong_requests(run), PROBLEMS)) if run else []
        except InputError as error:
            causes = (Problem(f"{RECORD}/", p.place, p.cause) for p in error.problems)
            raise CheckError(causes) from error
        except _BROKEN as error:
            if is_shortage(error):
                raise
            cause = f"cannot be read as the record of a {manifest.contents} ({error!r:.500})"
            raise CheckError.at(f"{RECORD}/", "", cause) from error
        _refuse(wrong_requests)
        unchecked = compare(folder, manifest, again)
        if render:
            _render(folder, manifest, study, run, render)
    return Verified(
        checked=Checked(pages=not unchecked),
        digest=digest_of(folder),
        protocol_hash=manifest.protocol_hash,
        run_id=run.id if run else None,
        release=manifest.release,
        method_version=manifest.method_version,
        files=len(manifest.files) + 1,
        unchecked=unchecked,
        rendered=str(render.resolve() / "index.html") if render else None,
        warnings=[about_unchecked(unchecked, manifest.release)] if unchecked else [],
    )


def about_unchecked(pages: list[str], release: str) -> str:
    named = ", ".join(pages[:_MOST_NAMED]) + (", ..." if len(pages) > _MOST_NAMED else "")
    return (
        f"These pages were not checked, only their hashes: {named}. The bundle names panelist "
        f"{release}, and {RELEASE} renders them differently. For fresh pages from the checked "
        "record, use --render DIR."
    )


def _refuse(problems: Iterable[Problem]) -> None:
    if found := list(problems):
        raise CheckError(found)


def _refuse_overlap(folder: Path, render: Path) -> None:
    one, other = folder.resolve(), render.resolve()
    if one.is_relative_to(other) or other.is_relative_to(one):
        cause = "would change the bundle that is being checked. Name a folder outside it"
        raise InputError.at(render, "--render", cause)


def _wrong_hashes(folder: Path, manifest: Manifest) -> Iterator[Problem]:
    """Checks the hashes. It opens only files in the folder, whatever the manifest names."""
    present = files_in(folder)
    for path in sorted(manifest.files.keys() - set(present)):
        yield Problem(path, "", "was removed: the manifest lists it")
    for path in present:
        if path not in manifest.files:
            if not _is_copy_under_a_query(folder, path, manifest):
                yield Problem(path, "", "was added: the manifest does not list it")
        elif not is_plain_file(folder / path):
            yield Problem(path, "", "is not a plain file")
        elif sha256_of(folder / path) != manifest.files[path]:
            yield Problem(path, "", "was changed: its hash is not the manifest's")


def _is_copy_under_a_query(folder: Path, path: str, manifest: Manifest) -> bool:
    """Returns whether wget saved a page again, as `index.html?x=y`, or with `@` on Windows."""
    listed = manifest.files.get(re.split("[?@]", path)[0])
    return bool(listed) and is_plain_file(folder / path) and sha256_of(folder / path) == listed


def _derive(
    folder: Path, manifest: Manifest, again: Path, derive: Derive
) -> tuple[Study, RunFolder | None]:
    """Writes what the record gives to `again`, with the tables of the bundle's own release."""
    stated = (folder / RECORD / STUDY).read_bytes()
    if manifest.contents == "run":
        planned = Study.model_validate_json(stated, context=WITHOUT_RULES).planned_samples
        refuse_unlisted_samples(folder, planned, f"{RECORD}/{STUDY}")
    study = Study.model_validate_json(stated)
    if hash_of(protocol_of(study)) != manifest.protocol_hash:
        raise CheckError.at(f"{RECORD}/{STUDY}", "", "is not the protocol that the manifest names")
    _refuse(Problem(f"{RECORD}/{STUDY}", *fault) for fault in unbounded_templates(study))
    if manifest.contents == "protocol":
        write_protocol_site(study, folder, again)
        return study, None
    record = read_record((folder / RECORD / RUN).read_bytes(), again / "journal")
    if record.protocol_hash != manifest.protocol_hash:
        raise CheckError.at(
            f"{RECORD}/{RUN}", "protocol_hash", "is not that of the study beside it"
        )
    try:
        run = derived_run(folder, again.parent / "run", derive)
    except CheckError as error:
        # Its advice is for the owner of a home.
        raise CheckError(
            Problem(f"{RECORD}/journal/{Path(p.file).name}", p.place, "is not a journal record")
            for p in error.problems
        ) from None
    write_run_site(run, folder, again, known_releases()[manifest.release].tables)
    return study, run


def _wrong_requests(run: RunFolder) -> Iterator[Problem]:
    """Checks the requests again, since the bundle's own gate results cannot be trusted."""
    check, design = RequestCheck(run), run.study.design
    for number, record in enumerate(run.journal("panel*"), 1):
        if record["kind"] == "attempt":
            is_planned = design.position(key := key_of(record)) is not None
            if fault := check.fault_in(record) if is_planned else "is for no planned sample":
                place = "line {} (model {}, item {}, framing {}, session {})".format(number, *key)
                yield Problem(f"{RECORD}/journal/panel.jsonl", place, f"the request {fault}")


def _render(
    folder: Path, manifest: Manifest, study: Study, run: RunFolder | None, out: Path
) -> None:
    with drafting(out) as draft:
        for path in files_in(folder / RECORD, f"{RECORD}/"):
            (draft / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(folder / path, draft / path)
        if run:
            write_run_site(run, draft, draft)
        else:
            write_protocol_site(study, draft, draft)
        write_manifest(draft, manifest.contents, manifest.protocol_hash, manifest.method_version)
