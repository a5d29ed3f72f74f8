"""What a model's recent failures show: a few bad prompts, or an outage."""

from dataclasses import dataclass, field
from statistics import median
from typing import NamedTuple

from ..schemas.journal import Call
from ..schemas.samples import SampleKey
from .exchange import UNREACHABLE

# Fewer failing items than this may just be prompts that the provider cannot handle.
_FEW_ITEMS = 3
# This many failures in a row, on as many items, are an outage whatever their kind.
_MANY_ITEMS = 8
_OUTAGE_REASONS = {"http_502", "http_503", "http_504", "http_529", "connection_lost"}


class Failure(NamedTuple):
    """One failed attempt."""

    call: Call
    attempt: int
    reason: str
    # Whether the same request might succeed later, as after a 503 but not after a 400.
    retryable: bool
    # Whether access was denied, as with a 403 or a 404.
    refused: bool
    started_at: float
    finished_at: float
    # What the provider, or the network, said.
    words: str = ""

    def next_call(self) -> Call:
        return self.call._replace(earlier_attempts=self.attempt)


class Suspect(NamedTuple):
    """A sample that has failed, while no call that started later has been answered.

    Until one is, the fault may be the model's and not the sample's.
    """

    first: Failure
    last: Failure
    exhausted: bool


@dataclass
class Evidence:
    has_replied: bool
    suspects: dict[SampleKey, Suspect] = field(default_factory=dict)
    failures_in_a_row: int = 0
    # Items with a sample that used up its attempts while the model was up.
    failing_items: set[str] = field(default_factory=set)
    # The items and framings answered since this process began to call.
    answered_prompts: set[tuple[str, str]] = field(default_factory=set)
    last_answered_start: float = 0.0

    @property
    def suspect_items(self) -> set[str]:
        return {key.item_id for key in self.suspects}

    def note_reply(self, key: SampleKey, started_at: float) -> list[Suspect]:
        """Removes and returns the suspects that first failed before this call started."""
        self.has_replied, self.failures_in_a_row = True, 0
        self.last_answered_start = max(self.last_answered_start, started_at)
        self.answered_prompts.add((key.item_id, key.framing_id))
        self.suspects.pop(key, None)
        earlier = [k for k, one in self.suspects.items() if one.first.finished_at <= started_at]
        return [self.suspects.pop(k) for k in earlier]


def is_widespread(evidence: Evidence, *, other_items: bool) -> bool:
    """Whether so much fails that no new sample should be started."""
    if evidence.failures_in_a_row < _FEW_ITEMS:
        return False
    if not other_items and _only_prompts_rejected(evidence):
        return False
    items = [k.item_id for k in evidence.suspects if k.item_id not in evidence.failing_items]
    if _all_refused(evidence):
        return len(set(items)) >= _FEW_ITEMS
    enough_items = len(set(items)) >= (_MANY_ITEMS if other_items else _FEW_ITEMS)
    return enough_items and min(len(items), evidence.failures_in_a_row) >= _MANY_ITEMS


def is_outage(evidence: Evidence, *, unasked: bool) -> bool:
    """Whether the suspects failed because of the model, once no call is left in flight."""
    suspects = evidence.suspects.values()
    reasons = {suspect.last.reason for suspect in suspects}
    if not unasked and _only_prompts_rejected(evidence):
        return False
    if unasked or _all_refused(evidence) or reasons & {UNREACHABLE, "not_sent"}:
        return True
    if not evidence.has_replied:
        all_rejected = all(reason.startswith("http_4") for reason in reasons)
        return all_rejected or len(evidence.suspect_items) >= _FEW_ITEMS
    typical_start = median(suspect.first.started_at for suspect in suspects)
    outage_like = typical_start > evidence.last_answered_start or bool(reasons & _OUTAGE_REASONS)
    return outage_like and is_widespread(evidence, other_items=False)


def _only_prompts_rejected(evidence: Evidence) -> bool:
    """Whether the model has answered other prompts, and rejected these each time."""
    lost_access = _all_refused(evidence) and len(evidence.suspect_items) >= _FEW_ITEMS
    if lost_access or not evidence.answered_prompts:
        return False
    return not any(
        suspect.last.retryable or (key.item_id, key.framing_id) in evidence.answered_prompts
        for key, suspect in evidence.suspects.items()
    )


def _all_refused(evidence: Evidence) -> bool:
    return all(suspect.last.refused for suspect in evidence.suspects.values())
