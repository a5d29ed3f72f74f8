import asyncio
from email.utils import formatdate
from itertools import pairwise
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from panelist.providers.exchange import Exchange
from panelist.providers.responses.faults import Action, assess
from panelist.providers.scheduling.limiter import WorkerSlice
from panelist.schemas.parts.panel import Provider as Limits
from support.calling import collected, survey_on
from support.provider import ANSWER, Provider, error

RETRY_INFO = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "0.8s"}]
NOW = 1_800_000_000
# Each gives a status, headers and the fields of an error, and the wait that they name.
LIMITS = {
    "seconds": (429, {"retry-after": "2"}, {}, 2),
    "fraction": (429, {"retry-after": "0.7"}, {}, 0.7),
    "milliseconds": (429, {"retry-after-ms": "800", "retry-after": "86400"}, {}, 0.8),
    "date": (429, {"retry-after": formatdate(NOW + 2, usegmt=True)}, {}, 2),
    "past date": (429, {"retry-after": formatdate(0, usegmt=True)}, {}, None),
    "junk": (429, {"retry-after": "soon"}, {}, None),
    "gemini": (429, {}, {"message": "quota: retry in 7.1403s", "details": RETRY_INFO}, 0.8),
    "credit in flight": (402, {"retry-after": "0.6"}, {}, 0.6),
}


@pytest.mark.parametrize(("status", "headers", "fields", "wait"), LIMITS.values(), ids=LIMITS)
def test_the_wait_that_a_provider_names_is_read(monkeypatch, status, headers, fields, wait):
    monkeypatch.setattr(
        "panelist.providers.responses.faults.time", SimpleNamespace(time=lambda: NOW)
    )
    verdict = assess(Exchange(b"", status, headers, error(status, **fields).body))
    assert (verdict.action, verdict.wait_seconds) == (Action.WAIT, wait)


def test_a_rate_limit_uses_no_attempt(tmp_path, provider):
    provider.script = lambda hit: error(429, {"Retry-After": "0.01"}) if hit.turn == 1 else ANSWER
    limits = {"max_attempts": 1, "concurrency": 1}
    done = collected(tmp_path, survey_on(provider, models=("a", "b"), limits=limits))
    assert (done.statuses, len(provider.hits)) == ({"answered": 8}, 16)


def test_a_very_long_wait_suspends_the_provider(tmp_path, provider):
    provider.script = lambda hit: error(429, {"Retry-After": "86400"})
    done = collected(tmp_path, survey_on(provider, items=20))
    assert (done.statuses, len(provider.hits)) == ({"pending": 20}, 2)
    assert "wait of 86400 s" in done.stop_reasons


def test_a_limit_that_never_lifts_suspends_the_provider(tmp_path, provider):
    provider.script = lambda hit: error(429, {"Retry-After": "0"})
    done = collected(tmp_path, survey_on(provider, items=20, limits={"patience": 0.02}))
    assert done.statuses == {"pending": 20}
    assert len(provider.hits) < 15


def test_a_provider_that_admits_a_fraction_fails_no_sample(tmp_path, provider):
    provider.delay = 0.02
    provider.script = lambda hit: (
        error(429, {"Retry-After": "0.01"}) if hit.in_flight > 4 else ANSWER
    )
    limits = {"concurrency": 64, "max_attempts": 1}
    done = collected(tmp_path, survey_on(provider, items=30, models=("a", "b"), limits=limits))
    assert done.statuses == {"answered": 60}
    assert len(provider.hits) > 60


def test_concurrency_holds_over_all_of_a_providers_models(tmp_path, provider):
    provider.delay = 0.05
    collected(tmp_path, survey_on(provider, items=20, models="abc", limits={"concurrency": 5}))
    assert max(hit.in_flight for hit in provider.hits) == 5
    assert {hit.model for hit in provider.hits[:20]} == set("abc")


def test_rpm_spaces_the_calls_of_all_models(tmp_path, provider):
    done = collected(tmp_path, survey_on(provider, items=6, models="ab", limits={"rpm": 3000}))
    starts = sorted(attempt["started_at"].timestamp() for attempt in done.attempts)
    assert all(later - earlier >= 0.09 for earlier, later in pairwise(starts[::6]))


def test_a_slow_provider_delays_no_other(tmp_path, provider):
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
    verdict = assess(Exchange(b"", 429, headers, body))
    assert verdict.action is Action.WAIT
    assert verdict.wait_seconds is None or 0 <= verdict.wait_seconds < float("inf")


@given(st.integers(1, 200), st.integers(1, 40), st.integers(0, 10**6))
def test_slices_divide_samples_and_concurrency_exactly(concurrency, count, position):
    limits, slices = Limits(concurrency=concurrency), [WorkerSlice(n, count) for n in range(count)]
    assert sum(part.concurrency(limits) for part in slices) == concurrency
    (taker,) = [part for part in slices if part.takes(position, limits)]
    assert taker.concurrency(limits) > 0
