"""Verifying a bundle, by the same stages that made its run's tables."""

import tempfile
from pathlib import Path

from ..tasks.publish.verify import Verified, check_bundle
from .stages import derive_tables


def verify(folder: Path | str, render: Path | None = None) -> Verified:
    """`folder` may also be the web address at which the bundle is served."""
    if not str(folder).lower().startswith(("http://", "https://")):
        return check_bundle(Path(folder), derive_tables, render)
    from ..tasks.publish.download import download_bundle

    with tempfile.TemporaryDirectory(prefix="panelist-") as copy:
        download_bundle(str(folder), Path(copy))
        return check_bundle(Path(copy), derive_tables, render)
