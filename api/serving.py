"""Serves a study as a scheduled Prefect deployment from this process."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

import httpx

from ..inputs.study.study_file import load_study
from ..providers.preflight import refuse_unready
from ..runtime.libraries import large_imports
from ..schemas.errors import InputError, PanelistError
from ..schemas.options import Options
from ..tasks.freeze.plan import checked_routes
from ..tasks.freeze.protocols import freeze
from ..tasks.publish.redaction.public_record import refuse_private_text
from ..tasks.publish.series.site import earlier_series
from ..warehouse.home import Home
from .connection import connected_to, users_server
from .home_server import started_server
from .running import flow_named
from .ui import directions, stop_on_signals

with large_imports():
    from prefect import schedules
    from prefect.client.schemas.objects import ConcurrencyLimitConfig, ConcurrencyLimitStrategy
    from prefect.types.entrypoint import EntrypointType

_PAUSES_SECONDS = (1, 2, 4, 8, 15)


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
    publish: Path | None = None,
) -> None:
    """Runs the study on the schedule until Ctrl-C, and then pauses the schedule."""
    study, found, options = load_study(path), Home(home), Options(budget)
    if study.window and study.window.is_absolute:
        cause = "has fixed times, but each firing needs its own. Give a length, such as 48h"
        raise InputError.at(path, "window", cause)
    cron = _checked(schedule)
    routes = checked_routes(study, path)
    refuse_unready(routes, path, budgeted=options.budget is not None)
    parameters = {"study": str(path.resolve()), "home": str(found.path), "budget": budget}
    if publish:
        refuse_private_text(study)
        which = "it has" if earlier_series(publish, study.id) else "the study has completed so far"
        announce(f"Each complete firing is published in {publish}, beside the runs that {which}.")
        parameters["publish"] = str(publish.resolve())
    freeze(found, study, path)
    flow = flow_named(study.kind)
    stop_on_signals()
    with suppress(KeyboardInterrupt), _server(found, port) as how_to_reach:
        announce(f"Serving {study.id} on {schedule.cron!r} ({schedule.timezone}). Ctrl-C stops it.")
        if any(route.provider.batch for route in routes):
            announce("A firing waits for its batch jobs, and those due meanwhile are skipped.")
        announce(how_to_reach)
        serve = partial(
            flow.serve,
            name=study.id,
            description=study.name,
            version=study.version,
            schedule=cron,
            parameters=parameters,
            # Queued firings would each spend a budget to measure the same moment.
            global_limit=ConcurrencyLimitConfig(
                limit=1, collision_strategy=ConcurrencyLimitStrategy.CANCEL_NEW
            ),
            entrypoint_type=EntrypointType.MODULE_PATH,
            print_starting_message=False,
        )
        _despite_a_busy_server(serve)


def _despite_a_busy_server(serve: Callable[[], None]) -> None:
    """Serves again after a 503, which Prefect's server gives while its database is locked."""
    for pause in (*_PAUSES_SECONDS, None):
        try:
            return serve()
        except httpx.HTTPStatusError as error:
            if error.response.status_code != httpx.codes.SERVICE_UNAVAILABLE:
                raise
        if pause is not None:
            time.sleep(pause)
    raise PanelistError("The Prefect server is too busy to take the schedule. Try again later.")


@contextmanager
def _server(home: Home, port: int) -> Iterator[str]:
    """Points Prefect at the user's server or else the home's, and yields directions to its UI."""
    if address := users_server():
        yield f"Prefect UI: {address}"
        return
    with started_server(home, port) as server, connected_to(server):
        yield directions(server, port)


def _checked(schedule: Schedule) -> schedules.Schedule:
    try:
        ZoneInfo(schedule.timezone)
    except (KeyError, ValueError, OSError):
        cause = f"{schedule.timezone!r} is not a zone such as UTC or Europe/Paris"
        raise InputError.at("", "--timezone", cause) from None
    try:
        return schedules.Cron(schedule.cron, timezone=schedule.timezone)
    except ValueError:
        cause = f"{schedule.cron!r} is not five fields (minute hour day month weekday)"
        raise InputError.at("", "--cron", cause) from None
