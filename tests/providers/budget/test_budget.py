import pytest

from panelist.schemas.errors import InputError
from panelist.warehouse.records.journal import JournalWriter
from support.calling import collected, survey_on
from support.provider import ANSWER, completion, error

# A reply costs a tenth of a dollar, and could have cost one.
PRICE = {"input": 0, "output": 10_000}


def priced(provider, items=40, **changes):
    changes = {"settings": {"max_tokens": 100}, "limits": {"concurrency": 32}, **changes}
    study = survey_on(provider, items=items, **changes)
    for model in study["models"]:
        model["price"] = PRICE
    return study


def test_the_cap_holds_when_every_reply_is_as_long_as_allowed(tmp_path, provider):
    provider.script = lambda hit: completion("openai", "a", ANSWER, written=100)
    done = collected(tmp_path, priced(provider, models="ab"), budget=5.5)
    assert (len(provider.hits), done.outcome.short_of_money) == (5, True)
    assert done.statuses == {"answered": 5, "pending": 75}


def test_it_stops_only_when_no_other_call_fits(tmp_path, provider):
    provider.delay = 0.02
    collected(tmp_path, priced(provider), budget=3)
    # The 21st call starts with 2.00 spent and 1.00 left.
    assert len(provider.hits) == 21
    assert max(hit.in_flight for hit in provider.hits) <= 3


def test_the_cap_spans_resumes_and_can_be_raised(tmp_path, provider):
    collected(tmp_path, priced(provider), budget=2)
    assert collected(tmp_path).statuses["answered"] == len(provider.hits) == 11
    assert collected(tmp_path, budget=3).statuses["answered"] == 21
    done = collected(tmp_path, budget=4.9)
    assert (done.statuses, done.outcome.short_of_money) == ({"answered": 40}, False)


def test_a_shorter_prompt_is_still_asked(tmp_path, provider):
    study = priced(provider, items=3)
    study["models"][0]["price"] = {"input": 1000, "output": 0}
    study["items"][0]["text"] = "long " * 1000
    done = collected(tmp_path, study, budget=1)
    assert (done.verdict("s1")[0], done.statuses["answered"]) == ("pending", 2)


def test_a_reply_without_usage_counts_at_its_worst(tmp_path, provider):
    provider.script = lambda hit: completion("openai", "a", ANSWER) | {"usage": None}
    collected(tmp_path, priced(provider), budget=3)
    collected(tmp_path)
    assert len(provider.hits) == 3


def test_an_error_status_costs_nothing(tmp_path, provider):
    provider.script = lambda hit: error(500) if hit.turn == 1 and hit.prompt == "s2" else ANSWER
    assert collected(tmp_path, priced(provider, items=4), budget=1.3).statuses == {"answered": 4}


def test_a_call_lost_in_a_crash_still_counts(tmp_path, provider):
    run = collected(tmp_path, priced(provider), budget=0).run
    with JournalWriter(run.journal_dir / "panel.jsonl") as journal:
        journal.append({"kind": "reservation", "id": "lost", "usd": 1.0})
    collected(tmp_path, budget=2)
    assert len(provider.hits) == 1


def test_a_provider_that_bills_past_its_cap_raises_the_worst_case(tmp_path, provider):
    provider.script = lambda hit: completion("openai", "a", ANSWER, written=400)
    collected(tmp_path, priced(provider, limits={"concurrency": 1}), budget=10)
    assert len(provider.hits) == 2


def test_litellms_price_is_the_default(tmp_path, provider):
    study = survey_on(provider, items=1, models=("gpt-4o-mini",))
    done = collected(tmp_path, study, budget=1)
    assert done.sample("s1")["cost_usd"] == pytest.approx((20 * 0.15 + 10 * 0.6) / 1e6)


def test_an_unknown_price_or_length_is_refused_under_a_budget(tmp_path, provider):
    study = survey_on(provider, models="ab")
    study["models"][0]["price"] = PRICE
    with pytest.raises(InputError) as refusal:
        collected(tmp_path, study, budget=5)
    first, second = map(str, refusal.value.problems)
    assert "models[a]: has no limit on the length" in first
    assert "models[b]: has no known price" in second
    assert provider.hits == []


def test_a_late_budget_needs_the_price_of_a_model_that_has_finished(tmp_path, provider):
    provider.script = lambda hit: ANSWER if hit.model == "a" else error(404)
    study = survey_on(provider, models="ab", settings={"max_tokens": 10})
    study["models"][1]["price"] = {"input": 1, "output": 1}
    collected(tmp_path, study)
    with pytest.raises(InputError, match=r"models\[a\]: has replied at no known price"):
        collected(tmp_path, budget=1)
    provider.script = lambda hit: ANSWER
    study["models"][0]["price"] = {"input": 1, "output": 1}
    assert collected(tmp_path, study, budget=1).statuses == {"answered": 8}
