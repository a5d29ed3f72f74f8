"""A run among the earlier runs of its study."""

from contextlib import suppress
from datetime import datetime

import duckdb

from ....schemas.errors import InputError
from ....warehouse.home import Home
from ....warehouse.run_folder import RunFolder
from ....warehouse.stamps import has_tables
from .diff import compare_runs, reference_to
from .models import History
from .trend import trend_of

# A report must stay small however long a study has run. `panelist diff` and SQL have the rest.
_MOST_IN_TREND = 60
_MOST_CELLS_LISTED = 500


def history_of(run: RunFolder) -> History:
    if run.record.no_compare:
        return History()
    home = Home.of(run)
    earlier = _earlier_runs(home, run)
    baseline = _named_baseline(home, run) or (earlier[-1] if earlier else None)
    comparison = compare_runs(baseline, run, _MOST_CELLS_LISTED) if baseline else None
    series = [] if run.record.pilot else [*earlier, run][-_MOST_IN_TREND:]
    return trend_of(series).model_copy(update={"comparison": comparison})


def public_history_of(run: RunFolder) -> History:
    """What a bundle says of other runs: the figures of the one that `--compare` named, if any."""
    baseline = None if run.record.no_compare else _named_baseline(Home.of(run), run)
    if baseline is None:
        return History()
    return History(comparison=compare_runs(baseline, run, _MOST_CELLS_LISTED).without_text_of_a())


def _named_baseline(home: Home, run: RunFolder) -> RunFolder | None:
    """None also where that run has since been removed."""
    if run.record.compare_with:
        named = home.run_folder(run.record.compare_with)
        with suppress(InputError):
            if has_tables(named) and named.study.kind == run.study.kind:
                return named
    return None


def _earlier_runs(home: Home, run: RunFolder) -> list[RunFolder]:
    """The study's complete runs that are not pilots and were collected earlier, oldest first."""
    places = {}
    for other in (RunFolder(path.parent) for path in home.runs_dir.glob("*/run.json")):
        # Damage to another run must not cost this one its report.
        with suppress(InputError, duckdb.InvalidInputException, duckdb.IOException):
            if other.id != run.id and _is_of_the_series(other, run):
                places[other] = _place_in_time(other)
    if not places:
        return []
    own = _place_in_time(run)
    return sorted((other for other in places if places[other] < own), key=places.__getitem__)


def _place_in_time(run: RunFolder) -> tuple[datetime, datetime, str]:
    return reference_to(run).date, run.record.started_at, run.id


def _is_of_the_series(other: RunFolder, run: RunFolder) -> bool:
    return (
        other.record.state == "complete"
        and not other.record.pilot
        and has_tables(other)
        and (other.study.id, other.study.kind) == (run.study.id, run.study.kind)
    )
