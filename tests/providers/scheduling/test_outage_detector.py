"""The circuit breaker alone, fed with events on a clock that the test moves."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from panelist.providers.scheduling.outage import (
    Failure,
    OutageDetector,
    Probe,
    Settled,
    State,
    Suspend,
)
from panelist.schemas.journal import Call, single_turn
from panelist.schemas.samples import SampleKey

PATIENCE = 45
OK = "ok"


class Model:
    """Makes calls one after another, of one attempt and one second each."""

    def __init__(self, has_replied=False):
        self.now = 0.0
        self.detector = OutageDetector(PATIENCE, lambda: self.now, has_replied=has_replied)
        self.sessions = Counter()
        self.given_up, self.asked_again, self.answered = [], [], []

    def new_call(self, item):
        self.sessions[item] += 1
        return Call(SampleKey("m", str(item), "f", self.sessions[item]), single_turn("?"))

    def make(self, call, result):
        started_at, self.now = self.now, self.now + 1
        if result == OK:
            self.answered.append(call.key)
            return self.note(self.detector.answered(call.key, started_at))
        reason = result if isinstance(result, str) else f"http_{result}"
        retryable, refused = result not in (400, 403, 404), result in (403, 404)
        number = call.earlier_attempts + 1
        failure = Failure(call, number, reason, retryable, refused, started_at, self.now)
        return self.note(self.detector.failed(failure, first=True, last=True))

    def note(self, settled):
        self.given_up += [failure.call.key for failure in settled.give_up]
        self.asked_again += settled.ask_again

    def play(self, results):
        """Each result is on an item of its own, unless it is a pair of item and result."""
        for result in results:
            item, result = result if isinstance(result, tuple) else (self.now, result)
            self.make(self.new_call(item), result)
        return self


@pytest.mark.parametrize(
    ("results", "state"),
    [
        ([OK] + [503] * 7, State.CLOSED),
        ([OK] + [503] * 8, State.OPEN),
        ([OK] + [400] * 8, State.OPEN),
        ([OK] + [404] * 2, State.CLOSED),
        ([OK] + [404] * 3, State.OPEN),
        ([OK] + [("a", 503), ("b", 503)] * 10, State.CLOSED),
        ([503] * 7 + [OK] + [503] * 7, State.CLOSED),
        ([503] * 8 + [OK], State.CLOSED),
        # Items that are known to fail on their own say nothing of the model.
        ([*((n, 404) for n in "ab"), OK, *((n, 404) for n in "abc")], State.CLOSED),
    ],
)
def test_when_the_circuit_opens(results, state):
    detector = Model().play(results).detector
    assert detector.admits(other_items=True) == (state is State.CLOSED)
    assert detector.state is state


@pytest.mark.parametrize(
    ("results", "unasked", "decision", "given_up"),
    [
        ([OK], False, Settled, 0),
        ([OK, 500], False, Settled, 1),
        ([500, 500], False, Settled, 2),
        ([500] * 3, False, Suspend, 0),
        ([400], False, Suspend, 0),
        (["unreachable"], False, Suspend, 0),
        ([OK, "unreachable"], False, Probe, 0),
        ([OK] + [503] * 7, False, Settled, 7),
        ([OK] + [503] * 8, False, Probe, 0),
        ([OK] + [503] * 8, True, Probe, 0),
        ([OK] + [400] * 8, False, Settled, 8),
        ([OK] + [400] * 8, True, Suspend, 0),
        ([OK, 403], False, Settled, 1),
        ([OK] + [403] * 3, False, Suspend, 0),
        ([("a", OK), ("a", 403)], False, Suspend, 0),
    ],
)
def test_what_is_decided_when_no_call_is_left(results, unasked, decision, given_up):
    model = Model().play(results)
    decided = model.detector.drained(unasked=unasked)
    assert type(decided) is decision
    assert len(model.given_up) + len(getattr(decided, "give_up", ())) == given_up


def test_probes_go_on_for_the_patience_and_no_longer():
    model, left = Model().play([OK] + [503] * 8), []
    while isinstance(decided := model.detector.drained(unasked=True), Probe):
        assert model.detector.state is State.PROBING
        left.append(decided.seconds_left)
        model.now += 14
        model.make(decided.fallback, 502)
    assert (left, decided.cause.reason, model.given_up) == ([45, 30, 15], "http_502", [])


def test_an_outage_excuses_a_sample_once():
    model = Model().play([OK] + [503] * 8 + [OK])
    again, model.asked_again = model.asked_again, []
    assert ([call.earlier_attempts for call in again], model.given_up) == ([1] * 8, [])
    for call in again:
        model.make(call, 503)
    model.play([OK])
    assert (model.given_up, model.asked_again) == ([call.key for call in again], [])


def test_a_reply_to_an_earlier_call_settles_nothing():
    model = Model().play([OK, 500])
    assert model.detector.answered(model.new_call("slow").key, started_at=0.5) == Settled()
    assert len(model.play([OK]).given_up) == 1


RESULTS = st.sampled_from([OK, 400, 403, 500, 503, "timeout", "unreachable"])
STREAKS = st.lists(st.tuples(RESULTS, st.integers(1, 12)), min_size=1, max_size=10)


@given(STREAKS, st.integers(1, 15), st.integers(1, 3), st.booleans())
def test_every_sample_has_one_fate_and_a_run_always_ends(streaks, items, sessions, has_replied):
    script = [result for result, count in streaks for _ in range(count)]
    model, last = Model(has_replied), {}
    waiting = [model.new_call(item) for item in range(items) for _ in range(sessions)]
    keys, detector = {call.key for call in waiting}, model.detector

    def make(call):
        last[call.key] = script.pop(0) if len(script) > 1 else script[0]
        model.make(call, last[call.key])
        assert last[call.key] != OK or detector.state is State.CLOSED
        waiting.extend(model.asked_again)
        model.asked_again.clear()

    while True:
        assert model.now < 1000
        if waiting and detector.admits(other_items=True):
            make(waiting.pop(0))
        elif isinstance(decided := detector.drained(unasked=bool(waiting)), Probe):
            assert model.answered and 0 < decided.seconds_left <= PATIENCE
            make(decided.fallback)
        else:
            break
    if isinstance(decided, Settled):
        model.note(decided)
        assert not waiting
    pending = [*detector.evidence.suspects, *(call.key for call in waiting)]
    assert sorted(model.answered + model.given_up + pending) == sorted(keys)
    assert bool(pending) == isinstance(decided, Suspend)
    assert "unreachable" not in {last[key] for key in model.given_up}
