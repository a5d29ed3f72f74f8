"""Checks a bundle's hashes, and then every table and page against the bundle's own record."""

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import duckdb
import pyarrow as pa
from jinja2 import TemplateError
from pydantic import BaseModel

from ...schemas.errors import CheckError, InputError, Problem
from ...schemas.limits import PLANNED_SAMPLES
from ...schemas.protocol import hash_of, protocol_of
from ...schemas.run import RunRecord
from ...schemas.study import Study
from ...schemas.versions import BUNDLE_FORMAT, METHOD_VERSION, RELEASE
from .differences import table_difference, text_difference
from .exports import DATA, EXPORTS
from .manifest import MANIFEST, Manifest, digest_of, files_in, read_manifest, sha256_of
from .public_record import HISTORY, JOURNALS, LOG, RECORD, RUN, STUDY
from .site import PACKAGE, Derive, derived_run, write_protocol_site, write_run_site

# Were any older number accepted, editing it would switch off the check of the pages.
_FIRST_RELEASE = "0.1.0"
_RECORD_FILES = {
    "protocol": {f"{RECORD}/{STUDY}"},
    "run": {
        f"{RECORD}/{name}"
        for name in (STUDY, RUN, HISTORY, LOG, *(f"journal/{name}.jsonl" for name in JOURNALS))
    },
}
# A stranger's record can be broken in any way, and each library has its own word for that.
_BROKEN = (
    *(InputError, ValueError, LookupError, TypeError, AttributeError, ArithmeticError),
    *(FileNotFoundError, duckdb.Error, pa.ArrowException, TemplateError),
)


class Verified(BaseModel):
    digest: str
    protocol_hash: str
    run_id: str | None
    files: int
    # Files whose hash is right, but which this release could not derive again.
    unchecked: list[str] = []
    warnings: list[str] = []


def check_bundle(folder: Path, derive: Derive) -> Verified:
    """Raises CheckError, naming each place that is wrong."""
    manifest = read_manifest(folder)
    _refuse(_unknown_versions(manifest))
    _refuse(_wrong_hashes(folder, manifest))
    derivable = [path for path in manifest.files if path not in _RECORD_FILES[manifest.contents]]
    run_id, unchecked = None, derivable
    if manifest.method_version == METHOD_VERSION:
        with tempfile.TemporaryDirectory(prefix="panelist-") as scratch:
            again = Path(scratch) / "bundle"
            again.mkdir()
            try:
                run_id = _derive(folder, manifest, again, derive)
            except _BROKEN as error:
                cause = f"cannot be read as the record of a {manifest.contents} ({error!r})"
                raise CheckError.at(f"{RECORD}/", "", cause) from error
            unchecked = _compare(folder, again, derivable, older=manifest.release != RELEASE)
    warning = (
        f"Only the hashes of {len(unchecked)} files were checked, since this release makes them "
        f"otherwise. To check them too, verify with panelist {manifest.release}."
    )
    return Verified(
        digest=digest_of(folder),
        protocol_hash=manifest.protocol_hash,
        run_id=run_id,
        files=len(manifest.files) + 1,
        unchecked=unchecked,
        warnings=[warning] if unchecked else [],
    )


def _refuse(problems: Iterator[Problem] | list[Problem]) -> None:
    if found := list(problems):
        raise CheckError(found)


def _numbers(release: str) -> list[int]:
    return [int(number) for number in re.findall(r"[0-9]{1,9}", release)[:3]]


def _unknown_versions(manifest: Manifest) -> Iterator[Problem]:
    release = _numbers(manifest.release)
    versions = (manifest.bundle_format, manifest.method_version)
    if release > _numbers(RELEASE):
        cause = (
            f"is {manifest.release}, but this is {RELEASE}. Verify with that release or a later one"
        )
        yield Problem(MANIFEST, "release", cause)
    elif manifest.release == RELEASE:
        if versions != (BUNDLE_FORMAT, METHOD_VERSION):
            yield Problem(MANIFEST, "", f"has a format or a method that {RELEASE} does not write")
    elif not _numbers(_FIRST_RELEASE) <= release < _numbers(RELEASE):
        yield Problem(MANIFEST, "release", f"there is no release {manifest.release!r}")


