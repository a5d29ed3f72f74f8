"""Runs studies of extreme shapes, and prints their time, CPU and peak memory."""

import argparse
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import compare
import duckdb
from shape_studies import Study, conjoint, graded, survey, write_choices, write_ratings, write_study

SHAPES: dict[str, Callable[[], Study]] = {
    "long-1200": partial(graded, 1_200),
    "long-2000": partial(graded, 2_000),
    "long-12000": partial(graded, 12_000),
    "short-10000": partial(graded, 10_000, brief=True),
    "short-100000": partial(graded, 100_000, brief=True),
    "followups": partial(graded, 2_000, followups=2),
    "criteria": partial(graded, 2_000, criteria=40),
    "framings": partial(survey, framings=200),
    "personas": partial(survey, personas=200),
    "personas-5000": partial(survey, items=12, personas=5_000),
    "models": partial(survey, models=300, framings=3),
    "models-1000": partial(survey, models=1_000, items=24),
    "items": partial(survey, models=3, items=100_000),
    "conjoint-2000": partial(conjoint, 2_000),
    "conjoint-20000": partial(conjoint, 20_000),
    "import-720000": partial(survey, items=4_800, framings=3, sessions=5),
    "import-7200000": partial(survey, items=48_000, framings=3, sessions=5),
}
PUBLISHED = ("long-2000",)
RATIOS = (
    ("long-12000", "long-1200"),
    ("short-100000", "short-10000"),
    ("conjoint-20000", "conjoint-2000"),
    ("import-7200000", "import-720000"),
)
COLUMNS = ("wall_s", "cpu_s", "peak_mib")


# Sampling the memory more often would slow a long run.
measure = partial(compare.measure, every=0.25)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", default=[*SHAPES], help=", ".join(SHAPES))
    parser.add_argument("--python", default=sys.executable, help="one with another release")
    parser.add_argument("--keep", type=Path, help="a folder in which the homes stay")
    options = parser.parse_args()
    panelist, found = [options.python, "-m", "panelist"], {}
    print("shape", *COLUMNS, sep="\t")
    for name in options.shapes:
        with tempfile.TemporaryDirectory() as scratch:
            (folder := (options.keep or Path(scratch)) / name).mkdir(parents=True)
            found[name] = _run(panelist, SHAPES[name](), folder)
            show(name, found[name])
            if name in PUBLISHED:
                _publish(panelist, name, folder)
    for large, small in RATIOS:
        if large in found and small in found:
            show(f"{large} / {small}", {c: found[large][c] / found[small][c] for c in COLUMNS})


def show(name: str, figures: dict[str, float]) -> None:
    print(name, *(f"{figures[column]:.2f}" for column in COLUMNS), sep="\t", flush=True)


@contextmanager
def provider(host: str = "127.0.0.1", delay: float = 0, *before: str) -> Iterator[str]:
    command = [*before, sys.executable, str(compare.HERE / "shape_server.py"), host, str(delay)]
    with compare.serving(*command) as port:
        yield f"http://{host}:{port}/v1"


def _run(panelist: list[str], study: Study, folder: Path) -> dict[str, float]:
    """Imports a survey's replies, or calls a benchmark's models and graders."""
    where = ["--home", "home", "--run-id", "r"]
    if study["kind"] == "survey":
        write_study(folder, study)
        (write_choices if "conjoint" in study["items"] else write_ratings)(folder, study)
        return measure([*panelist, "import", "study.yaml", "replies.jsonl", *where], folder)
    with provider() as address:
        write_study(
            folder, study | {"providers": {"openai": {"api_base": address, "concurrency": 32}}}
        )
        return measure([*panelist, "run", "study.yaml", *where], folder)


def _publish(panelist: list[str], name: str, folder: Path) -> None:
    show(f"{name} publish", measure([*panelist, "publish", "r", "site", "--home", "home"], folder))
    show(f"{name} verify", measure([*panelist, "verify", "site"], folder))
    samples = duckdb.read_parquet(str(folder / "home/runs/r/tables/samples.parquet"))
    [(answers,)] = samples.aggregate("sum(strlen(text))").fetchall()
    sizes = [path.stat().st_size for path in (folder / "site").rglob("*") if path.is_file()]
    print(
        f"{name} bundle: {sum(sizes) / 1e6:.0f} MB for {answers / 1e6:.0f} MB of answers, or "
        f"{sum(sizes) / answers:.1f} times; its largest file has {max(sizes) / 1e6:.1f} MB"
    )


if __name__ == "__main__":
    main()
