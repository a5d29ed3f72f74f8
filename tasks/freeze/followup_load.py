"""What follow-ups add to one model's calls. Each sends the whole conversation again."""

from itertools import product
from typing import NamedTuple

from ...providers.route import Route
from ...schemas.samples import SampleKey
from ...schemas.study import Study


class FollowupLoad(NamedTuple):
    calls: int = 0
    # The replies that the requests quote, and their other bytes: of text, and in all.
    quoted_replies: int = 0
    text_bytes: int = 0
    request_bytes: int = 0


def followup_load(study: Study, route: Route) -> FollowupLoad:
    design, totals = study.design, FollowupLoad()
    for cell in product(design.items, design.conditions) if design.has_followups else ():
        for quoted in range(1, design.turns(*cell)):
            messages = design.messages(SampleKey(route.endpoint.id, *cell, 1), [""] * quoted)
            text = sum(len(message.content.encode()) for message in messages)
            added = (1, quoted, text, route.request_size(messages))
            totals = FollowupLoad(
                *(a + study.sessions * b for a, b in zip(totals, added, strict=True))
            )
    return totals
