"""Dead keys, empty balances, unknown models and outages leave samples pending, never failed."""

import json
import random
import threading

import pytest
from aiohttp import web

from panelist.providers.scheduling.outage import OutageDetector
from panelist.providers.scheduling.outcome import Observer, StageOutcome
from panelist.tasks.judge.calls import awaited
from panelist.tasks.judge.stage import judge
from support.calling import collected, survey_on
from support.provider import ANSWER, Provider, error
from support.studies import benchmark

SPEND_CAP = {"error_code": "enforced_spend_limit_reached"}
DEAD = {
    "openai key": ("openai", 401, {"code": "invalid_api_key"}, "refused the key"),
    "gemini key": ("gemini", 400, {"details": [{"reason": "API_KEY_INVALID"}]}, "refused the key"),
    "openai quota": ("openai", 429, {"code": "insufficient_quota"}, "no balance"),
    "router credit": ("openai", 402, {}, "no balance"),
    "credit in a 200": ("openai", 200, {"code": 402}, "no balance"),
    "anthropic cap": ("anthropic", 429, {"details": SPEND_CAP}, "no balance"),
    "anthropic limit": (
        *("anthropic", 400),
        {"message": "You have reached your specified API usage limits."},
        "no balance",
    ),
    "unknown model": ("openai", 404, {}, "Check the model's name"),
    "forbidden model": ("anthropic", 403, {}, "may use this model"),
    "rejected setting": ("openai", 400, {"message": "No temperature."}, "No temperature"),
    "outage": ("gemini", 503, {}, "Resume when it is back"),
}


@pytest.mark.parametrize(("format", "status", "fields", "advice"), DEAD.values(), ids=DEAD)
def test_a_dead_provider_is_suspended_and_the_others_finish(
    tmp_path, provider, format, status, fields, advice
):
    dead = Provider(lambda hit: error(status, **fields))
    study = survey_on(provider, items=20, sessions=5)
    study["providers"]["dead"] = dead.entry(format, concurrency=64, max_attempts=2)
    study["models"].append({"id": "b", "model": f"{format}/b", "provider": "dead"})
    done = collected(tmp_path, study)
    assert done.statuses == {"answered": 100, "pending": 100}
    assert advice in done.stop_reasons
    assert len(dead.hits) <= 20
    dead.script = lambda hit: ANSWER
    assert collected(tmp_path).statuses == {"answered": 200}
    assert len(provider.hits) == 100
    dead.close()


def test_an_unknown_model_suspends_only_itself(tmp_path, provider):
    pinned = {"detail": "Server is pinned to a."}
    provider.script = lambda hit: (
        ANSWER if hit.model == "a" else web.json_response(pinned, status=400)
    )
    done = collected(tmp_path, survey_on(provider, items=12, models=("a", "b")))
    assert done.statuses == {"answered": 12, "pending": 12}
    assert "Model b is suspended after http_400 (Server is pinned to a)" in done.stop_reasons


def test_a_server_that_is_not_running_fails_no_sample(tmp_path, provider):
    study = survey_on(provider, items=1, limits={"max_attempts": 2})
    provider.close()
    done = collected(tmp_path, study)
    assert done.verdict("s1") == ("pending", "unreachable")
    assert "server is running" in done.stop_reasons


@pytest.mark.parametrize("status", [500, 529])
def test_a_long_outage_midway_leaves_the_rest_pending(tmp_path, provider, status):
    provider.script = lambda hit: ANSWER if hit.number <= 30 else error(status)
    limits = {"max_attempts": 2, "patience": 0.2, "concurrency": 16}
    done = collected(tmp_path, survey_on(provider, items=40, sessions=5, limits=limits))
    assert done.statuses == {"answered": 30, "pending": 170}
    assert len(provider.hits) < 170
    assert f"suspended after http_{status}" in done.stop_reasons


def test_an_outage_that_outlasts_every_attempt_is_ridden_out(tmp_path, provider, monkeypatch):
    back = threading.Event()

    def script(hit):
        return error(503) if hit.number > 30 and not back.is_set() else ANSWER

    def drained(detector, **facts):
        back.set()
        return decide(detector, **facts)

    # The model comes back only when every call in flight has used up its attempts.
    provider.script, decide = script, OutageDetector.drained
    monkeypatch.setattr(OutageDetector, "drained", drained)
    done = collected(
        tmp_path, survey_on(provider, items=20, sessions=5, limits={"max_attempts": 2})
    )
    assert (done.statuses, done.stop_reasons) == ({"answered": 100}, "")
    assert max(attempt["attempt"] for attempt in done.attempts) > 2


