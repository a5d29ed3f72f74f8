"""Verifying a bundle, by the same stages that made its run's tables."""

from pathlib import Path

from ..tasks.publish.verify import Verified, check_bundle
from .stages import derive_tables


def verify(folder: Path) -> Verified:
    return check_bundle(folder, derive_tables)
