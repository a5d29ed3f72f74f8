"""Runs a factorial study on Dask across network namespaces, and cuts a worker's link midway.

It needs Linux, root and iproute2. The run, the scheduler and the provider share one namespace, and
each of two workers has its own. Their links lead only to each other, and all go at the end.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import duckdb
from shape_studies import survey, write_study
from shapes import COLUMNS, measure, provider, show

HUB, *WORKERS = (f"panelist-{os.getpid()}-{name}" for name in ("hub", "w1", "w2"))
ADDRESS = "10.77.0.1"
SCHEDULER = f"tcp://{ADDRESS}:8786"
STUDY = survey(models=3, items=60, framings=2, sessions=2, personas=4)
SAMPLES = 3 * 60 * 2 * 2 * 4
# These are not compared, since they depend on which calls the cut interrupted.
OF_THE_WIRE = {"costs": "attempts"}
OF_ONE_RUN = ("run_id", "started_at", "finished_at", "collected_at", "first_at", "last_at")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cut", type=int, choices=(0, 1, 2), default=1, help="how many links")
    options = parser.parse_args()
    os.environ["no_proxy"] = ADDRESS
    with (
        tempfile.TemporaryDirectory() as scratch,
        _network(),
        provider(ADDRESS, 0.1, *_inside(HUB)) as api_base,
    ):
        limits = {"api_base": api_base, "concurrency": 16}
        write_study(folder := Path(scratch), STUDY | {"providers": {"openai": limits}})
        run = [
            *_inside(HUB),
            sys.executable,
            "-m",
            "panelist",
            "run",
            "study.yaml",
            "--home",
            "home",
        ]
        print("run", *COLUMNS, sep="\t")
        with _cluster(folder):
            journal = folder / "home/runs/spread/journal"
            threading.Thread(target=_cut_midway, args=(journal, options.cut), daemon=True).start()
            show("two workers", measure([*run, "--run-id", "spread", "--dask", SCHEDULER], folder))
        for path in sorted(journal.glob("*.jsonl")):
            print(path.name, len(path.read_bytes().splitlines()), "records")
        show("one process", measure([*run, "--run-id", "single"], folder))
        tables = sorted((folder / "home/runs/single/tables").glob("*.parquet"))
        if other := [
            path.stem
            for path in tables
            if _rows(path) != _rows(journal.parent / "tables" / path.name)
        ]:
            sys.exit(f"These tables differ: {', '.join(other)}")
        print(f"All {len(tables)} tables are equal.")


def _inside(namespace: str) -> list[str]:
    return ["ip", "netns", "exec", namespace]


def _ip(words: str) -> None:
    subprocess.run(["ip", *words.split()], check=True)


@contextmanager
def _network() -> Iterator[None]:
    with ExitStack() as stack:
        for namespace in (HUB, *WORKERS):
            _ip(f"netns add {namespace}")
            stack.callback(_ip, f"netns delete {namespace}")
            _ip(f"-n {namespace} link set lo up")
        for number, worker in enumerate(WORKERS, 1):
            own = f"10.77.{number}.2"
            _ip(f"-n {HUB} link add w{number} type veth peer name hub netns {worker}")
            _ip(f"-n {HUB} address add {ADDRESS} peer {own} dev w{number}")
            _ip(f"-n {worker} address add {own} peer {ADDRESS} dev hub")
            _ip(f"-n {HUB} link set w{number} up")
            _ip(f"-n {worker} link set hub up")
        _ip(f"-n {HUB} address add {ADDRESS}/32 dev lo")
        yield


@contextmanager
def _cluster(folder: Path) -> Iterator[None]:
    quiet = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = [
        "worker",
        SCHEDULER,
        "--no-nanny",
        "--nthreads",
        "1",
        "--local-directory",
        str(folder),
    ]
    commands = {HUB: ["scheduler", "--host", ADDRESS]} | dict.fromkeys(WORKERS, worker)
    with ExitStack() as stack:
        log = stack.enter_context((folder / "cluster.log").open("w"))
        for namespace, words in commands.items():
            command = [*_inside(namespace), sys.executable, "-m", "dask", *words, *quiet]
            process = stack.enter_context(subprocess.Popen(command, stdout=log, stderr=log))
            stack.callback(process.kill)
        for _ in range(600):
            if (folder / "cluster.log").read_text().count("Registered to") == len(WORKERS):
                break
            time.sleep(0.2)
        else:
            sys.exit((folder / "cluster.log").read_text())
        yield


def _cut_midway(journal: Path, links: int) -> None:
    def records() -> list[int]:
        return [path.read_bytes().count(b"\n") for path in journal.glob("panel-share-*.jsonl")]

    while len(counts := records()) < 2 or min(counts) < SAMPLES // 8:
        time.sleep(0.1)
    for number in range(1, links + 1):
        _ip(f"-n {HUB} link set w{number} down")
        print(
            f"Cut the link of worker {number} after {sum(counts):,} of {SAMPLES:,} replies.",
            flush=True,
        )


def _rows(path: Path) -> list[list[object]]:
    table = duckdb.read_parquet(str(path))
    left_out = (*OF_ONE_RUN, OF_THE_WIRE.get(path.stem))
    columns = ", ".join(f'"{name}"' for name in table.columns if name not in left_out)
    rows = table.select(columns).order("all").fetchall()
    return [[round(v, 9) if isinstance(v, float) else v for v in row] for row in rows]


if __name__ == "__main__":
    main()
