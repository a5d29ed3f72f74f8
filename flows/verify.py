"""Verifying a bundle, by the same stages that made its run's tables."""

import tempfile
from pathlib import Path

from ..tasks.publish.verify import Verified, check_bundle
from ..warehouse.memory import with_enough_memory
from .stages import derive_tables


def verify(folder: Path | str, render: Path | None = None) -> Verified:
    """`folder` may also be the web address at which the bundle is served."""
    if not str(folder).lower().startswith(("http://", "https://")):
        return _checked(Path(folder), render)
    from ..tasks.publish.download import download_bundle

    with tempfile.TemporaryDirectory(prefix="panelist-") as copy:
        download_bundle(str(folder), Path(copy))
        return _checked(Path(copy), render)


def _checked(folder: Path, render: Path | None) -> Verified:
    return with_enough_memory(lambda: check_bundle(folder, derive_tables, render))
