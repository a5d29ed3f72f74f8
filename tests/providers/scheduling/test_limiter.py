"""A provider's limits, on a clock that jumps instead of sleeping."""

import asyncio
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from panelist.providers.scheduling.limiter import Limiter, backoff


@pytest.fixture(autouse=True)
def short_backoff():
    """The real waits cost nothing here."""


class JumpingLoop(asyncio.SelectorEventLoop):
    def __init__(self):
        super().__init__()
        self._now = 1000.0
        self._selector.select = self._jump

    def time(self):
        return self._now

    def _jump(self, seconds):
        assert seconds is not None, "every call waits, and nothing will wake one"
        self._now += seconds + 1e-9
        return []


def simulate(calls, respond, *, concurrency=8, rpm=None, patience=45, phase=0.0, latency=1.0):
    """`respond(number, in_flight)` gives True for a reply, or else the wait that a 429 names.

    Returns the start and the number in flight of each request, and the limiter.
    """
    requests, in_flight = [], 0

    async def call(limiter, clock, began):
        nonlocal in_flight
        answer = None
        while answer is not True:
            await limiter.acquire()
            if limiter.suspended is not None:
                limiter.release()
                return
            sent_at, in_flight = clock(), in_flight + 1
            requests.append((sent_at - began, in_flight))
            answer = respond(len(requests), in_flight)
            await asyncio.sleep(latency if answer is True else latency / 100)
            in_flight -= 1
            if answer is True:
                limiter.answered()
            elif limiter.limited(sent_at, answer):
                limiter.suspend("endless")
            limiter.release()

    async def main():
        clock = asyncio.get_running_loop().time
        limiter = Limiter(concurrency, rpm, patience, phase, clock=clock)
        await asyncio.gather(*(call(limiter, clock, clock()) for _ in range(calls)))
        return limiter

    with asyncio.Runner(loop_factory=JumpingLoop) as runner:
        limiter = runner.run(main())
    return [start for start, _ in requests], [count for _, count in requests], limiter


def always(number, in_flight):
    return True


@given(st.integers(1, 20), st.none() | st.floats(1, 6000), st.lists(st.booleans(), max_size=12))
def test_concurrency_and_rpm_hold_whatever_the_provider_answers(concurrency, rpm, limited):
    def respond(number, in_flight):
        return 0.5 if limited[number - 1 : number] == [True] else True

    starts, in_flight, _ = simulate(30, respond, concurrency=concurrency, rpm=rpm, patience=10**6)
    assert len(starts) == 30 + sum(limited)
    assert max(in_flight) <= concurrency
    assert all(b - a >= (60 / rpm if rpm else 0) - 1e-6 for a, b in pairwise(starts))


def test_rpm_is_used_in_full_and_a_phase_shifts_it():
    starts, _, _ = simulate(4, always, rpm=30, phase=0.5)
    assert starts == pytest.approx([1, 3, 5, 7])


def test_four_calls_go_first_and_the_rest_after_a_reply_or_a_second():
    assert simulate(6, always, latency=0.2)[0] == pytest.approx([0] * 4 + [0.2] * 2, abs=1e-6)
    assert simulate(6, always, latency=9)[0] == pytest.approx([0] * 4 + [1] * 2, abs=1e-6)


@pytest.mark.parametrize(("told", "least", "most"), [(7, 7, 7), (600, 600, 600), (None, 0.25, 0.5)])
def test_a_rate_limit_pauses_every_call(told, least, most):
    starts, _, _ = simulate(3, lambda number, _: told if number == 1 else True, concurrency=1)
    assert least <= starts[1] - 0.01 <= most + 1e-6


def test_concurrency_falls_at_a_limit_and_climbs_once_it_lifts():
    _, in_flight, _ = simulate(300, lambda number, _: 1 if number <= 4 else True, concurrency=16)
    assert (in_flight[4:7], max(in_flight)) == ([1, 1, 1], 16)


def test_a_provider_that_admits_a_fraction_is_seldom_overrun():
    starts, _, limiter = simulate(300, lambda _, count: count <= 4 or 1, concurrency=64)
    assert limiter.suspended is None
    assert 300 < len(starts) < 390


def test_a_wait_of_over_ten_minutes_is_not_waited_for():
    starts, _, limiter = simulate(5, lambda *_: 601, concurrency=1)
    assert (len(starts), limiter.suspended) == (1, "endless")


def test_a_limit_that_never_lifts_is_given_three_times_the_patience():
    starts, _, limiter = simulate(5, lambda *_: 0, concurrency=1, patience=45)
    assert limiter.suspended == "endless"
    assert starts[-2] <= 135 < starts[-1] + 0.01
    assert len(starts) < 25


@given(st.integers(1, 10**6))
def test_backoff_doubles_up_to_half_a_minute(failures):
    longest = {1: 0.5, 2: 1, 3: 2, 4: 4, 5: 8, 6: 16}.get(failures, 30)
    assert longest / 2 <= backoff(failures) <= longest
