"""Runs panelist, Inspect AI and a bare client in turn, as whole processes, on one server."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil
from workload import write_replies, write_workload

HERE = Path(__file__).resolve().parent


class Scenario(NamedTuple):
    samples: int
    delay: float
    clients: tuple[str, ...]


SCENARIOS = {
    "small": Scenario(1_200, 0, ("bare", "panelist", "inspect")),
    "instant": Scenario(7_200, 0, ("bare", "panelist", "inspect")),
    "slow": Scenario(7_200, 0.5, ("bare", "panelist", "inspect")),
    "large": Scenario(72_000, 0, ("bare", "panelist")),
    "import": Scenario(720_000, 0, ("import",)),
}
IN_FLIGHT = 100
COLUMNS = ("wall_s", "collection_s", "cpu_s", "cpu_ms_per_call", "peak_mib", "most_in_flight")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", default=[*SCENARIOS], help=", ".join(SCENARIOS))
    parser.add_argument("--inspect", metavar="PYTHON", help="a Python with inspect-ai and openai")
    parser.add_argument("--repeats", type=int, default=3, help="the median is reported")
    options = parser.parse_args()
    panelist = [sys.executable, "-m", "panelist"]
    commands = {
        "bare": [sys.executable, str(HERE / "bare_client.py")],
        "panelist": [*panelist, "run", "study.yaml", "--home", "out"],
        "import": [*panelist, "import", "study.yaml", "replies.jsonl", "--home", "out"],
    }
    if options.inspect:
        commands["inspect"] = [options.inspect, str(HERE / "inspect_client.py")]
    print("scenario", "client", *COLUMNS, "wall_range", sep="\t")
    for name in options.scenarios:
        chosen = {c: commands[c] for c in SCENARIOS[name].clients if c in commands}
        for client, rounds in _rounds(SCENARIOS[name], chosen, options.repeats).items():
            medians = (f"{statistics.median(r[column] for r in rounds):.2f}" for column in COLUMNS)
            walls = [figures["wall_s"] for figures in rounds]
            print(
                name, client, *medians, f"{min(walls):.1f}-{max(walls):.1f}", sep="\t", flush=True
            )


def _rounds(
    scenario: Scenario, commands: dict[str, list[str]], repeats: int
) -> dict[str, list[dict[str, float]]]:
    rounds: dict[str, list[dict[str, float]]] = {client: [] for client in commands}
    with provider(scenario.delay) as address, tempfile.TemporaryDirectory() as scratch:
        write_workload(folder := Path(scratch), scenario.samples, f"{address}/v1", IN_FLIGHT)
        if "import" in commands:
            write_replies(folder)
        for _ in range(repeats):
            for client, command in commands.items():
                shutil.rmtree(folder / "out", ignore_errors=True)
                figures = measure(command, folder)
                with urllib.request.urlopen(f"{address}/stats") as stats:
                    figures |= json.load(stats)
                if client != "import" and figures["calls"] != scenario.samples:
                    sys.exit(f"{client} made {figures['calls']} calls of {scenario.samples}")
                figures["cpu_ms_per_call"] = 1000 * figures["cpu_s"] / scenario.samples
                rounds[client].append(figures)
    return rounds


def measure(command: list[str], folder: Path, every: float = 0.05) -> dict[str, float]:
    """Runs a command and measures it. CPU and memory include children such as Prefect's server."""
    with (folder / "log").open("w+") as log:
        began, peak = time.monotonic(), 0
        process = psutil.Popen(command, cwd=folder, stdout=log, stderr=log)
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(every)
        wall, (_, status, usage) = time.monotonic() - began, ended
        if status:
            log.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{log.read()}")
    return {"wall_s": wall, "cpu_s": usage.ru_utime + usage.ru_stime, "peak_mib": peak / 2**20}


@contextmanager
def serving(*command: str) -> Iterator[int]:
    """Runs a server for the block, and yields the port that it prints."""
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            yield int(server.stdout.readline())
        finally:
            server.kill()


@contextmanager
def provider(delay: float) -> Iterator[str]:
    with serving(sys.executable, str(HERE / "server.py"), str(delay)) as port:
        yield f"http://127.0.0.1:{port}"


if __name__ == "__main__":
    main()
