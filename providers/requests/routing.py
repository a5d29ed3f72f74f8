"""Prepares a route for each endpoint, from the home's cache or with LiteLLM."""

import asyncio
import sys
from collections.abc import Sequence
from pathlib import Path

from ...runtime.libraries import is_own_process
from ...runtime.loops import run_to_end
from ...schemas.errors import InputError, Problem
from ...schemas.study import Study
from ...warehouse.home import Home
from ..endpoint import Endpoint
from .compatibility import incompatible_litellm
from .headers import UnusableHeaderError, with_headers
from .network_guard import blocked_threads
from .route import Route
from .route_cache import RouteCache
from .template import TEMPLATED, Roles

# Templates for longer conversations are built when they are first needed.
_MAX_TURNS = 8


def prepare_routes(
    study: Study, endpoints: Sequence[Endpoint], source: Path | str, home: Home | None = None
) -> list[Route]:
    """Returns the endpoints' routes. It sends nothing, and imports LiteLLM only on a cache miss.

    Raises InputError that lists every endpoint that cannot be called. Missing keys are checked
    later.
    """
    # A caller who has LiteLLM loaded may have changed its settings or its prices.
    is_as_installed = is_own_process() or "litellm" not in sys.modules
    cache = RouteCache(home, study) if home and is_as_installed else None
    outcomes = run_to_end(_prepare_all(study, endpoints, cache))
    routes = [outcome for outcome in outcomes if isinstance(outcome, Route)]
    problems = [
        Problem(str(source), endpoint.place, outcome)
        for endpoint, outcome in zip(endpoints, outcomes, strict=True)
        if isinstance(outcome, str)
    ]
    hosts: dict[str, str] = {}
    for route in routes:
        host = hosts.setdefault(route.provider_name, route.host)
        if (route.provider.api_key_env or route.provider.headers) and host != route.host:
            what = "key" if route.provider.api_key_env else "headers"
            cause = f"its {what} would go to both {host} and {route.host}. "
            cause += "Give each its own provider"
            problems.append(Problem(str(source), f"providers.{route.provider_name}", cause))
    if problems:
        raise InputError(dict.fromkeys(problems))
    return routes


def cache_would_save_litellm(study: Study, endpoints: Sequence[Endpoint], home: Home) -> bool:
    """Says whether the cache lacks a route, and could hold all of them."""
    cache = RouteCache(home, study)
    return (
        "litellm" not in sys.modules
        and all(one.model.partition("/")[0] in TEMPLATED for one in endpoints)
        and not all(cache.read(one, _conversations(study, one)) for one in endpoints)
    )


async def _prepare_all(
    study: Study, endpoints: Sequence[Endpoint], cache: RouteCache | None
) -> list[Route | str]:
    """Returns each endpoint's route, or the reason why it has none."""
    asyncio.get_running_loop().set_default_executor(blocked_threads())
    return [await _prepare(study, endpoint, cache) for endpoint in endpoints]


async def _prepare(study: Study, endpoint: Endpoint, cache: RouteCache | None) -> Route | str:
    route = await _cached_or_built(study, endpoint, cache)
    try:
        return with_headers(route) if isinstance(route, Route) else route
    except UnusableHeaderError as error:
        return str(error)


async def _cached_or_built(
    study: Study, endpoint: Endpoint, cache: RouteCache | None
) -> Route | str:
    conversations = _conversations(study, endpoint)
    if cache and (kept := cache.read(endpoint, conversations)):
        return kept
    try:
        from .building import UnusableError, build_route  # this imports LiteLLM
    except (ImportError, AttributeError) as error:
        return incompatible_litellm(str(error))
    try:
        route = await build_route(study, endpoint, conversations)
    except UnusableError as error:
        return str(error)
    if cache:
        cache.write(route)
    return route


def _conversations(study: Study, endpoint: Endpoint) -> list[Roles]:
    """Returns the sequences of roles that the endpoint may be sent."""
    if endpoint.role != "panel":
        return [("user",)]
    openings: list[Roles] = [("system", "user") if endpoint.has_system_prompt else ("user",)]
    if any(framing.system_prompt is not None for framing in study.framings):
        openings = [("system", "user"), ("user",)]
    turns = 1 + sum(
        max(len(one.followups) for one in parts) for parts in (study.items, study.framings)
    )
    exchange: Roles = ("assistant", "user")
    return [start + exchange * n for start in openings for n in range(min(turns, _MAX_TURNS))]
