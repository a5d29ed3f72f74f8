"""What a job holds, what it costs, and what becomes of its lines."""

import json
import os
import signal
import time

import pytest
from aiohttp import web

import panelist
from panelist.api.status import status_of
from panelist.providers.batch.apis import APIS
from panelist.providers.budget.costs import Tariffs, spent_in
from panelist.providers.scheduling.outcome import Observer, StageOutcome
from panelist.schemas.errors import InputError
from panelist.schemas.study import Study
from panelist.tasks.classify.reader_calls import ask_reader
from panelist.tasks.freeze.plan import plan
from panelist.warehouse.home import Home
from panelist.warehouse.records.batch_jobs import open_jobs
from support.batch_provider import KEY, failure
from support.calling import collected, survey_on
from support.provider import ANSWER, Provider, completion, error
from support.studies import write_study

# A reply of the loopback provider has 10 tokens, so it costs $0.01, or $0.005 in a job.
PRICE = {"input": 0, "output": 1000}


def priced(provider, format="openai", models=("a",), **changes):
    """A call's worst case is $0.02, or $0.01 in a job."""
    study = survey_on(provider, format, models=models, settings={"max_tokens": 20}, **changes)
    return study | {"models": [model | {"price": PRICE} for model in study["models"]]}


def sizes(provider):
    return [len(job.lines) for job in provider.jobs]


def spent(run):
    return spent_in(run.journal(), Tariffs(run))


def test_a_line_is_the_ordinary_request_at_half_its_price(tmp_path, provider, format):
    study = priced(provider, format, system_prompt='Be "brief".\n税 \u2028')
    batched = collected(tmp_path, study)
    (tmp_path / "direct").mkdir()
    study["providers"]["mock"]["batch"] = False
    direct = collected(tmp_path / "direct", study)
    bodies = [sorted(a["request"] for a in one.attempts) for one in (batched, direct)]
    assert bodies[0] == bodies[1]
    assert [line.body for line in provider.jobs[0].lines] == [*map(json.loads, bodies[0])]
    for done, each in ((batched, 0.005), (direct, 0.01)):
        assert [row["cost_usd"] for row in done.samples + done.attempts] == [each] * 8
        assert status_of(done.run).models[0].cost_usd == pytest.approx(4 * each)
        assert spent(done.run) == pytest.approx(4 * each)
    assert not [p for p in batched.run.path.rglob("*.jsonl") if KEY.encode() in p.read_bytes()]


def test_results_are_matched_by_id(tmp_path, provider, format):
    provider.script = lambda line: ANSWER.replace("Scripted.", line.prompt)
    done = collected(tmp_path, survey_on(provider, format))
    assert {s["item_id"]: s["rationale"] for s in done.samples} == {
        f"s{n}": f"s{n}" for n in range(1, 5)
    }


def test_plan_halves_the_price(tmp_path, provider):
    plans = [
        plan(Home(tmp_path), Study.model_validate(priced(provider, limits={"batch": b})), tmp_path)
        for b in (True, False)
    ]
    assert [p.worst_case_cost_usd for p in plans] == pytest.approx([0.04, 0.08])
    assert plans[0].expected_cost_usd == plans[1].expected_cost_usd / 2
    assert [p.models[0].batch for p in plans] == [True, False]
    assert plans[0].protocol_hash == plans[1].protocol_hash


def test_failed_lines_go_in_later_rounds_or_are_given_up(tmp_path, provider, format):
    faults = {"s1": [400] * 9, "s2": [500, 429], "s3": [500] * 9}
    provider.script = lambda line: [*faults.get(line.prompt, []), ANSWER][line.turn - 1]
    done = collected(tmp_path, survey_on(provider, format))
    assert sizes(provider) == [4, 2, 2, 1]
    assert done.verdict("s1") == ("transport", "http_400")
    assert done.verdict("s3") == ("transport", "http_500")
    assert done.statuses == {"answered": 2, "transport": 2}
    provider.script = lambda line: ANSWER
    collected(tmp_path, retry_transport=True, batches="leave")
    assert collected(tmp_path).statuses == {"answered": 4}


def test_a_model_whose_lines_all_fail_is_suspended(tmp_path, provider, format):
    provider.script = lambda line: 404
    done = collected(tmp_path, survey_on(provider, format))
    assert (done.statuses, sizes(provider)) == ({"pending": 4}, [4])
    assert "Check the model's name" in done.stop_reasons


