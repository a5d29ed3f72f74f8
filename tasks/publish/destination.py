"""Puts a finished bundle in its folder, and never over anything but an earlier bundle."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ...schemas.errors import CheckError, InputError, StorageError
from .manifest import MANIFEST, files_in, read_manifest

_DRAFT = ".panelist-draft-"


@contextmanager
def drafting(folder: Path) -> Iterator[Path]:
    """Yields an empty folder, whose files replace those of `folder` if no error is raised."""
    earlier, is_new = _earlier_bundle(folder), not folder.exists()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for left_by_a_crash in folder.glob(f"{_DRAFT}*"):
            shutil.rmtree(left_by_a_crash)
        draft = Path(tempfile.mkdtemp(prefix=_DRAFT, dir=folder))
    except OSError as error:
        raise InputError.at(folder, "", f"cannot be written to: {error.strerror}") from None
    try:
        yield draft
        for path in earlier:
            (folder / path).unlink()
            for emptied in Path(path).parents[:-1]:
                with suppress(OSError):
                    (folder / emptied).rmdir()
        for path in (MANIFEST, *files_in(draft)):
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (draft / path).replace(folder / path)
        keep_line_endings(folder)
    except OSError as error:
        raise StorageError(f"{folder}: the bundle could not be written: {error}") from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        if is_new:
            with suppress(OSError):  # it holds the bundle
                folder.rmdir()


def keep_line_endings(folder: Path) -> None:
    """In a Git repository, stops Git from converting line endings, which would change hashes."""
    attributes, top = folder / ".gitattributes", folder.resolve()
    if not attributes.exists() and any((one / ".git").exists() for one in (top, *top.parents)):
        attributes.write_bytes(b"* -text\n")


def _earlier_bundle(folder: Path) -> list[str]:
    if not folder.exists():
        return []
    if not folder.is_dir():
        raise InputError.at(folder, "", "is a file, but a bundle is a folder")
    present = [path for path in files_in(folder) if not path.startswith(_DRAFT)]
    try:
        foreign = sorted(set(present) - read_manifest(folder).files.keys())
    except CheckError:
        foreign = present + ([MANIFEST] if (folder / MANIFEST).exists() else [])
    if foreign:
        cause = f"holds {foreign[0]}, which is not part of a bundle. Name a new or empty folder"
        raise InputError.at(folder, "", cause)
    return present
