"""The cap, where a provider bills for more than a request shows."""

import asyncio

import pytest

from panelist.flows.closing import _overspent
from panelist.providers.budget.costs import available_usd
from panelist.providers.budget.reservations import Ramp
from panelist.providers.scheduling.outcome import Observer, StageOutcome
from panelist.tasks.collect.workers import collect_slice, grant_lease, rounds
from panelist.tasks.judge.stage import judge
from panelist.warehouse.records.ledger import Ledger
from support.calling import collected, survey_on
from support.provider import ANSWER, completion, error
from support.studies import benchmark

PRICE = {"input": 3, "output": 6}


def study_on(provider, format="openai", price=PRICE, models="a", **changes):
    provider.delay = 0.02
    settings, limits = {"max_tokens": 100}, {"concurrency": 32}
    study = survey_on(provider, format, items=40, models=models, settings=settings, limits=limits)
    for model in study["models"]:
        model["price"] = price
    return study | changes


def billing(read=20, written=10, **usage):
    body = completion("openai", "a", ANSWER, read, written)
    body["usage"] |= usage
    return lambda hit: body


def spent(done):
    return sum(attempt["cost_usd"] or 0 for attempt in done.attempts)


# Six cents a call.
SEARCHING = billing(read=20_000, written=0)


@pytest.mark.parametrize(
    ("script", "budget", "calls"),
    [(SEARCHING, 0.10, 1), (SEARCHING, 1, 16), (billing(read=0, written=5000), 0.2, 6)],
)
def test_the_first_call_shows_what_the_others_cost(tmp_path, provider, script, budget, calls):
    provider.script = script
    done = collected(tmp_path, study_on(provider), budget=budget)
    assert (len(provider.hits), done.outcome.short_of_money) == (calls, True)
    assert spent(done) <= budget
    collected(tmp_path)
    assert len(provider.hits) == calls


@pytest.mark.parametrize(("honest", "dear"), [(1, 1), (3, 1), (8, 3)])
def test_calls_in_flight_rise_gradually(tmp_path, provider, honest, dear):
    async def ignoring_max_tokens(hit):
        await asyncio.sleep(0.01 if hit.number <= honest else 0.1)
        return billing(written=10 if hit.number <= honest else 250_000)(hit)

    provider.script = ignoring_max_tokens
    collected(tmp_path, study_on(provider), budget=1)
    assert len(provider.hits) == honest + dear


def test_a_call_past_its_bound_lowers_the_calls_in_flight_again():
    async def most_at_once(ramp):
        counts = [0]

        async def call():
            async with ramp.place():
                counts.append(counts[-1] + 1)
                await asyncio.sleep(0)
                counts.append(counts[-1] - 1)

        await asyncio.gather(*(call() for _ in range(20)))
        return max(counts)

    async def check():
        for _ in range(100):
            ramp.step_up()
        assert await most_at_once(ramp) == 6
        ramp.start_again()
        assert await most_at_once(ramp) == 1

    ramp = Ramp(concurrency=6)
    asyncio.run(check())


def test_a_failed_first_call_lets_no_others_out(tmp_path, provider):
    provider.script = lambda hit: error(500) if hit.number < 3 else SEARCHING(hit)
    assert collected(tmp_path, study_on(provider), budget=0.1).statuses["answered"] == 1


def test_many_models_pass_a_small_cap_by_one_call_and_say_so(tmp_path, provider):
    provider.script = SEARCHING
    done = collected(tmp_path, study_on(provider, models="abcdef"), budget=0.1)
    assert len(provider.hits) == 2
    said = _overspent(done.run)[0]
    assert said == "The budget of $0.1 was exceeded by $0.02: the run has used $0.12."


def test_a_resume_probes_again(tmp_path, provider):
    collected(tmp_path, study_on(provider), budget=0.001)
    before, provider.script = len(provider.hits), SEARCHING
    collected(tmp_path, budget=0.1)
    assert 0 < before == len(provider.hits) - 1


def test_a_cap_that_held_is_not_said_to_be_passed(tmp_path, provider):
    done = collected(tmp_path, study_on(provider), budget=5)
    assert (done.statuses, _overspent(done.run)) == ({"answered": 40}, [])
    assert max(hit.in_flight for hit in provider.hits) > 1


