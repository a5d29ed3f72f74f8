"""A circuit breaker for one model, which distinguishes a few failing samples from an outage.

It opens when failures are widespread, probes once the calls in flight have ended, and closes on any
reply. It does no I/O: `ModelQueue` reports events to it and acts on what it returns.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from statistics import median
from typing import NamedTuple

from ...schemas.journal import Call
from ...schemas.samples import SampleKey
from ..exchange import UNREACHABLE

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
    # The provider's or the network's error message.
    detail: str = ""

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
class FailureHistory:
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


def is_widespread(evidence: FailureHistory, *, other_items: bool) -> bool:
    """Returns whether so many calls fail that no new sample should start."""
    if evidence.failures_in_a_row < _FEW_ITEMS:
        return False
    if not other_items and _only_prompts_rejected(evidence):
        return False
    items = [k.item_id for k in evidence.suspects if k.item_id not in evidence.failing_items]
    if _all_refused(evidence):
        return len(set(items)) >= _FEW_ITEMS
    enough_items = len(set(items)) >= (_MANY_ITEMS if other_items else _FEW_ITEMS)
    return enough_items and min(len(items), evidence.failures_in_a_row) >= _MANY_ITEMS


def is_outage(evidence: FailureHistory, *, unasked: bool) -> bool:
    """Returns whether the model caused the suspects' failures. No call may be in flight."""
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


def _only_prompts_rejected(evidence: FailureHistory) -> bool:
    """Returns whether the model has answered other prompts, and always rejected these."""
    lost_access = _all_refused(evidence) and len(evidence.suspect_items) >= _FEW_ITEMS
    if lost_access or not evidence.answered_prompts:
        return False
    return not any(
        suspect.last.retryable or (key.item_id, key.framing_id) in evidence.answered_prompts
        for key, suspect in evidence.suspects.items()
    )


def _all_refused(evidence: FailureHistory) -> bool:
    return all(suspect.last.refused for suspect in evidence.suspects.values())


class State(Enum):
    CLOSED = auto()  # calls start freely
    OPEN = auto()  # no new sample starts
    PROBING = auto()  # one call at a time tests whether the model is back


class Settled(NamedTuple):
    """Says which samples without attempts left to give up on, and which to ask again."""

    give_up: tuple[Failure, ...] = ()
    ask_again: tuple[Call, ...] = ()


class Probe(NamedTuple):
    """Wait, then make one call: on an item that has not failed, or else `fallback`."""

    number: int
    seconds_left: float
    fallback: Call


class Suspend(NamedTuple):
    """Stop calling this model, and leave its samples pending."""

    cause: Failure


class OutageDetector:
    def __init__(self, patience: float, clock: Callable[[], float], *, has_replied: bool) -> None:
        """`has_replied` says whether the model answered before the run was resumed."""
        self.state = State.CLOSED
        self.evidence = FailureHistory(has_replied)
        self._patience, self._clock = patience, clock
        self._asked_again: set[SampleKey] = set()
        self._probes = 0
        self._probe_until = 0.0

    def failed(self, failure: Failure, *, first: bool, last: bool) -> Settled:
        """Records a failed attempt. `first` and `last` say which of the sample's it is."""
        evidence, key = self.evidence, failure.call.key
        if first or key in evidence.suspects or failure.reason == UNREACHABLE:
            earlier = evidence.suspects.get(key)
            evidence.suspects[key] = Suspect(earlier.first if earlier else failure, failure, last)
            evidence.failures_in_a_row += 1
            return Settled()
        # The model has answered since this sample first failed, so the fault is the sample's.
        return self._settled([failure] if last else [], [])

    def answered(self, key: SampleKey, started_at: float) -> Settled:
        """Records a reply, which closes the circuit and settles earlier failures."""
        was_down = self.state is State.PROBING or is_widespread(self.evidence, other_items=True)
        self.state, self._probes = State.CLOSED, 0
        give_up, ask_again = [], []
        for suspect in self.evidence.note_reply(key, started_at):
            if suspect.exhausted:
                failure = suspect.last
                excused = (
                    was_down and failure.retryable and failure.call.key not in self._asked_again
                )
                if excused or failure.reason == UNREACHABLE:
                    ask_again.append(failure)
                else:
                    give_up.append(failure)
        return self._settled(give_up, ask_again)

    def unsent(self, key: SampleKey) -> None:
        """Forgets a sample that was dropped for another reason, such as the budget."""
        self.evidence.suspects.pop(key, None)

    def admits(self, *, other_items: bool) -> bool:
        """Returns whether a sample may start. `other_items` says if an unfailed item is waiting."""
        widespread = is_widespread(self.evidence, other_items=other_items)
        if self.state is not State.PROBING:
            self.state = State.OPEN if widespread else State.CLOSED
        return not widespread

    def drained(self, *, unasked: bool) -> Settled | Probe | Suspend:
        """Decides what to do when no call is in flight.

        `unasked` says if samples remain.
        """
        failures = [suspect.last for suspect in self.evidence.suspects.values()]
        if not failures or not is_outage(self.evidence, unasked=unasked):
            self.state = State.CLOSED
            self.evidence.suspects.clear()
            return self._settled(failures, [])
        now, latest = self._clock(), max(failures, key=lambda failure: failure.finished_at)
        if self.state is not State.PROBING:
            self.state, self._probe_until = State.PROBING, now + self._patience
        if now >= self._probe_until or not self.evidence.answered_prompts or not latest.retryable:
            self.state = State.OPEN
            return Suspend(latest)
        self._probes += 1
        fallback = failures[self._probes % len(failures)].next_call()
        return Probe(self._probes, self._probe_until - now, fallback)

    def _settled(self, give_up: list[Failure], ask_again: list[Failure]) -> Settled:
        self.evidence.failing_items.update(failure.call.key.item_id for failure in give_up)
        self._asked_again.update(failure.call.key for failure in ask_again)
        return Settled(tuple(give_up), tuple(failure.next_call() for failure in ask_again))
