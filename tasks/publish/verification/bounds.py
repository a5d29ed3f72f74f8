"""Limits the work that a bundle may ask of `verify`, in proportion to its size."""

import gzip
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ....schemas import limits
from ....schemas.errors import CheckError, InputError
from ..manifest import MANIFEST, files_in, is_plain_file
from ..packing import UNREADABLE
from ..series.manifest import RUNS, files_outside, is_series, read_series

_LIFT = "If you trust the bundle, verify its folder with --no-limits"


class Allowance(NamedTuple):
    memory_bytes: int
    processor_seconds: int


def allowance_for(folder: Path) -> Allowance:
    """Refuses a bundle whose files are too many or too large, before any of them is parsed."""
    if not folder.is_dir():
        raise InputError.at(folder, "", "is not a folder")
    if not is_series(folder):
        return _allowance(folder, files_in(folder))
    run_ids = list(read_series(folder).runs)
    bundles = [
        path for one in run_ids if (path := folder / RUNS / one).is_dir() and not path.is_symlink()
    ]
    parts = [_allowance(one, files_in(one)) for one in bundles]
    parts.append(_allowance(folder, files_outside(folder, run_ids)))
    return Allowance(
        max(one.memory_bytes for one in parts) + parts[-1].memory_bytes,
        sum(one.processor_seconds for one in parts),
    )


def _allowance(folder: Path, names: list[str]) -> Allowance:
    if len(names) > limits.BUNDLE_FILES:
        raise past_limit(folder, f"has more than {limits.BUNDLE_FILES:,} files")
    manifest = folder / MANIFEST
    if manifest.is_file() and manifest.stat().st_size > limits.MANIFEST_BYTES:
        raise past_limit(manifest, f"is larger than {in_megabytes(limits.MANIFEST_BYTES)}")
    size = sum((folder / name).lstat().st_size for name in names)
    if size > limits.BUNDLE_BYTES:
        raise past_limit(folder, f"is larger than {in_megabytes(limits.BUNDLE_BYTES)}")
    if unpacked_size(folder, most := most_unpacked(size), names) > most:
        raise past_limit(folder, f"unpacks to more than {in_megabytes(most)}")
    return Allowance(
        limits.VERIFY_MEMORY_BYTES + limits.VERIFY_MEMORY_RATIO * size,
        limits.VERIFY_SECONDS + limits.VERIFY_SECONDS_PER_MEGABYTE * size // limits.MEGABYTE,
    )


def most_unpacked(size: int) -> int:
    return limits.UNPACKED_BYTES + limits.UNPACKED_RATIO * size


def unpacked_size(folder: Path, enough: int, names: list[str] | None = None) -> int:
    """Returns the bundle's size with its gzip files unpacked. It stops above `enough`."""
    size = 0
    for path in (folder / name for name in names or files_in(folder)):
        if not is_plain_file(path):
            continue
        if path.suffix != ".gz":
            size += path.stat().st_size
            continue
        # A broken part is named when it is compared.
        with suppress(OSError, *UNREADABLE), gzip.open(path) as file:
            while size <= enough and (piece := file.read(limits.MEGABYTE)):
                size += len(piece)
    return size


def refuse_unlisted_samples(folder: Path, planned: int, study_file: str) -> None:
    """Rejects a design with more samples than `data/samples` has room for."""
    needed = planned * limits.SHORTEST_SAMPLE_BYTES
    if planned > limits.PLANNED_SAMPLES or unpacked_size(folder, needed) < needed:
        raise CheckError.at(
            study_file, "", f"plans {planned:,} samples, more than the bundle holds"
        )


def past_limit(place: Path | str, fault: str) -> InputError:
    return InputError.at(place, "", f"{fault}, which is past a limit of `verify`. {_LIFT}")


def in_megabytes(size: int) -> str:
    return f"{size // limits.MEGABYTE:,} MB"
