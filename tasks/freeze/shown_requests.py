"""Builds sample requests exactly as they would be sent, for `plan --show`."""

import json
from collections.abc import Iterator
from itertools import count, islice
from typing import Any

from pydantic import BaseModel

from ...providers.requests.route import Route
from ...runtime.loops import run_to_end
from ...schemas.samples import SampleKey
from ...schemas.study import Study


class ShownRequest(BaseModel):
    """A sample's first request. Headers are left out, as they hold the key."""

    model_id: str
    item_id: str
    framing_id: str
    session: int
    messages: list[dict[str, str]]
    followups: list[str]
    # Null for a manual model.
    body: Any


def shown_requests(study: Study, routes: list[Route], wanted: int) -> list[ShownRequest]:
    by_model = {route.endpoint.id: route for route in routes if route.endpoint.role == "panel"}
    keys = list(islice(_spread(study, wanted), min(wanted, study.planned_samples)))
    return run_to_end(_built(study, by_model, keys)) if keys else []


def _spread(study: Study, wanted: int) -> Iterator[SampleKey]:
    """Yields varied samples, using each condition once before any is repeated."""
    design, seen = study.design, set[SampleKey]()
    conditions, items, models = list(design.conditions), list(design.items), list(design.models)
    if wanted < len(conditions):  # from the first to the last, in even steps
        last = len(conditions) - 1
        conditions = [conditions[round(at * last / max(1, wanted - 1))] for at in range(wanted)]
    for at in count():
        model, item, condition = (names[at % len(names)] for names in (models, items, conditions))
        if (key := SampleKey(model, item, condition, 1)) in seen:
            break
        seen.add(key)
        yield key
    for session in range(1, study.sessions + 1):
        rest = (SampleKey(m, i, c, session) for i in items for m in models for c in conditions)
        yield from (key for key in rest if key not in seen)


async def _built(
    study: Study, routes: dict[str, Route], keys: list[SampleKey]
) -> list[ShownRequest]:
    shown = []
    for key in keys:
        messages, body = study.design.messages(key), None
        if route := routes.get(key.model_id):
            from ...providers.requests.sender import request_of  # it imports aiohttp

            body = json.loads((await request_of(route, messages)).body)
        said = [message._asdict() for message in messages]
        followups = study.design.followups(*key[1:])
        shown.append(ShownRequest(**key._asdict(), messages=said, followups=followups, body=body))
    return shown
