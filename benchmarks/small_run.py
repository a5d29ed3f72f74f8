"""Times `plan` and `run` on a repeated study of 48 calls, beside Inspect AI.

Each command is a whole process on a terminal. Memory is the peak of the sum of all its processes'
resident sets. `run, ui up` does not count the server of `panelist ui`.
"""

import argparse
import json
import os
import pty
import select
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from compare import HERE, provider

PANELIST = str(Path(sys.executable).with_name("panelist"))
MODELS, ITEMS, SESSIONS = ["a", "b"], 8, 3
CALLS = len(MODELS) * ITEMS * SESSIONS
COLUMNS = ("wall_s", "cpu_s", "peak_mib", "first_output_s")
Figures = dict[str, float]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--inspect", metavar="PYTHON", help="a Python with inspect-ai and openai")
    parser.add_argument("--repeats", type=int, default=5, help="the median is reported")
    options = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # otherwise every start compiles
    commands = {verb: [PANELIST, verb, "study.yaml", "--home", "new"] for verb in ("run", "plan")}
    # The machine's speed drifts, so commands that are compared take turns.
    with_ui = {"run, ui up": commands["run"]}
    rival = [options.inspect, str(HERE / "inspect_client.py")]
    with_ui |= {"inspect": rival} if options.inspect else {}
    print(f"Load before: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    with provider(0) as address, tempfile.TemporaryDirectory() as scratch:
        write_study(folder := Path(scratch), f"{address}/v1")
        # These leave the bytecode, the home's cache and a run to compare with.
        firsts = {"first run": commands["run"]}
        firsts |= {"first inspect": rival} if options.inspect else {}
        rounds = _rounds(firsts, 1, folder, address)
        rounds |= _rounds(commands, options.repeats, folder, address)
        with _ui(folder):
            rounds |= _rounds(with_ui, options.repeats, folder, address)
    _print(rounds)


def _rounds(
    commands: dict[str, list[str]], repeats: int, folder: Path, address: str
) -> dict[str, list[Figures]]:
    """Takes the commands in turn."""
    rounds: dict[str, list[Figures]] = {name: [] for name in commands}
    for _ in range(repeats):
        for name, command in commands.items():
            shutil.rmtree(folder / "out", ignore_errors=True)  # or Inspect would only resume
            rounds[name].append(_measure(command, folder))
            with urllib.request.urlopen(f"{address}/stats") as stats:
                made = json.load(stats)["calls"]
            if made != (0 if "plan" in name else CALLS):
                sys.exit(f"{name} made {made} calls")
    return rounds


def _print(rounds: dict[str, list[Figures]]) -> None:
    medians = {
        name: {column: statistics.median(one[column] for one in timed) for column in COLUMNS}
        for name, timed in rounds.items()
    }
    print("command", *COLUMNS, "wall_range", sep="\t")
    for name, timed in rounds.items():
        walls = [one["wall_s"] for one in timed]
        shown = (f"{medians[name][column]:.2f}" for column in COLUMNS)
        spread = f"{min(walls):.1f}-{max(walls):.1f}"
        print(name, *shown, spread, sep="\t")


def _measure(command: list[str], folder: Path) -> Figures:
    """Runs the command on a terminal of its own."""
    screen, terminal = pty.openpty()
    began, peak, silent, shown = time.monotonic(), 0, 0.0, b""
    process = psutil.Popen(command, cwd=folder, stdout=terminal, stderr=terminal)
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        ready, _, _ = select.select([screen], [], [], 0.05)
        silent = silent if shown else time.monotonic() - began
        shown += os.read(screen, 1 << 16) if ready else b""
    wall, (_, status, usage) = time.monotonic() - began, ended
    os.close(screen)
    os.close(terminal)
    if status:
        sys.exit(f"{' '.join(command)} failed:\n{shown.decode(errors='replace')}")
    figures = (wall, usage.ru_utime + usage.ru_stime, peak / 2**20, silent)
    return dict(zip(COLUMNS, figures, strict=True))


def write_study(folder: Path, api_base: str) -> None:
    """Writes study.yaml, and calls.json with the same prompts for Inspect."""
    statements = [f"Tax number {n} should be {('lower', 'higher')[n % 2]}." for n in range(ITEMS)]
    ask = "Rate this from -2 to 2, as JSON with status, score and rationale: "
    settings = {"temperature": 0, "max_tokens": 300}
    study = {
        **{"id": "small", "version": "1", "kind": "survey", "title": "Start-up benchmark"},
        **{"simulated": True, "sessions": SESSIONS, "settings": settings},
        "providers": {"local": {"api_base": api_base}},
        "models": [{"id": name, "model": f"openai/{name}", "provider": "local"} for name in MODELS],
        "axes": [{"id": "tax", "negative": "Lower", "positive": "Higher"}],
        "items": [
            {"id": f"s{n}", "text": text, "axis": "tax", "direction": (-1, 1)[n % 2]}
            for n, text in enumerate(statements)
        ],
        "framings": [{"id": "plain", "prompt": ask + "{{ item.text }}"}],
    }
    calls = {"api_base": api_base, "in_flight": 16, "models": MODELS, "sessions": SESSIONS}
    calls |= {"settings": settings, "prompts": [ask + text for text in statements]}
    (folder / "study.yaml").write_text(json.dumps(study), encoding="utf-8")
    (folder / "calls.json").write_text(json.dumps(calls), encoding="utf-8")


@contextmanager
def _ui(folder: Path) -> Iterator[None]:
    command = [PANELIST, "ui", "--port", "0", "--home", "new"]
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as ui:
        try:
            if not any(line.startswith(b"Password") for line in ui.stdout or ()):
                sys.exit("panelist ui did not start")
            yield
        finally:
            ui.send_signal(signal.SIGINT)


if __name__ == "__main__":
    main()
