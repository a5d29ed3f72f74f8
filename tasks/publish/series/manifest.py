"""Lists a tracker's runs with their digests, and its own files with their hashes."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import Field, ValidationError

from ....schemas import limits
from ....schemas.errors import CheckError
from ....schemas.parts.base import FolderName, Part
from ....schemas.text import load_json
from ..manifest import MANIFEST, files_in, is_plain_file

RUNS = "runs"
PAGES = ("index.html", "feed.xml")
TREND = "data/trend.csv"


class ListedRun(Part):
    digest: str
    # Changes when the stored run does, so that its bundle is written again.
    revision: str


class SeriesManifest(Part):
    bundle_format: int
    release: str
    holds: Literal["series"]
    study_id: str
    runs: dict[FolderName, ListedRun] = Field(min_length=1, max_length=limits.SERIES_RUNS)
    # The SHA-256 of each file outside `runs/`, by its path.
    files: dict[str, str]

    @property
    def own_files(self) -> list[str]:
        return [*PAGES, TREND, *map(tally_path, self.runs)]


def tally_path(run_id: str) -> str:
    return f"data/tallies/{run_id}.json"


def is_series(folder: Path) -> bool:
    path = folder / MANIFEST
    if is_plain_file(path) and path.stat().st_size <= limits.MANIFEST_BYTES:
        with suppress(ValueError, RecursionError, AttributeError):
            return bool(load_json(path.read_bytes()).get("holds") == "series")
    return False


def read_series(folder: Path) -> SeriesManifest:
    try:
        return SeriesManifest.model_validate_json((folder / MANIFEST).read_bytes())
    except ValidationError as error:
        first = error.errors()[0]
        raise CheckError.at(MANIFEST, ".".join(map(str, first["loc"])), first["msg"]) from None


def files_outside(folder: Path, run_ids: list[str]) -> list[str]:
    """Returns the files that belong to none of these runs' bundles."""
    bundles = tuple(f"{RUNS}/{run_id}/" for run_id in run_ids)
    return [path for path in files_in(folder) if not path.startswith(bundles)]
