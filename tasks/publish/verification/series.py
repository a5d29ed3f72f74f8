"""Checks every run of a tracker, and then derives its trend and its pages again."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ....schemas.errors import CheckError, InputError, Problem
from ....schemas.versions import RELEASE
from ....warehouse.run_folder import RunFolder
from ..manifest import MANIFEST, digest_of, is_plain_file, read_manifest, sha256_of
from ..releases import known_releases
from ..series.manifest import PAGES, RUNS, SeriesManifest, files_outside, read_series, tally_path
from ..series.pages import files_of
from ..series.site import in_time_order, read_tally
from ..series.tally import Tally, tally_of
from ..site import Derive
from .verified import Checked, Verified
from .verify import about_unchecked, check_bundle


def check_series(folder: Path, derive: Derive, render: Path | None = None) -> Verified:
    if render:
        raise InputError.at(render, "--render", f"takes one run. Name its folder under {RUNS}/")
    manifest = read_series(folder)
    if manifest.release not in known_releases():
        cause = f"is {manifest.release!r}. Upgrade panelist to verify this tracker"
        raise CheckError.at(MANIFEST, "release", cause)
    if problems := list(_wrong_files(folder, manifest)):
        raise CheckError(problems)
    checked = {run_id: _check_run(folder, run_id, manifest, derive) for run_id in manifest.runs}
    tallies = in_time_order([tally for tally, _ in checked.values()])
    again = files_of(tallies, {run_id: run.digest for run_id, run in manifest.runs.items()})
    differing = [
        path for path, text in again.items() if (folder / path).read_bytes() != text.encode()
    ]
    # Another release may word its pages otherwise, but never gives other figures.
    if wrong := [path for path in differing if path not in PAGES or manifest.release == RELEASE]:
        raise CheckError(Problem(path, "", "does not follow from the runs") for path in wrong)
    inner = [
        f"{RUNS}/{run_id}/{page}" for run_id, (_, one) in checked.items() for page in one.unchecked
    ]
    latest, unchecked = checked[tallies[-1].run_id][1], differing + inner
    return Verified(
        checked=Checked(pages=not unchecked),
        digest=digest_of(folder),
        protocol_hash=latest.protocol_hash,
        run_id=None,
        runs=[one.run_id for one in tallies],
        release=manifest.release,
        method_version=latest.method_version,
        files=len(manifest.files) + 1 + sum(one.files for _, one in checked.values()),
        unchecked=unchecked,
        warnings=[about_unchecked(unchecked, manifest.release)] if unchecked else [],
    )


def _wrong_files(folder: Path, manifest: SeriesManifest) -> Iterator[Problem]:
    own = manifest.own_files
    for path in files_outside(folder, list(manifest.runs)):
        if path not in own:
            yield Problem(path, "", "was added: the manifest does not list it")
    for path in own:
        if not is_plain_file(folder / path):
            yield Problem(path, "", "was removed: the manifest lists it")
        elif sha256_of(folder / path) != manifest.files.get(path):
            yield Problem(path, "", "was changed: its hash is not the manifest's")
    for run_id in manifest.runs:
        if not (folder / RUNS / run_id).is_dir():
            yield Problem(f"{RUNS}/{run_id}", "", "was removed: the manifest lists it")


def _check_run(
    folder: Path, run_id: str, manifest: SeriesManifest, derive: Derive
) -> tuple[Tally, Verified]:
    bundle, place, tallies = folder / RUNS / run_id, f"{RUNS}/{run_id}", list[Tally]()

    def derive_and_tally(run: RunFolder) -> None:
        derive(run)
        if run.record.state == "complete" and not run.record.pilot:
            tallies.append(tally_of(run))

    try:
        read_manifest(bundle)
        if digest_of(bundle) != manifest.runs[run_id].digest:
            raise CheckError.at(MANIFEST, "", "does not have the digest that the tracker lists")
        verified = check_bundle(bundle, derive_and_tally)
    except CheckError as error:
        raise CheckError(
            replace(one, file=f"{place}/{one.file}") for one in error.problems
        ) from None
    if not tallies or (tallies[0].run_id, tallies[0].study_id) != (run_id, manifest.study_id):
        raise CheckError.at(place, "", f"is not the complete run {run_id} of {manifest.study_id}")
    if read_tally(folder, run_id).model_dump() != tallies[0].model_dump():
        raise CheckError.at(tally_path(run_id), "", "does not follow from the run")
    return tallies[0], verified
