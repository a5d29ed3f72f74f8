"""A run among the earlier runs of its study."""

from contextlib import suppress

from ....schemas.errors import InputError
from ....warehouse.catalog import TABLES
from ....warehouse.database import bind, workspace
from ....warehouse.home import Home
from ....warehouse.run_folder import RunFolder
from ....warehouse.stamps import has_tables
from .diff import compare_runs, reference_to
from .models import History, TrendPoint
from .queries import rows

FEWEST_IN_TREND = 3
# A report must stay small however long a study has run. `panelist diff` and SQL have the rest.
_MOST_IN_TREND = 60
_MOST_CELLS_LISTED = 500
_TRENDED = [TABLES[name] for name in ("axis_scores", "model_summary", "leaderboard", "origins")]


def history_of(run: RunFolder) -> History:
    if run.record.no_compare:
        return History()
    home = Home.of(run)
    earlier = _earlier_runs(home, run)
    baseline = _named_baseline(home, run) or (earlier[-1] if earlier else None)
    comparison = compare_runs(baseline, run, _MOST_CELLS_LISTED) if baseline else None
    series = [*earlier, run][-_MOST_IN_TREND:]
    if len(series) < FEWEST_IN_TREND or run.record.pilot:
        return History(comparison=comparison)
    return History(
        comparison=comparison, runs=list(map(reference_to, series)), trend=trend_points(series)
    )


def trend_points(runs: list[RunFolder]) -> list[TrendPoint]:
    points: list[TrendPoint] = []
    with workspace() as connection:
        for run in runs:
            bind(connection, run, _TRENDED)
            points += (TrendPoint(**row) for row in rows(connection, "trend"))
    return points


def _named_baseline(home: Home, run: RunFolder) -> RunFolder | None:
    """None also where that run has since been removed."""
    if run.record.compare_with:
        named = home.run_folder(run.record.compare_with)
        with suppress(InputError):
            if has_tables(named) and named.study.kind == run.study.kind:
                return named
    return None


def _earlier_runs(home: Home, run: RunFolder) -> list[RunFolder]:
    """Complete runs of the same study that are not pilots, oldest first."""
    found = []
    for path in home.runs_dir.glob("*/run.json"):
        # Damage to another run must not cost this one its report.
        with suppress(InputError):
            if _precedes(RunFolder(path.parent), run):
                found.append(RunFolder(path.parent))
    return sorted(found, key=lambda other: (other.record.started_at, other.id))


def _precedes(other: RunFolder, run: RunFolder) -> bool:
    record = other.record
    return (
        (record.started_at, other.id) < (run.record.started_at, run.id)
        and record.state == "complete"
        and not record.pilot
        and has_tables(other)
        and (other.study.id, other.study.kind) == (run.study.id, run.study.kind)
    )
