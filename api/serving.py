"""A study as a scheduled deployment, served from this process."""

import signal
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from ..inputs.study_file import load_study
from ..providers.readiness import refuse_unready
from ..runtime.libraries import load
from ..schemas.errors import InputError
from ..schemas.options import Options
from ..tasks.freeze.plan import checked_routes
from ..tasks.freeze.protocols import freeze
from ..warehouse.home import Home
from .orchestration import standing_server


class Schedule(NamedTuple):
    cron: str
    timezone: str


def serve_study(
    path: Path,
    schedule: Schedule,
    home: Path | None,
    *,
    budget: float | None,
    port: int,
    announce: Callable[[str], None],
) -> None:
    """Returns on Ctrl-C, with the schedule paused."""
    study, found, options = load_study(path), Home(home), Options(budget)
    if study.window and study.window.is_absolute:
        cause = "has fixed times, but each firing needs its own. Give a length, such as 48h"
        raise InputError.at(path, "window", cause)
    cron = _checked(schedule)
    refuse_unready(checked_routes(study, path), path, budgeted=options.budget is not None)
    freeze(found, study, path)
    objects = load("prefect.client.schemas.objects")
    flow = getattr(load("panelist.flows.study"), study.kind)
    # A script that starts this in the background leaves SIGINT ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with standing_server(found, port) as ui_url, suppress(KeyboardInterrupt):
        announce(f"Serving {study.id} on {schedule.cron!r} ({schedule.timezone}). Ctrl-C stops it.")
        announce(f"Prefect UI: {ui_url}")
        flow.serve(
            name=study.id,
            description=study.name,
            version=study.version,
            schedule=cron,
            parameters={"study": str(path.resolve()), "home": str(found.path), "budget": budget},
            # A queue of missed firings would spend a budget each, on one moment in time.
            global_limit=objects.ConcurrencyLimitConfig(limit=1, collision_strategy="CANCEL_NEW"),
            entrypoint_type=load("prefect.types.entrypoint").EntrypointType.MODULE_PATH,
            print_starting_message=False,
        )


def _checked(schedule: Schedule) -> Any:
    try:
        ZoneInfo(schedule.timezone)
    except (KeyError, ValueError, OSError):
        cause = f"{schedule.timezone!r} is not a zone such as UTC or Europe/Paris"
        raise InputError.at("", "--timezone", cause) from None
    try:
        return load("prefect.schedules").Cron(schedule.cron, timezone=schedule.timezone)
    except ValueError:
        cause = f"{schedule.cron!r} is not five fields (minute hour day month weekday)"
        raise InputError.at("", "--cron", cause) from None
