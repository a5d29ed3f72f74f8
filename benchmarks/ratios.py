"""Compares this checkout's speed with another release: python benchmarks/ratios.py OTHER_PANELIST

It prints three ratios of this checkout's time to the other's: a repeated run of 48 calls, its
`plan`, and a run of 7,200 calls in a new home. The two take turns, because a machine's speed
drifts, and each ratio is the median over those pairs.
"""

import argparse
import json
import os
import shutil
import sys
import tempfile
import urllib.request
from pathlib import Path
from statistics import median

from compare import IN_FLIGHT, measure, provider
from small_run import CALLS, PANELIST, write_study
from workload import write_workload

MANY_CALLS = 7_200


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the other release's `panelist` executable")
    parser.add_argument("--pairs", type=int, default=5, help="how often each command is timed")
    options = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # otherwise every start compiles
    executables = [PANELIST, str(options.other.absolute())]
    print(f"Load before: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    print("command", "wall_ratio", "cpu_ratio", "wall_s", "other_wall_s", "wall_ratios", sep="\t")
    with provider(0) as address, tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)

        def pair(verb: str, calls: int, *, new_home: bool = False) -> list[dict[str, float]]:
            figures = []
            for number, executable in enumerate(executables):
                home = folder / f"home-{number}"
                if new_home:
                    shutil.rmtree(home, ignore_errors=True)
                command = [executable, verb, "study.yaml", "--home", str(home)]
                figures.append(measure(command, folder))
                with urllib.request.urlopen(f"{address}/stats") as stats:
                    if (made := json.load(stats)["calls"]) != calls:
                        sys.exit(f"{executable} made {made} calls instead of {calls}")
            return figures

        write_study(folder, f"{address}/v1")
        pair("run", CALLS)  # fills the caches, and is not counted
        _print("run, 48 calls", [pair("run", CALLS) for _ in range(options.pairs)])
        _print("plan", [pair("plan", 0) for _ in range(options.pairs)])
        write_workload(folder, MANY_CALLS, f"{address}/v1", IN_FLIGHT)
        pairs = [pair("run", MANY_CALLS, new_home=True) for _ in range(options.pairs)]
        _print("run, 7,200 calls", pairs)


def _print(name: str, pairs: list[list[dict[str, float]]]) -> None:
    wall, cpu = ([ours[key] / other[key] for ours, other in pairs] for key in ("wall_s", "cpu_s"))
    seconds = (median(pair[side]["wall_s"] for pair in pairs) for side in (0, 1))
    figures = (f"{figure:.2f}" for figure in (median(wall), median(cpu), *seconds))
    print(name, *figures, f"{min(wall):.2f}-{max(wall):.2f}", sep="\t", flush=True)


if __name__ == "__main__":
    main()
