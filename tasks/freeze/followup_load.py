"""What follow-ups add to one model's calls. Each sends the whole conversation again."""

from collections import Counter
from typing import NamedTuple

from ...providers.requests.route import Route
from ...schemas.samples import SampleKey
from ...schemas.study import Study
from .outstanding_work import Start


class FollowupLoad(NamedTuple):
    calls: int = 0
    # The replies that the requests quote, and their other bytes: of text, and in all.
    quoted_replies: int = 0
    text_bytes: int = 0
    request_bytes: int = 0


def followup_load(study: Study, route: Route, starts: Counter[Start]) -> FollowupLoad:
    design, totals = study.design, FollowupLoad()
    for start, sessions in starts.items() if design.has_followups else ():
        key = SampleKey(route.endpoint.id, start.item_id, start.framing_id, 1)
        for quoted in range(max(1, start.turns_kept), design.turns(*key[1:3])):
            messages = design.messages(key, [""] * quoted)
            text = sum(len(message.content.encode()) for message in messages)
            added = (1, quoted, text, route.request_size(messages))
            totals = FollowupLoad(*(a + sessions * b for a, b in zip(totals, added, strict=True)))
    return totals