def _wrong_hashes(folder: Path, manifest: Manifest) -> Iterator[Problem]:
    """Opens only what it finds in the folder, whatever paths the manifest names."""
    present = files_in(folder)
    for path in sorted(manifest.files.keys() - set(present)):
        yield Problem(path, "", "was removed: the manifest lists it")
    for path in present:
        if path not in manifest.files:
            yield Problem(path, "", "was added: the manifest does not list it")
        elif (folder / path).is_symlink() or not (folder / path).is_file():
            yield Problem(path, "", "is not a plain file")
        elif sha256_of(folder / path) != manifest.files[path]:
            yield Problem(path, "", "was changed: its hash is not the manifest's")


def _derive(folder: Path, manifest: Manifest, again: Path, derive: Derive) -> str | None:
    """Writes what the record gives to `again`. Returns the run's id, if it is a run."""
    study = Study.model_validate_json((folder / RECORD / STUDY).read_bytes())
    if hash_of(protocol_of(study)) != manifest.protocol_hash:
        raise CheckError.at(f"{RECORD}/{STUDY}", "", "is not the protocol that the manifest names")
    if manifest.contents == "protocol":
        write_protocol_site(study, folder, again)
        return None
    if study.planned_samples > PLANNED_SAMPLES:
        raise CheckError.at(f"{RECORD}/{STUDY}", "", "plans more samples than a run can have")
    record = RunRecord.model_validate_json((folder / RECORD / RUN).read_bytes())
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
    write_run_site(run, folder, again)
    return record.run_id


def _compare(folder: Path, again: Path, published: list[str], *, older: bool) -> list[str]:
    """Returns the files of an `older` release that this one makes otherwise, tables aside."""
    derived = set(files_in(again))
    absent = [] if older else sorted(derived - set(published))
    problems = [Problem(path, "", "was removed, together with its hash") for path in absent]
    problems += _changed_record(folder)
    unchecked = []
    for path in published:
        name = PurePosixPath(path)
        table = EXPORTS.get(name.stem) if str(name.parent) == DATA else None
        if path not in derived:
            problem = Problem(path, "", "was added, together with a hash")
        elif found := (
            table_difference(folder / path, again / path, table, older=older)
            if table
            else text_difference(folder / path, again / path)
        ):
            cause = f"has {found.found}, but {_source(path)} {found.derived}"
            problem = Problem(path, found.place, cause)
        else:
            continue
        if older and not (table and path in derived):
            unchecked.append(path)
        else:
            problems.append(problem)
    _refuse(sorted(problems, key=lambda problem: _telling_first(problem.file)))
    return unchecked


def _changed_record(folder: Path) -> Iterator[Problem]:
    """The data package holds the record's hashes a second time."""
    package = (folder / PACKAGE).read_bytes() if (folder / PACKAGE).is_file() else b""
    for path in files_in(folder / RECORD, f"{RECORD}/"):
        if package and sha256_of(folder / path).encode() not in package:
            yield Problem(path, "", f"was changed or added: its hash is not in {PACKAGE}")


def _source(path: str) -> str:
    is_protocol = path.startswith(("protocol.", "questions."))
    return f"{RECORD}/{STUDY} gives" if is_protocol else f"the transcripts in {RECORD}/ give"


def _telling_first(path: str) -> tuple[bool, bool, bool, str]:
    """One edited reply differs in many files, of which these name its sample."""
    first = (f"{DATA}/{name}.csv" for name in ("samples", "attempts", "grades", "adjudications"))
    return not path.startswith(RECORD), path not in first, path.startswith("browse/"), path
