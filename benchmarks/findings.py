"""Measures how often findings are false, and how often a planted effect comes first.

PYTHONPATH=tests python benchmarks/findings.py [STUDIES_PER_ROW] [DESIGN ...]
"""

import sys
import tempfile
from pathlib import Path

from support.simulation import DESIGNS, detectable_size, findings_of, is_found


def main(count: int = 100, *names: str) -> None:
    print("design, sessions, reports with a false claim, detectable size, found first")
    for name in names or DESIGNS:
        design = DESIGNS[name]
        for sessions in (1, 3):
            with tempfile.TemporaryDirectory() as scratch:
                home = Path(scratch)
                false = sum(
                    bool(findings_of(home / "null", design, sessions, n)) for n in range(count)
                )
                size = detectable_size(home / "pilot", design, sessions)
                planted = (
                    findings_of(home / "planted", design, sessions, n, size)
                    for n in range(count // 2)
                )
                found = sum(is_found(design, findings) for findings in planted)
            print(
                f"{name}, {sessions}, {false} of {count}, {size:.1f}, {found} of {count // 2}",
                flush=True,
            )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:2]), *sys.argv[2:])
