"""Lists a bundle's files with their hashes. The manifest's own hash is the digest to cite."""

import hashlib
import os
from pathlib import Path
from typing import Literal

from pydantic import Field, ValidationError

from ...schemas import limits
from ...schemas.errors import CheckError, InputError
from ...schemas.parts.base import Part
from ...schemas.versions import BUNDLE_FORMAT, RELEASE

MANIFEST = "manifest.json"
# File managers leave these files in any folder, and no web host serves them as pages.
_LITTER = (".DS_Store", "Thumbs.db")
# At the top of a bundle, these belong to Git or to the web host.
_HOST_FILES = (".gitattributes", "robots.txt")


class Manifest(Part):
    bundle_format: int
    # The release that published it, and the method that read its run.
    release: str
    method_version: int
    contents: Literal["run", "protocol"] = Field(alias="holds")
    protocol_hash: str
    # The SHA-256 of every other file, by its path.
    files: dict[str, str]

    def as_bytes(self) -> bytes:
        return self.model_dump_json(indent=1, by_alias=True).encode() + b"\n"


def read_manifest(bundle: Path) -> Manifest:
    if not bundle.is_dir():
        raise InputError.at(bundle, "", "is not a folder")
    if os.path.lexists(bundle / MANIFEST) and not is_plain_file(bundle / MANIFEST):
        raise CheckError.at(MANIFEST, "", "is not a plain file")
    try:
        return Manifest.model_validate_json((bundle / MANIFEST).read_bytes())
    except OSError:
        raise CheckError.at(
            MANIFEST, "", f"is missing, so {bundle} is not a complete bundle"
        ) from None
    except ValidationError as error:
        first = error.errors()[0]
        raise CheckError.at(MANIFEST, ".".join(map(str, first["loc"])), first["msg"]) from None


def write_manifest(
    bundle: Path, contents: Literal["run", "protocol"], protocol_hash: str, method_version: int
) -> Manifest:
    manifest = Manifest(
        bundle_format=BUNDLE_FORMAT,
        release=RELEASE,
        method_version=method_version,
        holds=contents,
        protocol_hash=protocol_hash,
        files={path: sha256_of(bundle / path) for path in files_in(bundle)},
    )
    (bundle / MANIFEST).write_bytes(manifest.as_bytes())
    return manifest


def files_in(folder: Path, prefix: str = "") -> list[str]:
    """Returns the relative paths of a folder's files, without the manifest.

    A link, and a folder that lies deeper than any in a bundle, is listed and not entered.
    """
    found = []
    with os.scandir(folder) as entries:
        for entry in entries:
            path = prefix + entry.name
            is_overlooked = entry.name in _LITTER or path in _HOST_FILES
            if path in (MANIFEST, ".git") or (is_overlooked and is_plain_file(Path(entry))):
                continue
            if entry.is_dir(follow_symlinks=False) and path.count("/") < limits.BUNDLE_DEPTH:
                found += files_in(folder / entry.name, f"{path}/")
            else:
                found.append(path)
    return sorted(found)


def is_plain_file(path: Path) -> bool:
    """Returns False for a link, a pipe or a device, which could lead anywhere or never end."""
    return not path.is_symlink() and path.is_file()


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest_of(bundle: Path) -> str:
    return f"sha256:{sha256_of(bundle / MANIFEST)}"
