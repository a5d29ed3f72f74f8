"""Compares a bundle's files with those that its record gives."""

from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from ...schemas.errors import CheckError, Problem
from ...schemas.versions import RELEASE
from .differences import table_difference, text_difference
from .excel import EXCEL
from .exports import DATA, EXPORTS
from .manifest import Manifest, files_in, sha256_of
from .packing import whole_name
from .public_record import RECORD, STUDY, record_files
from .releases import known_releases
from .site import PACKAGE, PROTOCOL

# How the transcript browser's data is cut into files may differ between releases.
_BROWSER_DATA = "browse/"


def compare(folder: Path, manifest: Manifest, again: Path) -> list[str]:
    """Raises CheckError, or returns the pages of a past release that this one makes otherwise."""
    release, is_past = known_releases()[manifest.release], manifest.release != RELEASE
    record = record_files(folder) if manifest.contents == "run" else {f"{RECORD}/{STUDY}"}
    published = manifest.files.keys() - record
    derived = {
        path
        for path in files_in(again)
        if path.startswith(f"{DATA}/") or path == PROTOCOL or release.has_page(path)
    }
    problems, unchecked = list(_changed_record(folder)), []
    for path in sorted(published | derived):
        may_differ = is_past and release.has_page(path)
        if path in published and path in derived:
            problem = _difference(folder, again, path)
        else:
            what = "added, together with a" if path in published else "removed, together with its"
            problem = Problem(path, "", f"was {what} hash")
            may_differ = may_differ and path.startswith(_BROWSER_DATA)
        if problem and may_differ:
            unchecked.append(path)
        elif problem:
            problems.append(problem)
    if problems:
        raise CheckError(sorted(problems, key=lambda problem: _telling_first(problem.file)))
    return unchecked


def _difference(folder: Path, again: Path, path: str) -> Problem | None:
    if path.startswith((f"{DATA}/", f"{EXCEL}/")):
        table = EXPORTS[PurePosixPath(whole_name(path)).stem]
        found = table_difference(folder / path, again / path, table)
    else:
        found = text_difference(folder / path, again / path)
    if found is None:
        return None
    is_protocol = path.startswith(("protocol.", "questions."))
    source = f"{RECORD}/{STUDY} gives" if is_protocol else f"the transcripts in {RECORD}/ give"
    return Problem(path, found.place, f"has {found.found}, but {source} {found.derived}")


def _changed_record(folder: Path) -> Iterator[Problem]:
    """The data package holds the record's hashes a second time."""
    if not (folder / PACKAGE).is_file():
        return
    package = (folder / PACKAGE).read_bytes()
    for path in files_in(folder / RECORD, f"{RECORD}/"):
        if sha256_of(folder / path).encode() not in package:
            yield Problem(path, "", f"was changed or added: its hash is not in {PACKAGE}")


def _telling_first(path: str) -> tuple[bool, bool, bool, str]:
    """One edited reply differs in many files, of which these name its sample."""
    first = (f"{DATA}/{name}.csv" for name in ("samples", "attempts", "grades", "adjudications"))
    return (
        not path.startswith(RECORD),
        whole_name(path) not in first,
        path.startswith(_BROWSER_DATA),
        path,
    )
