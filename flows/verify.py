"""Verifying a bundle, by the same stages that made its run's tables."""

from pathlib import Path

from ..tasks.publish.verify import Verified, check_bundle
from .stages import derive_tables


def verify(folder: Path, render: Path | None = None) -> Verified:
    return check_bundle(folder, derive_tables, render)