def test_items_that_always_fail_are_not_taken_for_an_outage(tmp_path, provider):
    poison = {"s1", "s2", "s3", "s11", "s20"}
    provider.script = lambda hit: error(500) if hit.prompt in poison else ANSWER
    done = collected(
        tmp_path, survey_on(provider, items=20, sessions=5, limits={"max_attempts": 2})
    )
    assert (done.statuses, done.stop_reasons) == ({"answered": 75, "transport": 25}, "")
    assert len(provider.hits) == 75 + 25 * 2


def test_a_flaky_provider_loses_nothing_and_is_paid_once(tmp_path, provider):
    luck = random.Random(1)
    provider.script = lambda hit: error(502) if hit.turn < 4 and luck.random() < 0.3 else ANSWER
    done = collected(tmp_path, survey_on(provider, items=300, limits={"concurrency": 50}))
    assert done.statuses == {"answered": 300}
    assert len(done.attempts) == len(provider.hits) > 350
    assert sum(attempt["outcome"] == "reply" for attempt in done.attempts) == 300


def test_giving_up_makes_transport_of_what_is_pending(tmp_path, provider):
    provider.script = lambda hit: error(404)
    collected(tmp_path, survey_on(provider, items=12))
    hits = len(provider.hits)
    done = collected(tmp_path, give_up=True)
    assert (done.statuses, len(provider.hits)) == ({"transport": 12}, hits)
    assert {sample["reason"] for sample in done.samples} == {"http_404", "not_asked"}


def test_no_call_starts_after_the_window_closes(tmp_path, provider):
    provider.delay = 0.3
    done = collected(
        tmp_path, survey_on(provider, items=40, window="2s", limits={"concurrency": 1})
    )
    closes = done.run.record.started_at.timestamp() + 2
    assert all(attempt["started_at"].timestamp() <= closes for attempt in done.attempts)
    assert done.statuses["answered"] == len(provider.hits) < 10
    assert done.verdict("s40") == ("transport", "window_closed")
    assert collected(tmp_path, retry_transport=True).statuses == done.statuses


@pytest.mark.parametrize(("status", "poison"), [(400, {"s10", "s11", "s12"}), (403, {"s12"})])
@pytest.mark.parametrize("concurrency", [1, 8])
def test_prompts_that_are_rejected_fail_alone_even_at_the_end(
    tmp_path, provider, status, poison, concurrency
):
    provider.script = lambda hit: error(status) if hit.prompt in poison else ANSWER
    done = collected(
        tmp_path, survey_on(provider, items=12, sessions=3, limits={"concurrency": concurrency})
    )
    failed = 3 * len(poison)
    assert (done.statuses, done.stop_reasons) == (
        {"answered": 36 - failed, "transport": failed},
        "",
    )
    assert collected(tmp_path, retry_transport=True).statuses == done.statuses


def test_access_lost_on_a_prompt_that_was_answered_suspends_the_model(tmp_path, provider):
    provider.script = lambda hit: ANSWER if hit.number <= 3 else error(403)
    done = collected(tmp_path, survey_on(provider, items=1, sessions=9, limits={"concurrency": 1}))
    assert done.statuses == {"answered": 3, "pending": 6}
    assert "--give-up" in done.stop_reasons


def test_rejected_prompts_do_not_keep_others_from_their_retry(tmp_path, provider):
    poison = {f"s{n}" for n in range(2, 26, 2)}

    def script(hit):
        if hit.prompt == "s27" and hit.turn == 1:
            return error(500)
        return error(400) if hit.prompt in poison else ANSWER

    provider.script = script
    study = survey_on(provider, items=30, limits={"concurrency": 1, "max_attempts": 1})
    assert collected(tmp_path, study).statuses == {"answered": 17, "transport": 13}
    assert collected(tmp_path, retry_transport=True).statuses == {"answered": 18, "transport": 12}


def test_prompts_that_a_grader_rejects_do_not_block_its_others(tmp_path, provider):
    grades = {name: {"level": "meets", "reason": "Fine."} for name in ("accuracy", "scope")}

    def script(hit):
        if hit.model == "first" and "Too long" in hit.prompt:
            return error(400)
        return "An answer." if hit.model == "a" else json.dumps({"grades": grades, "claims": {}})

    provider.script = script
    items = [{"id": f"q{n}", "text": f"{'Too long' if n < 10 else 'Fine'} {n}?"} for n in range(13)]
    study = benchmark(items=items, areas=[], providers={"openai": provider.entry(concurrency=1)})
    run = collected(tmp_path, study | {"models": study["models"][:1]}).run
    for _ in range(2):
        judge(run, "grader", StageOutcome(), Observer())
    assert awaited(run) == {"first": 10}


def test_an_unreadable_verdict_is_not_shown_as_done(tmp_path, provider, capsys):
    provider.script = lambda hit: "Looks fine to me."
    run = collected(tmp_path, benchmark(providers={"openai": provider.entry(max_attempts=2)})).run
    judge(run, "grader", StageOutcome(), Observer())
    assert "judge first: done 0/8, failed 0, errors 16" in capsys.readouterr().err