def graded_on(provider):
    study = benchmark(providers={"mock": provider.entry(concurrency=32)})
    for who in (*study["models"], *study["graders"], study["adjudicator"]):
        who.update(provider="mock", price=PRICE, settings={"max_tokens": 100})
    return study


def test_graders_are_probed_too(tmp_path, provider):
    run = collected(tmp_path, graded_on(provider), budget=0.14).run
    before, provider.script = len(provider.hits), SEARCHING
    for _ in range(2):
        assert judge(run, "grader", StageOutcome(), Observer()).short_of_money
    assert (len(provider.hits) - before, available_usd(run) > 0) == (2, True)


def test_a_graders_blocked_prompt_is_not_tried_again_at_once(tmp_path, provider):
    run = collected(tmp_path, graded_on(provider)).run
    before, provider.script = len(provider.hits), lambda hit: error(400, code="content_filter")
    judge(run, "grader", StageOutcome(), Observer())
    assert len(provider.hits) - before == 2 * before


def test_one_worker_probes_for_all(tmp_path, provider):
    provider.script = SEARCHING
    run = collected(tmp_path, study_on(provider), budget=0).run
    with run.locked():
        run.update(budget_usd=0.1)
        for works in rounds(run, grant_lease(run), 4, again=False):
            outcomes = [collect_slice(work) for work in works]
    assert [outcome.short_of_money for outcome in outcomes] == [True] * 4
    assert (len(provider.hits), available_usd(run)) == (1, pytest.approx(0.04))


def test_a_price_for_each_call_is_reserved_and_charged(tmp_path, provider):
    study = study_on(provider, price={"input": 0, "output": 0, "per_call": 0.03})
    done = collected(tmp_path, study, budget=0.1)
    assert [sample["cost_usd"] for sample in done.samples if sample["text"]] == [0.03] * 3
    assert Ledger.read(done.run).cost_usd("a") == pytest.approx(0.09)


REPORTS = [
    {"cost": 0.03},
    {"cost": {"total_cost": 0.03}},
    {"cost_in_usd_ticks": 300_000_000},
    {"cost": 0.01, "is_byok": True, "cost_details": {"upstream_inference_cost": 0.02}},
]


@pytest.mark.parametrize("usage", REPORTS)
def test_a_reported_cost_goes_before_the_price(tmp_path, provider, usage):
    provider.script = billing(**usage)
    done = collected(tmp_path, study_on(provider), budget=0.1)
    assert (len(provider.hits), spent(done)) == (3, pytest.approx(0.09))


@pytest.mark.parametrize("cost", [-1, "0.5", True, 1e300, None, {}])
def test_a_cost_that_is_none_is_overlooked(tmp_path, provider, cost):
    provider.script = billing(cost=cost)
    study = study_on(provider)
    done = collected(tmp_path, study | {"items": study["items"][:1]})
    assert spent(done) == pytest.approx(120 / 1e6)


def test_a_router_needs_no_price_and_the_user_is_warned_first(tmp_path, provider, capsys):
    warned = []
    provider.script = lambda hit: warned.append(capsys.readouterr().err) or billing(cost=0.03)(hit)
    done = collected(tmp_path, study_on(provider, "openrouter", price=None), budget=0.1)
    assert "a: no bound on a call's cost can be known" in warned[0]
    assert spent(done) == pytest.approx(0.09)
    assert spent(collected(tmp_path, budget=0.2)) == pytest.approx(0.18)


def test_a_router_that_reports_nothing_is_suspended(tmp_path, provider):
    done = collected(tmp_path, study_on(provider, "openrouter", price=None), budget=0.1)
    assert len(provider.hits) == 1
    assert "did not say what its reply cost" in done.stop_reasons


def test_cached_and_reasoning_tokens_have_their_own_prices(tmp_path, provider):
    provider.script = billing(
        *(1000, 100),
        prompt_tokens_details={"cached_tokens": 600, "cache_write_tokens": 300},
        completion_tokens_details={"reasoning_tokens": 80},
    )
    study = study_on(provider, price=PRICE | {"cache_read": 1, "cache_write": 4, "reasoning": 10})
    done = collected(tmp_path, study | {"items": study["items"][:1]})
    assert spent(done) == pytest.approx((100 * 3 + 600 + 300 * 4 + 20 * 6 + 80 * 10) / 1e6)
