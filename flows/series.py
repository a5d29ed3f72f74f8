"""Chooses the runs of a study's tracker, and publishes those that its site lacks."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path

from pydantic import BaseModel

from ..schemas import limits
from ..schemas.errors import InputError
from ..schemas.phrases import counted, quoted, suggestion
from ..tasks.publish.manifest import digest_of
from ..tasks.publish.series.manifest import RUNS, ListedRun, tally_path
from ..tasks.publish.series.site import drafting_beside, earlier_series, finish_series
from ..tasks.publish.series.tally import Tally, tally_of
from ..warehouse.home import Home
from ..warehouse.run_folder import RunFolder
from .publishing import publish_run
from .stages import derive_tables


class PublishedSeries(BaseModel):
    bundle: str
    index: str
    digest: str
    study_id: str
    # In the order in which their replies were collected, and those whose bundles were written now.
    runs: list[str]
    written: list[str]
    warnings: list[str] = []


def publish_series(
    home: Home,
    study_id: str,
    folder: Path,
    run_ids: Sequence[str] | None = None,
    announce: Callable[[str], object] = lambda text: None,
) -> PublishedSeries:
    """Publishes the named runs, or else the study's complete ones and those that the site has."""
    with home.lock("series"):
        earlier = earlier_series(folder, study_id)
        chosen = [*earlier, *_complete_runs(home, study_id)] if run_ids is None else run_ids
        return _publish(home, study_id, folder, list(dict.fromkeys(chosen)), earlier, announce)


def add_to_series(run: RunFolder, folder: Path) -> PublishedSeries:
    """Adds one run to a site, and no other that was left out of it. A new site gets them all."""
    home, study_id = Home.of(run), run.study.id
    with home.lock("series"):
        earlier = earlier_series(folder, study_id)
        chosen = dict.fromkeys([*(earlier or _complete_runs(home, study_id)), run.id])
        return _publish(home, study_id, folder, list(chosen), earlier, lambda text: None)


def _publish(
    home: Home,
    study_id: str,
    folder: Path,
    chosen: list[str],
    earlier: dict[str, ListedRun],
    announce: Callable[[str], object],
) -> PublishedSeries:
    if not chosen:
        hint = suggestion(
            study_id, dict.fromkeys(run.study.id for run in home.runs() if not run.damage())
        )
        raise InputError.at(
            "", "--series", f"the home has no complete run of {quoted(study_id)}. {hint}"
        )
    if len(chosen) > limits.SERIES_RUNS:
        raise InputError.at("", "--runs", f"a tracker holds at most {limits.SERIES_RUNS:,} runs")
    # A run that has left the home stays in the site.
    stored = [home.run(one) for one in chosen if one not in earlier or home.run_folder(one).exists]
    for run in stored:
        is_kept = run.id in earlier and run.record.state != "failed"
        if (cause := _why_not(run, study_id)) and not is_kept:
            raise InputError.at("", repr(run), f"{cause}, so it cannot be part of the tracker")
    new = [
        run
        for run in stored
        if run.id not in earlier
        or (run.record.state == "complete" and _revision(run) != earlier[run.id].revision)
    ]
    announce(f"Publishing {counted(len(chosen), 'run')} of {study_id}: {', '.join(chosen)}")
    runs, warnings = {one: earlier[one] for one in chosen if one in earlier}, list[str]()
    with drafting_beside(folder) as draft:
        for run in new:
            runs[run.id], notes = _write_run(run, draft)
            warnings += (f"{run.id}: {note}" for note in notes)
        manifest = finish_series(folder, draft, runs)
    return PublishedSeries(
        bundle=str(folder.resolve()),
        index=str(folder.resolve() / "index.html"),
        digest=digest_of(folder),
        study_id=study_id,
        runs=list(manifest.runs),
        written=[run.id for run in new],
        warnings=warnings,
    )


def _write_run(run: RunFolder, draft: Path) -> tuple[ListedRun, list[str]]:
    """Writes a run's bundle, and its tally from the same public record."""
    tallies: list[Tally] = []

    def derive_and_tally(public: RunFolder) -> None:
        derive_tables(public)
        tallies.append(tally_of(public))

    with run.locked_for_reading():
        published = publish_run(run, draft / RUNS / run.id, derive=derive_and_tally)
    (draft / tally_path(run.id)).write_bytes(tallies[-1].model_dump_json().encode() + b"\n")
    return ListedRun(digest=published.digest, revision=_revision(run)), published.warnings


def _complete_runs(home: Home, study_id: str) -> list[str]:
    runs = [run for run in home.runs() if not run.damage() and not _why_not(run, study_id)]
    # Replies that were made up to try the study stay out, once it has real ones.
    real = [run for run in runs if run.record.origin != "simulated"]
    return [run.id for run in sorted(real or runs, key=lambda run: run.record.started_at)]


def _why_not(run: RunFolder, study_id: str) -> str | None:
    if run.study.id != study_id:
        return f"is a run of {run.study.id}"
    if run.record.pilot:
        return "is a pilot"
    return {"complete": None, "failed": "failed a gate"}.get(run.record.state, "is not complete")


def _revision(run: RunFolder) -> str:
    record = run.record
    changing = (
        record.started_at,
        record.stamps.checksum,
        record.method_version,
        len(record.amendments),
    )
    return hashlib.sha256(" ".join(map(str, changing)).encode()).hexdigest()[:16]
