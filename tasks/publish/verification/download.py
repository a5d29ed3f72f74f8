"""Copies a served bundle to a folder, by its manifest and from its own address alone."""

import re
import time
from contextlib import closing
from pathlib import Path

import httpx

from ....schemas import limits
from ....schemas.errors import CheckError, InputError, StorageError
from ..manifest import MANIFEST, read_manifest
from ..series.manifest import RUNS, is_series, read_series
from .bounds import most_unpacked
from .provenance import manifest_problems

_PLAIN_PATH = re.compile(r"(?:[\w-][\w.-]{0,99}/){0,4}[\w-][\w.-]{0,99}", re.ASCII)
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_MOST_REDIRECTS = 3
_PAGES = (
    *("index", "report", "protocol", "questions"),
    *("transcripts", "grading", "questionnaire", "data"),
)
_OTHER_WAY = "Download the bundle yourself, and verify its folder"


def download_bundle(address: str, folder: Path) -> None:
    """Downloads a bundle. A missing file is skipped, so that the check of hashes names it."""
    base = _base_of(address)
    try:
        with httpx.Client(
            timeout=limits.DOWNLOAD_SECONDS,
            trust_env=base.host not in _LOOPBACK,
        ) as client:
            _download(client, base, folder, limits.BUNDLE_BYTES, may_be_series=True)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        cause = f"could not be fetched ({str(error) or type(error).__name__})"
        raise InputError.at(str(base), "", cause) from None
    except OSError as error:
        raise StorageError(f"{folder}: the download could not be written: {error}") from None


def _download(
    client: httpx.Client, base: httpx.URL, folder: Path, room: int, *, may_be_series: bool
) -> int:
    """Returns the room that is left. A tracker's runs share the room of one bundle."""
    # Some hosts drop `.html` from the address of a page.
    is_page = may_be_series and base.path.rstrip("/").rpartition("/")[2] in _PAGES
    for top in (base, base.join("../")) if is_page else (base,):
        site = _Site(client, top, folder)
        if site.copy(MANIFEST, limits.MANIFEST_BYTES) is not None:
            break
    else:
        raise InputError.at(str(base), "", f"has no {MANIFEST}, so it is not a bundle")
    series = read_series(folder) if may_be_series and is_series(folder) else None
    for path in series.own_files if series else _listed(folder):
        room -= site.copy(path, room) or 0
    for path in (f"{RUNS}/{run_id}/" for run_id in (series.runs if series else ())):
        room = _download(client, top.join(path), folder / path, room, may_be_series=False)
    return room


def _base_of(address: str) -> httpx.URL:
    """Returns the bundle's folder, given its address or that of one of its pages."""
    try:
        url = httpx.URL(address)
    except httpx.InvalidURL as error:
        raise InputError.at(address, "", f"is not a web address ({error})") from None
    if not url.host or (url.port or 0) > 65535:
        raise InputError.at(address, "", "is not a web address")
    path = url.raw_path.partition(b"?")[0]
    if path.endswith((b".html", f"/{MANIFEST}".encode())):
        path = path.rpartition(b"/")[0]
    return url.copy_with(raw_path=path.rstrip(b"/") + b"/", fragment=None)


def _listed(folder: Path) -> list[str]:
    if problems := list(manifest_problems(folder)):
        raise CheckError(problems)
    files = {MANIFEST, *read_manifest(folder).files}
    paths = files - {MANIFEST}
    if len(paths) > limits.BUNDLE_FILES:
        cause = f"lists more than {limits.BUNDLE_FILES:,} files. {_OTHER_WAY}"
        raise InputError.at(MANIFEST, "", cause)
    for path in sorted(paths):
        is_in_a_file = any(parent.as_posix() in files for parent in Path(path).parents)
        if not _PLAIN_PATH.fullmatch(path) or is_in_a_file:
            raise CheckError.at(MANIFEST, "files", f"{path[:200]!r} is not a path in a bundle")
    return sorted(paths)


class _Site:
    def __init__(self, client: httpx.Client, base: httpx.URL, folder: Path) -> None:
        self._client, self._base, self._folder = client, base, folder
        # Bytes over all files: as they came, and as they were written.
        self._received = self._written = 0

    def copy(self, path: str, room: int) -> int | None:
        """Downloads one file. Returns its size, or None if the host has no such file."""
        began = time.monotonic()
        with closing(self._open(path)) as response:
            place = str(response.url)
            if response.status_code in (404, 410):
                return None
            if response.status_code != 200:
                raise InputError.at(place, "", f"answered with HTTP {response.status_code}")
            # Packed twice, a small body could fill the memory before its size is known.
            if response.headers.get("Content-Encoding", "gzip").lower() not in ("gzip", "identity"):
                raise InputError.at(place, "", f"came in an encoding other than gzip. {_OTHER_WAY}")
            (self._folder / path).parent.mkdir(parents=True, exist_ok=True)
            with (self._folder / path).open("wb") as file:
                # Some hosts declare a .gz file's own packing as its encoding.
                for chunk in response.iter_raw() if _is_packed(path) else response.iter_bytes():
                    self._written += len(chunk)
                    self._refuse_slow_or_inflated(response, time.monotonic() - began)
                    if file.tell() + len(chunk) > room:
                        raise InputError.at(place, "", _too_large(path))
                    file.write(chunk)
                self._received += response.num_bytes_downloaded
                return file.tell()

    def _refuse_slow_or_inflated(self, response: httpx.Response, seconds: float) -> None:
        received = response.num_bytes_downloaded
        if seconds > limits.DOWNLOAD_SECONDS + received / limits.DOWNLOAD_BYTES_PER_SECOND:
            raise InputError.at(str(response.url), "", f"comes too slowly. {_OTHER_WAY}")
        if self._written > most_unpacked(self._received + received):
            cause = f"unpacks to more than a bundle of this size may. {_OTHER_WAY}"
            raise InputError.at(str(response.url), "", cause)

    def _open(self, path: str) -> httpx.Response:
        """Follows a redirect within the bundle, as some hosts drop `.html` from an address."""
        headers = {"Accept-Encoding": "identity" if _is_packed(path) else "gzip"}
        request = self._client.build_request("GET", self._base.join(path), headers=headers)
        for _ in range(_MOST_REDIRECTS + 1):
            response = self._client.send(request, stream=True)
            if response.next_request is None:
                return response
            response.close()
            asked, request = request.url, response.next_request
            if not self._holds(request.url):
                cause = (
                    f"redirects to {request.url}, outside the address that you gave. "
                    "If you trust that place, verify the bundle by its address there"
                )
                raise InputError.at(str(asked), "", cause)
        raise InputError.at(str(request.url), "", "redirects too often")

    def _holds(self, url: httpx.URL) -> bool:
        base = self._base
        return (
            (url.scheme, url.host, url.port) == (base.scheme, base.host, base.port)
            and f"{url.path}/".startswith(base.path)
            and ".." not in re.split(r"[/\\]", url.path)
        )


def _is_packed(path: str) -> bool:
    return path.endswith(".gz")


def _too_large(path: str) -> str:
    what, most = "the bundle", limits.BUNDLE_BYTES
    if path == MANIFEST:
        what, most = "a manifest", limits.MANIFEST_BYTES
    return f"goes past the limit of {most // limits.MEGABYTE:,} MB for {what}. {_OTHER_WAY}"
