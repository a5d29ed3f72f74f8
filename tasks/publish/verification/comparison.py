"""Compares a bundle's files with those that its record gives."""

from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from ....schemas.errors import CheckError, Problem
from ....schemas.versions import RELEASE
from ..exports import DATA, EXCEL, EXPORTS
from ..manifest import Manifest, files_in, sha256_of
from ..packing import whole_name
from ..redaction.public_record import RECORD, STUDY, record_files
from ..releases import known_releases
from ..site import PACKAGE
from .differences import Difference, table_difference, text_difference

# How the transcript browser's data is cut into files may differ between releases.
_BROWSER_DATA = "browse/"


def compare(folder: Path, manifest: Manifest, again: Path) -> list[str]:
    """Compares the files. Returns the pages of a past release that are now rendered otherwise."""
    release, is_past = known_releases()[manifest.release], manifest.release != RELEASE
    record = record_files(folder) if manifest.contents == "run" else {f"{RECORD}/{STUDY}"}
    published = manifest.files.keys() - record
    derived = set(filter(release.derives, files_in(again)))
    ours, theirs = _by_whole_name(published), _by_whole_name(derived)
    problems = list(_changed_record(folder))
    unchecked: list[str] = []
    for name in sorted(ours.keys() | theirs.keys()):
        paths, wanted = ours.get(name, []), theirs.get(name, [])
        is_table = name.startswith((f"{DATA}/", f"{EXCEL}/"))
        may_differ = is_past and not is_table and release.has_page(name)
        if paths and wanted and (name in paths) == (name in wanted):
            if is_table:
                found = _table_problems(folder, paths, again, wanted)
            else:
                found = _page_problems(folder, again, name)
        else:
            found = _added_or_removed(paths, wanted)
            may_differ = may_differ and name.startswith(_BROWSER_DATA)
        if may_differ:
            unchecked += (problem.file for problem in found)
        else:
            problems += found
    if problems:
        raise CheckError(sorted(problems, key=lambda problem: _most_specific_first(problem.file)))
    return unchecked


def _by_whole_name(paths: Iterable[str]) -> dict[str, list[str]]:
    """Groups the parts of each table, since the order of its rows decides where they are cut."""
    groups: dict[str, list[str]] = {}
    for path in sorted(paths):
        groups.setdefault(whole_name(path), []).append(path)
    return groups


def _added_or_removed(published: list[str], derived: list[str]) -> list[Problem]:
    return [
        Problem(path, "", "was added, together with a hash")
        if path in published
        else Problem(path, "", "was removed, together with its hash")
        for path in sorted({*published} ^ {*derived})
    ]


def _table_problems(
    folder: Path, published: list[str], again: Path, derived: list[str]
) -> list[Problem]:
    table = EXPORTS[PurePosixPath(whole_name(derived[0])).stem]
    found = table_difference([folder / p for p in published], [again / p for p in derived], table)
    if found is None:
        return []
    path, difference = found
    problem = _problem(path.relative_to(folder).as_posix(), difference)
    return [*_added_or_removed(published, derived), problem]


def _page_problems(folder: Path, again: Path, path: str) -> list[Problem]:
    difference = text_difference(folder / path, again / path)
    return [_problem(path, difference)] if difference else []


def _problem(path: str, found: Difference) -> Problem:
    is_protocol = path.startswith(("protocol.", "questions."))
    source = f"{RECORD}/{STUDY} gives" if is_protocol else f"the transcripts in {RECORD}/ give"
    return Problem(path, found.place, f"has {found.found}, but {source} {found.derived}")


def _changed_record(folder: Path) -> Iterator[Problem]:
    """Compares the record with its hashes in the data package."""
    if not (folder / PACKAGE).is_file():
        return
    package = (folder / PACKAGE).read_bytes()
    for path in files_in(folder / RECORD, f"{RECORD}/"):
        if sha256_of(folder / path).encode() not in package:
            yield Problem(path, "", f"was changed or added: its hash is not in {PACKAGE}")


def _most_specific_first(path: str) -> tuple[bool, bool, bool, str]:
    """Sorts first the files that name a sample, as one edited reply changes many files."""
    first = (f"{DATA}/{name}.csv" for name in ("samples", "attempts", "grades", "adjudications"))
    return (
        not path.startswith(RECORD),
        whole_name(path) not in first,
        path.startswith(_BROWSER_DATA),
        path,
    )
