"""Times adding a run to a tracker of 60, beside publishing that run alone."""

import random
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from compare import measure

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from panelist.flows.series import publish_series
from panelist.schemas.study import Study
from panelist.warehouse.home import Home
from support.imported import gated_import
from support.studies import keyed

RUNS, MODELS, ITEMS = 60, 5, 100


def add_run(home: Path, week: int) -> None:
    items = [{"id": f"q{n}", "text": f"Question {n}?", "answer": 1} for n in range(ITEMS)]
    models = [{"id": f"m{n}", "model": f"openai/m{n}"} for n in range(MODELS)]
    study = keyed(items=items, models=models, simulated=True)
    dice, day = random.Random(week), datetime(2025, 1, 6, tzinfo=UTC) + timedelta(weeks=week)
    replies = [
        key._asdict() | {"text": dice.choice("112"), "collected_at": day.timestamp()}
        for key in Study.model_validate(study).sample_keys()
    ]
    gated_import(home, study, replies, f"week-{week}")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for week in range(RUNS):
            add_run(folder / "home", week)
        publish_series(Home(folder / "home"), "sums", folder / "site")
        add_run(folder / "home", RUNS)
        publish = [sys.executable, "-m", "panelist", "publish", "--home", "home"]
        alone = measure([*publish, f"week-{RUNS}", "alone"], folder)
        added = measure([*publish, "--series", "sums", "site"], folder)
        for figure in ("wall_s", "cpu_s"):
            print(f"{figure}: alone {alone[figure]:.1f}, added {added[figure]:.1f}")
        print(f"front page: {(folder / 'site/index.html').stat().st_size / 1e3:.0f} kB")


if __name__ == "__main__":
    main()