@pytest.mark.parametrize("how", ["expired", "cancelled"])
def test_lines_that_never_ran_stay_pending(tmp_path, provider, format, how):
    provider.hold = True
    run = collected(tmp_path, priced(provider, format), batches="leave").run
    assert spent(run) == pytest.approx(0.04)
    assert [(job.job_id is None, job.calls) for job in status_of(run).batch_jobs] == [(False, 4)]
    if how == "expired":
        provider.end(provider.jobs[0], how, lines=2)
    done = collected(tmp_path, batches="cancel" if how == "cancelled" else "wait")
    # Gemini gives no results then, and what it had run is counted at its worst.
    kept, usd = (0, 0.02) if format == "gemini" else (2, 0.01)
    assert (done.statuses["pending"], len(provider.jobs)) == (4 - kept, 1)
    assert f"{how} with {4 - kept} of 4 calls unanswered" in done.stop_reasons
    assert spent(done.run) == pytest.approx(usd)
    provider.hold = False
    assert collected(tmp_path).statuses == {"answered": 4}
    assert sizes(provider) == [4, 4 - kept]


def test_jobs_are_split_to_the_providers_limits(tmp_path, provider, format, monkeypatch):
    monkeypatch.setattr(APIS[format], "max_lines", 3)
    monkeypatch.setattr(APIS[format], "max_bytes", 10_000)
    study = survey_on(provider, format, items=8)
    study["items"][4]["text"], study["items"][5]["text"] = "x" * 6000, "y" * 6000
    assert collected(tmp_path, study).statuses == {"answered": 8}
    assert sizes(provider) == [3, 2, 3]


def test_a_full_queue_gets_smaller_jobs(tmp_path, provider, format):
    provider.most_queued = 3
    assert collected(tmp_path, survey_on(provider, format, items=12)).statuses == {"answered": 12}
    assert set(provider.sent.values()) == {1}


def test_a_queue_with_no_room_stops_the_model(tmp_path, provider, format):
    provider.most_queued = 0
    done = collected(tmp_path, priced(provider, format))
    assert "no room in its batch queue" in done.stop_reasons
    assert (done.statuses, spent(done.run)) == ({"pending": 4}, 0)
    provider.most_queued, refused = None, len(provider.jobs)
    assert collected(tmp_path).statuses == {"answered": 4}
    assert sizes(provider)[refused:] == [4]


def test_an_empty_gemini_account_is_no_full_queue(tmp_path, provider):
    words = "Your project has exceeded its monthly spending cap."
    provider.before["create"] = lambda _: error(429, message=words)
    done = collected(tmp_path, survey_on(provider, "gemini"))
    assert ("no balance" in done.stop_reasons, provider.steps["create"]) == (True, 1)


def test_a_gemini_job_goes_under_v1beta_although_calls_go_under_v1alpha(tmp_path, provider):
    limits = {"api_base": f"{provider.address}/v1alpha"}
    done = collected(tmp_path, survey_on(provider, "gemini", limits=limits))
    assert (done.statuses, sizes(provider)) == ({"answered": 4}, [4])


def test_a_providers_headers_go_with_every_request_about_a_job(tmp_path, provider, format):
    seen = []
    for step in ("upload", "create", "list", "poll", "results"):
        provider.before[step] = lambda request: seen.append(request.headers.get("x-team"))
    study = survey_on(provider, format, limits={"headers": {"X-Team": "polling-desk"}})
    run = collected(tmp_path, study).run
    assert seen == ["polling-desk"] * provider.steps.total() != []
    assert "polling-desk" not in str(list(run.journal()))


def test_jobs_fit_the_budget_and_models_share_it(tmp_path, provider):
    held = []

    def note_worst_case(request):
        lines = [(len(job.lines), job.state) for job in provider.jobs]
        held.append(sum(n * (0.01 if state == "running" else 0.005) for n, state in lines))

    provider.after["create"] = note_worst_case
    done = collected(tmp_path, priced(provider, models=("a", "b"), items=20), budget=0.1)
    assert max(held) <= 0.1 + 1e-9
    assert sizes(provider)[:2] == [1, 1] and max(sizes(provider)) > 1
    assert (done.statuses["answered"], done.outcome.short_of_money) == (19, True)
    assert min(model.replied for model in status_of(done.run).models) >= 5
    assert collected(tmp_path, budget=1).statuses == {"answered": 40}


def test_an_open_job_holds_its_part_of_the_budget_across_resumes(tmp_path, provider):
    provider.hold = True
    collected(tmp_path, priced(provider, items=6), batches="leave", budget=0.035)
    provider.end(provider.jobs[0])
    for _ in range(2):
        waiting = collected(tmp_path, batches="leave")
        assert (sizes(provider), waiting.outcome.short_of_money) == ([1, 3], False)
    provider.hold = False
    assert collected(tmp_path).statuses == {"answered": 6}


def test_a_first_line_shows_a_cost_past_the_worst_case(tmp_path, provider):
    provider.script = lambda line: completion("openai", "a", ANSWER, written=100)
    done = collected(tmp_path, priced(provider, items=20), budget=0.22)
    assert spent(done.run) == pytest.approx(0.2)


