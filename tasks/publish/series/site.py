"""Builds a tracker beside its folder, and then moves it in."""

import shutil
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ....schemas.errors import CheckError, InputError, StorageError
from ....schemas.versions import BUNDLE_FORMAT, RELEASE
from ..destination import keep_line_endings
from ..manifest import MANIFEST, digest_of, sha256_of
from .manifest import (
    RUNS,
    ListedRun,
    SeriesManifest,
    files_outside,
    is_series,
    read_series,
    tally_path,
)
from .pages import files_of
from .tally import Tally


def earlier_series(folder: Path, study_id: str) -> dict[str, ListedRun]:
    """Returns the intact runs of the tracker in a folder, and refuses one with other files."""
    if not folder.exists():
        return {}
    if not folder.is_dir():
        raise InputError.at(folder, "", "is a file, but a site is a folder")
    manifest = read_series(folder) if is_series(folder) else None
    if manifest and manifest.study_id != study_id:
        raise InputError.at(
            folder, "", f"is the tracker of {manifest.study_id}. Name another folder"
        )
    # A publish that lost power may have moved in a bundle that the manifest does not list yet.
    bundles = [path.parent.name for path in folder.glob(f"{RUNS}/*/{MANIFEST}")] if manifest else []
    own = {*manifest.own_files, *map(tally_path, bundles)} if manifest else set()
    foreign = [path for path in files_outside(folder, bundles) if path not in own]
    if foreign := foreign or [MANIFEST] * (not manifest and (folder / MANIFEST).exists()):
        cause = f"holds {foreign[0]}, which is not part of a tracker. Name a new or empty folder"
        raise InputError.at(folder, "", cause)
    return {
        run_id: listed
        for run_id, listed in (manifest.runs.items() if manifest else ())
        if manifest
        and run_id in bundles
        and digest_of(folder / RUNS / run_id) == listed.digest
        and (tally := folder / tally_path(run_id)).exists()
        and sha256_of(tally) == manifest.files.get(tally_path(run_id))
    }


@contextmanager
def drafting_beside(folder: Path) -> Iterator[Path]:
    """Yields an empty folder outside the site, so that a killed publish leaves nothing in it."""
    draft = folder.resolve().with_name(f".{folder.resolve().name}.panelist-draft")
    try:
        shutil.rmtree(draft, ignore_errors=True)
        (draft / "data/tallies").mkdir(parents=True)
        yield draft
    except OSError as error:
        raise StorageError(f"{folder}: the site could not be written: {error}") from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def in_time_order(tallies: list[Tally]) -> list[Tally]:
    return sorted(tallies, key=lambda one: (one.collected_at, one.started_at, one.run_id))


def read_tally(folder: Path, run_id: str) -> Tally:
    try:
        return Tally.model_validate_json((folder / tally_path(run_id)).read_bytes())
    except ValueError:
        raise CheckError.at(tally_path(run_id), "", "is not the tally of a run") from None


def finish_series(folder: Path, draft: Path, runs: dict[str, ListedRun]) -> SeriesManifest:
    """Writes the pages, and moves the draft in. It has the new runs' bundles and tallies."""
    for path in map(tally_path, runs):
        if not (draft / path).exists():
            shutil.copyfile(folder / path, draft / path)
    tallies = in_time_order([read_tally(draft, run_id) for run_id in runs])
    runs = {one.run_id: runs[one.run_id] for one in tallies}
    for path, text in files_of(tallies, {id_: run.digest for id_, run in runs.items()}).items():
        (draft / path).write_bytes(text.encode())
    manifest = SeriesManifest(
        **{"bundle_format": BUNDLE_FORMAT, "release": RELEASE, "holds": "series"},
        study_id=tallies[-1].study_id,
        runs=runs,
        files={path: sha256_of(draft / path) for path in files_outside(draft, list(runs))},
    )
    (draft / MANIFEST).write_bytes(manifest.model_dump_json(indent=1).encode() + b"\n")
    with _uninterrupted():
        _move_in(folder, draft, manifest)
    keep_line_endings(folder)
    return manifest


def _move_in(folder: Path, draft: Path, manifest: SeriesManifest) -> None:
    """Only renames, with the manifest last. What goes out is deleted later, with the draft."""
    for place in (folder / RUNS, folder / "data/tallies", out := draft / "replaced"):
        place.mkdir(parents=True, exist_ok=True)
    for bundle in draft.glob(f"{RUNS}/*"):
        if (target := folder / RUNS / bundle.name).exists():
            shutil.move(target, out / bundle.name)
        shutil.move(bundle, target)
    for path in (*manifest.files, MANIFEST):
        shutil.move(draft / path, folder / path)
    for bundle in (folder / RUNS).iterdir():
        if bundle.is_dir() and bundle.name not in manifest.runs:
            shutil.move(bundle, out / bundle.name)
            (folder / tally_path(bundle.name)).unlink(missing_ok=True)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
