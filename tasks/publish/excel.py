"""Copies of the CSV files for Excel, which reads UTF-8 only after a byte-order mark.

Programs read `data/*.csv`, where the mark would become part of the first column's name.
"""

from codecs import BOM_UTF8
from collections.abc import Iterable
from pathlib import Path

from ...schemas import limits
from ...warehouse.catalog import ATTEMPTS
from ...warehouse.declaration import Table
from .exports import DATA

EXCEL = "excel"
# Of the limit on a file. A longer table gets no copy, so that a large bundle hardly grows.
_LARGEST_SHARE = 0.2


def write_excel_copies(bundle: Path, tables: Iterable[Table]) -> dict[str, str]:
    """Returns the path of each copy, by its table's name. The wire bodies get none."""
    paths = {}
    for name in (table.name for table in tables if table.name != ATTEMPTS.name):
        plain = bundle / DATA / f"{name}.csv"
        if plain.is_file() and plain.stat().st_size <= _LARGEST_SHARE * limits.BUNDLE_FILE_BYTES:
            paths[name] = f"{EXCEL}/{name}.csv"
            (bundle / EXCEL).mkdir(exist_ok=True)
            (bundle / paths[name]).write_bytes(BOM_UTF8 + plain.read_bytes())
    return paths
