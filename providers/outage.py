"""A circuit breaker for one model: it tells samples that fail from a model that is down.

    CLOSED ──failures are widespread──▶ OPEN ──calls in flight have ended──▶ PROBING
       ▲                                  │                                     │
       └─────────────a reply──────────────┴─────────────────────────────────────┘

It does no I/O and never sleeps. `ModelQueue` feeds it events and does what it answers.
"""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from ..schemas.journal import Call
from ..schemas.samples import SampleKey
from .exchange import UNREACHABLE
from .outage_rules import Evidence, Failure, Suspect, is_outage, is_widespread


class State(Enum):
    CLOSED = auto()  # calls start freely
    OPEN = auto()  # no new sample starts
    PROBING = auto()  # one call at a time tests whether the model is back


class Settled(NamedTuple):
    """What becomes of samples that have used up their attempts."""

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
        self.evidence = Evidence(has_replied)
        self._patience, self._clock = patience, clock
        self._asked_again: set[SampleKey] = set()
        self._probes = 0
        self._probe_until = 0.0

    def failed(self, failure: Failure, *, first: bool, last: bool) -> Settled:
        """An attempt failed. `first` and `last` give its place among the sample's attempts."""
        evidence, key = self.evidence, failure.call.key
        if first or key in evidence.suspects or failure.reason == UNREACHABLE:
            earlier = evidence.suspects.get(key)
            evidence.suspects[key] = Suspect(earlier.first if earlier else failure, failure, last)
            evidence.failures_in_a_row += 1
            return Settled()
        # The model has answered since this sample first failed, so the fault is the sample's.
        return self._settled([failure] if last else [], [])

    def answered(self, key: SampleKey, started_at: float) -> Settled:
        """A reply came. It closes the circuit, and settles what failed before its call started."""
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
        """A sample was dropped for another reason, such as the budget. It stays pending."""
        self.evidence.suspects.pop(key, None)

    def admits(self, *, other_items: bool) -> bool:
        """Whether a new sample may start. `other_items`: one waits whose item has not failed."""
        widespread = is_widespread(self.evidence, other_items=other_items)
        if self.state is not State.PROBING:
            self.state = State.OPEN if widespread else State.CLOSED
        return not widespread

    def drained(self, *, unasked: bool) -> Settled | Probe | Suspend:
        """No call is in flight and none may start. `unasked`: samples are still waiting."""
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
