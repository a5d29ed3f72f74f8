"""Simulates years of weekly runs, and prints how often a tracker raises an alarm."""

import random
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from panelist.tasks.publish.series.trend import lines_of
from support.tallies import year

YEARS = 200


def moves(seed: int, **design: float) -> list[tuple[str, int]]:
    lines = lines_of(year(random.Random(seed), **design))
    return [(move.model_id, move.at) for line in lines for move in line.moves]


def main() -> None:
    print("items, sessions, years with a false alarm, falls of 30 points found in their week")
    for items, sessions in ((40, 1), (100, 1), (40, 3), (100, 3)):
        design = {"items": items, "sessions": sessions}
        alarms = sum(bool(moves(seed, **design)) for seed in range(YEARS))
        found = sum(
            ("m0", 26) in moves(seed, weeks=27, drop=0.3, **design) for seed in range(YEARS)
        )
        print(f"{items}, {sessions}, {alarms} of {YEARS}, {found} of {YEARS}", flush=True)


if __name__ == "__main__":
    main()
