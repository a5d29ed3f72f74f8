import asyncio
import time
from email.utils import formatdate
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from panelist.providers.faults import Action, assess
from panelist.providers.http import Exchange
from panelist.providers.worker_slice import WorkerSlice
from panelist.schemas.panel import Provider as Limits
from support.calling import collected, survey_on
from support.provider import ANSWER, Provider, error

RETRY_INFO = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "0.8s"}]
# Each gives the first reply, and the least wait that may follow it.
LIMITS = {
    "seconds": (lambda: error(429, {"Retry-After": "2"}), 2),
    "fraction": (lambda: error(429, {"Retry-After": "0.7"}), 0.7),
    "milliseconds": (lambda: error(429, {"retry-after-ms": "800", "Retry-After": "86400"}), 0.8),
    "date": (lambda: error(429, {"Retry-After": formatdate(time.time() + 2, usegmt=True)}), 1),
    "past date": (lambda: error(429, {"Retry-After": formatdate(0, usegmt=True)}), 0.25),
    "junk": (lambda: error(429, {"Retry-After": "soon"}), 0.25),
    "gemini": (lambda: error(429, message="quota: retry in 7.1403s", details=RETRY_INFO), 0.8),
    "credit in flight": (lambda: error(402, {"Retry-After": "0.6"}), 0.6),
}


@pytest.mark.parametrize(("limit", "least_wait"), LIMITS.values(), ids=LIMITS)
def test_a_rate_limit_holds_the_whole_provider_and_uses_no_attempt(
    tmp_path, provider, limit, least_wait
):
    provider.script = lambda hit: limit() if hit.number == 1 else ANSWER
    limits = {"max_attempts": 1, "concurrency": 1}
    done = collected(tmp_path, survey_on(provider, models=("a", "b"), limits=limits))
    assert done.statuses == {"answered": 8}
    assert provider.hits[1].at - provider.hits[0].at >= least_wait - 0.01


def test_a_very_long_wait_parks_the_provider(tmp_path, provider):
    provider.script = lambda hit: error(429, {"Retry-After": "86400"})
    done = collected(tmp_path, survey_on(provider, items=20))
    assert (done.statuses, len(provider.hits)) == ({"pending": 20}, 2)
    assert "wait of 86400 s" in done.stop_reasons


def test_a_limit_that_never_lifts_parks_the_provider(tmp_path, provider):
    provider.script = lambda hit: error(429, {"Retry-After": "0"})
    done = collected(tmp_path, survey_on(provider, items=20, limits={"patience": 0.2}))
    assert done.statuses == {"pending": 20}
    assert len(provider.hits) < 15


def test_a_provider_that_admits_a_fraction_fails_no_sample(tmp_path, provider):
    provider.delay = 0.02
    provider.script = lambda hit: (
        error(429, {"Retry-After": "0.1"}) if hit.in_flight > 4 else ANSWER
    )
    limits = {"concurrency": 64, "max_attempts": 1}
    done = collected(tmp_path, survey_on(provider, items=150, models=("a", "b"), limits=limits))
    assert done.statuses == {"answered": 300}
    assert 300 < len(provider.hits) < 420


def test_concurrency_climbs_again_once_the_limit_lifts(tmp_path, provider):
    provider.delay = 0.05
    provider.script = lambda hit: error(429, {"Retry-After": "0.05"}) if hit.number < 4 else ANSWER
    collected(tmp_path, survey_on(provider, items=300, limits={"concurrency": 16}))
    assert max(hit.in_flight for hit in provider.hits[3:6]) <= 2
    assert max(hit.in_flight for hit in provider.hits) == 16


def test_concurrency_holds_over_all_of_a_providers_models(tmp_path, provider):
    provider.delay = 0.05
    collected(tmp_path, survey_on(provider, items=20, models="abc", limits={"concurrency": 5}))
    assert max(hit.in_flight for hit in provider.hits) == 5
    assert {hit.model for hit in provider.hits[:20]} == set("abc")


def test_rpm_spaces_the_calls_of_all_models(tmp_path, provider):
    done = collected(tmp_path, survey_on(provider, items=6, models="ab", limits={"rpm": 600}))
    starts = sorted(attempt["started_at"].timestamp() for attempt in done.attempts)
    assert all(later - earlier >= 0.45 for earlier, later in pairwise(starts[::6]))


def test_a_slow_provider_holds_up_no_other(tmp_path, provider):
    async def wait_for_the_other(hit):
        while len(provider.hits) < 40:
            await asyncio.sleep(0.01)
        return ANSWER

    slow = Provider(wait_for_the_other)
    study = survey_on(provider, items=40)
    study["providers"]["slow"] = slow.entry(timeout=20, max_attempts=1)
    study["models"].insert(0, {"id": "b", "model": "openai/b", "provider": "slow"})
    assert collected(tmp_path, study).statuses == {"answered": 80}
    slow.close()


@given(st.text(), st.text(), st.binary())
def test_any_429_is_a_finite_wait(after, milliseconds, body):
    headers = {"retry-after": after, "retry-after-ms": milliseconds}
    finding = assess(Exchange(b"", 429, headers, body))
    assert finding.action is Action.WAIT
    assert finding.wait_seconds is None or 0 <= finding.wait_seconds < float("inf")


@given(st.integers(1, 200), st.integers(1, 40), st.integers(0, 10**6))
def test_shares_divide_samples_and_concurrency_exactly(concurrency, count, position):
    limits, shares = Limits(concurrency=concurrency), [WorkerSlice(n, count) for n in range(count)]
    assert sum(share.concurrency(limits) for share in shares) == concurrency
    (taker,) = [share for share in shares if share.takes(position, limits)]
    assert taker.concurrency(limits) > 0