def test_follow_ups_go_in_rounds(tmp_path, provider, format):
    framing = {"id": "plain", "prompt": "{{ item.text }}", "followups": ["Sure? {{ item.text }}"]}
    collected(tmp_path, survey_on(provider, format, framings=[framing]), batches="leave")
    assert collected(tmp_path, batches="leave").statuses == {"pending": 4}
    assert collected(tmp_path, batches="leave").statuses == {"answered": 4}
    assert sizes(provider) == [4, 4]
    assert all("Scripted." in json.dumps(line.body) for line in provider.jobs[1].lines)


def test_a_job_sent_inside_the_window_is_kept_after_it(tmp_path, provider, monkeypatch):
    provider.hold = True
    collected(tmp_path, survey_on(provider, window="1h"), batches="leave")
    monkeypatch.setattr("time.time", lambda now=time.time: now() + 7200)
    assert collected(tmp_path, batches="leave").statuses == {"pending": 4}
    provider.end(provider.jobs[0], "expired", lines=3)
    done = collected(tmp_path)
    assert (done.statuses["answered"], done.verdict("s4")) == (3, ("transport", "window_closed"))
    assert sizes(provider) == [4]


def test_ctrl_c_leaves_the_job_open(tmp_path, provider):
    provider.hold = True
    provider.after["create"] = lambda _: os.kill(os.getpid(), signal.SIGINT)
    stopped = collected(tmp_path, survey_on(provider))
    assert stopped.outcome.interrupted
    assert [job.job_id for job in open_jobs(stopped.run)] == ["job1"]


def test_an_open_job_is_taken_up_though_batch_is_switched_off(tmp_path, provider):
    collected(tmp_path, survey_on(provider), batches="leave")
    done = collected(tmp_path, survey_on(provider, limits={"batch": False}))
    assert (done.statuses, provider.hits) == ({"answered": 4}, [])


def test_what_cannot_go_with_a_job_is_refused(tmp_path, provider):
    with pytest.raises(InputError, match="--dask"):
        collected(tmp_path, survey_on(provider), dask="2")
    other = survey_on(provider) | {"models": [{"id": "a", "model": "groq/a", "provider": "mock"}]}
    with pytest.raises(InputError, match=r"models\[a\]: its provider has batch: true"):
        plan(Home(tmp_path), Study.model_validate(other), write_study(tmp_path, other))
    collected(tmp_path, survey_on(provider), batches="leave")
    with pytest.raises(InputError, match="panelist cancel r1"):
        collected(tmp_path, give_up=True)
    with pytest.raises(InputError, match="paid for twice"):
        panelist.run(tmp_path / "study.yaml", tmp_path / "home", reuse="r1")


@pytest.mark.parametrize(
    ("status", "words"), [(401, "refused the key"), (404, "did not accept a batch job")]
)
def test_a_refused_job_leaves_nothing_open(tmp_path, provider, format, status, words):
    provider.before["create"] = lambda _: failure(format, status)
    done = collected(tmp_path, priced(provider, format))
    assert words in done.stop_reasons
    assert (open_jobs(done.run), spent(done.run), provider.steps["create"]) == ([], 0, 1)


@pytest.mark.parametrize(
    ("format", "step"), [("gemini", "upload"), *((f, "results") for f in APIS)]
)
def test_nothing_goes_to_another_host(tmp_path, provider, format, step):
    other = Provider()
    headers = {"location": other.address, "x-goog-upload-url": other.address}
    status = 302 if step == "results" else 200
    provider.before[step] = lambda _: web.Response(status=status, headers=headers)
    done = collected(tmp_path, survey_on(provider, format, limits={"patience": 0}))
    other.close()
    assert f"it points to {other.address}" in done.stop_reasons
    assert other.requests == 0


def test_the_reader_goes_in_a_job_of_its_own(tmp_path, provider):
    reading = '{"status": "answered", "answer": -1}'
    provider.script = lambda line: reading if line.model == "clerk" else f"Hm, {line.prompt}"
    reader = {"id": "clerk", "model": "openai/clerk", "provider": "mock"}
    run = collected(tmp_path, survey_on(provider, reader=reader)).run
    ask_reader(run, StageOutcome(), Observer(), "leave")
    assert [job.role for job in open_jobs(run)] == ["reader"]
    ask_reader(run, StageOutcome(), Observer())
    assert {(s["score"], s["read_by"]) for s in collected(tmp_path).samples} == {(-1, "reader")}
    assert sizes(provider) == [4, 4]


def test_a_called_model_shares_a_small_budget_with_an_open_job(tmp_path, provider):
    provider.hold, study = True, priced(provider, models=("a", "b"))
    study["providers"]["direct"] = provider.entry(batch=False)
    study["models"][1]["provider"] = "direct"
    sent = collected(tmp_path, study, budget=0.5, batches="leave")
    assert (sent.statuses, len(provider.hits)) == ({"answered": 4, "pending": 4}, 4)
    provider.hold = False
    assert spent(collected(tmp_path).run) == pytest.approx(4 * 0.01 + 4 * 0.005)
