"""Checks before any call that a study is safe to send, and has the keys and prices it needs."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ..runtime.streams import SafeStream
from ..schemas.errors import InputError, Problem
from ..schemas.parts.panel import Settings
from ..schemas.run import EndpointFacts
from ..schemas.study import Study
from .endpoint import judge_endpoints, panel_endpoints
from .requests.route import Route
from .requests.secret_settings import secret_paths

_PUBLISHED = (
    "looks like a secret or a header, and settings are frozen, journalled and published. "
    'Send it with `headers` on the provider instead, such as headers: {x-token: "${MY_TOKEN}"}'
)
_WRAPPED = (
    "ollama/ puts '### User:' around each prompt, so the model would not be asked what the "
    "protocol says. Write ollama_chat/ instead"
)


def refuse_unready(
    routes: Sequence[Route], source: Path | str, *, budgeted: bool, keys_elsewhere: bool = False
) -> None:
    """Raises InputError if a key is missing, or if a budget could not be enforced.

    With `keys_elsewhere`, the panel's keys are on a cluster's workers and are not checked.
    """
    problems = []
    for route in routes:
        if route.missing_key and not (keys_elsewhere and route.endpoint.role == "panel"):
            cause = f"needs a key: set the environment variable {route.missing_key}"
            problems.append(Problem(str(source), f"provider {route.provider_name}", cause))
        if budgeted and (cause := unbounded_because(route) or ""):
            cause += ", so a budget cannot be enforced"
            problems.append(Problem(str(source), route.endpoint.place, cause))
    if problems:
        raise InputError(dict.fromkeys(problems))


def unbounded_because(route: Route) -> str | None:
    """Returns why a budget cannot be enforced for this model, or None if it can."""
    price = route.price
    if price is None and route.caveats.reports_cost and not route.provider.batch:
        return None
    if price is None:
        return (
            "has no known price (add price: {input: ..., output: ...}, in USD per million tokens)"
        )
    if price.output and route.facts.max_output_tokens is None:
        return "has no limit on the length of a reply (set max_tokens)"
    return None


def no_bound_warnings(routes: Sequence[Route]) -> list[str]:
    return [
        f"{route.endpoint.id}: no bound on a call's cost can be known, because {cause}. "
        "Under --budget it is learnt from the calls made, and a more expensive one can exceed "
        "the cap."
        for route in routes
        if (cause := route.caveats.no_bound) and not unbounded_because(route)
    ]


def warn_before_spending(routes: Sequence[Route]) -> None:
    for warning in no_bound_warnings(routes):
        SafeStream(sys.stderr).write(f"Warning: {warning}\n")


def facts_of(routes: Sequence[Route]) -> dict[str, Any]:
    """Returns the `models` and `graders` fields of a run's record."""
    facts: dict[str, dict[str, EndpointFacts]] = {"models": {}, "graders": {}}
    for route in routes:
        kind = "models" if route.endpoint.role == "panel" else "graders"
        facts[kind][route.endpoint.id] = route.facts
    return facts


def refuse_unsafe_calls(study: Study, source: Path | str) -> None:
    """Raises InputError for settings that a new run may not have. Stored runs are not checked."""
    problems = [
        Problem(str(source), f"{owner}settings.extra.{path}", _PUBLISHED)
        for owner, settings in _settings_in(study)
        for path in secret_paths(settings.extra or {})
    ]
    problems += [
        Problem(str(source), endpoint.place, _WRAPPED)
        for endpoint in panel_endpoints(study) + judge_endpoints(study)
        if endpoint.model.startswith("ollama/")
    ]
    if problems:
        raise InputError(problems)


def _settings_in(study: Study) -> Iterator[tuple[str, Settings]]:
    yield "", study.settings
    yield from ((f"models[{model.id}].", model.settings) for model in study.models)
    yield from ((f"graders[{grader.id}].", grader.settings) for grader in study.graders)
    for place, who in (("adjudicator.", study.adjudicator), ("reader.", study.reader)):
        if who:
            yield place, who.settings
