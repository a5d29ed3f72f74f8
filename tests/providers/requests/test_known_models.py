"""What `plan` knows of hosted models: settings, prices and keys. Nothing here is sent."""

import asyncio
import json
import re
from datetime import date, datetime
from pathlib import Path

import pytest

import panelist.examples
from panelist.inputs.study.study_file import load_study
from panelist.providers.requests.capture import dry_run
from panelist.providers.requests.model_table import listed_price, listing
from panelist.schemas.journal import single_turn
from panelist.schemas.study import Study
from panelist.tasks.freeze.plan import checked_routes, plan
from panelist.warehouse.home import Home
from panelist.warehouse.records.pricing import cost_of
from support.calling import survey_on


@pytest.fixture
def study_of(provider):
    def make(model, settings=None, entry=None, **keys):
        study = survey_on(provider, items=2, settings=settings or {})
        study["models"][0] |= {"model": model, **keys}
        study["providers"]["mock"] = provider.entry() if entry is None else entry
        return Study.model_validate(study)

    yield make
    assert provider.requests == 0


def route_of(study):
    return checked_routes(study, Path("study.yaml"))[0]


def request_of(route):
    return asyncio.run(dry_run(route.arguments_for(single_turn("s1"))))


def plan_of(tmp_path, study):
    return plan(Home(tmp_path), study, Path("study.yaml"))


OFF, SONNET = {"reasoning": "off"}, "anthropic/claude-sonnet-4-6"
ALWAYS_REASON = [
    *("xai/grok-4.7", "xai/grok-4.5", "moonshot/kimi-k3", "mistral/mistral-large-latest"),
    *("openrouter/openai/gpt-5", "openrouter/google/gemini-3.1-pro-preview"),
    *("openai/o4-mini", "openai/o3-pro"),
    *("openai/gpt-6.3-astra", "openrouter/openai/gpt-6-astra", "openrouter/openai/gpt-5.4-pro"),
    *("openrouter/google/gemini-3.8-flash", "openrouter/anthropic/claude-opus-5.5"),
    *("anthropic/claude-opus-5-6", "openrouter/moonshotai/kimi-k3", "openai/openai/gpt-6-rosalind"),
]
REJECTED = [
    *((model, OFF, "reasoning", '"none"') for model in ALWAYS_REASON),
    ("claude-haiku-4-5", {"reasoning": "low", "max_tokens": 1000}, "reasoning", "budget_tokens"),
    ("claude-haiku-4-5", {"reasoning": "high", "max_tokens": 4000}, "reasoning", "budget_tokens"),
    (SONNET, {"reasoning": "high", "temperature": 0.2}, "temperature", "temperature"),
    (SONNET, {"reasoning": "high", "top_p": 0.5}, "top_p", "top_p"),
    (SONNET, {"temperature": 0.2, "top_p": 0.9}, "top_p", "top_p"),
    (SONNET, {"temperature": 1.5}, "temperature", "temperature"),
    *(
        (model, {name: 0.5}, name, name)
        for model in ("anthropic/claude-opus-5-6", "anthropic/claude-sonnet-5-6")
        for name in ("temperature", "top_p")
    ),
    ("openrouter/anthropic/claude-opus-5.5", {"temperature": 0}, "temperature", "temperature"),
    ("openrouter/google/gemini-3.8-flash", {"temperature": 0}, "temperature", "temperature"),
]


@pytest.mark.parametrize(("model", "settings", "name", "unsent"), REJECTED)
def test_a_setting_that_would_be_rejected_is_named_and_left_out(
    study_of, model, settings, name, unsent
):
    route = route_of(study_of(model, settings))
    assert [note.partition(":")[0] for note in route.facts.not_applied] == [name]
    assert unsent not in request_of(route).body.decode()


@pytest.mark.parametrize(
    ("model", "settings"),
    [
        ("claude-haiku-4-5", {"reasoning": "low", "max_tokens": 2000}),
        (SONNET, {"reasoning": "off", "temperature": 0.2}),
        ("openrouter/openai/gpt-5.4", OFF),
        ("openrouter/anthropic/claude-sonnet-4.6", OFF | {"temperature": 0}),
        ("openai/gpt-6.1-terra", OFF),
        ("bedrock/amazon.nova-pro-v1:0", OFF),
    ],
)
def test_other_settings_hold(study_of, model, settings):
    assert route_of(study_of(model, settings)).facts.not_applied == []


@pytest.mark.parametrize(
    ("model", "tokens"),
    [
        *((name, 1100) for name in ("gpt-5", "gemini/gemini-3.1-pro-preview", "xai/grok-4.7")),
        *(("claude-fable-5", 1100), ("gpt-5.4", 100), ("gpt-4o", 100), (SONNET, 100)),
    ],
)
def test_reasoning_by_default_is_planned_for(tmp_path, study_of, model, tokens):
    assert plan_of(tmp_path, study_of(model)).output_tokens == 2 * tokens


PRICES = [
    ("bedrock/amazon.nova-pro-v1:0", {}, {"input": 0.8, "output": 3.2}),
    ("vertex_ai/gemini-2.5-pro", {}, {"input": 1.25, "output": 10}),
    ("dashscope/qwen3.7-plus", {}, {"input": 0.4, "output": 1.6}),
    ("openai/gpt-5.4", {"service_tier": "priority"}, {"input": 5, "output": 30}),
    ("openai/gpt-5.4", {}, {"input": 2.5, "cache_read": 0.25, "per_call": None}),
    ("openai/gpt-5.6", {}, {"cache_write": 6.25, "per_call": None}),
    ("perplexity/sonar", {}, {"per_call": 0.005}),
    ("dashscope/qwen-plus-2025-07-14", {}, {"output": 1.2, "reasoning": 4}),
]


@pytest.mark.parametrize(("model", "extra", "rates"), PRICES)
def test_a_listed_price_is_found(study_of, model, extra, rates):
    price = route_of(study_of(model, {"extra": extra})).price
    assert {name: getattr(price, name) for name in rates} == rates


CAPPED = {"max_tokens": 100}
WARNINGS = [
    ("xai/grok-4.7", CAPPED, "max_tokens does not limit its reasoning", False),
    ("perplexity/sonar", CAPPED, "it bills for searches", False),
    ("openai/gpt-4o", CAPPED | {"extra": {"web_search_options": {}}}, "bills for searches", False),
    ("azure/model-router", CAPPED, "has no known price", False),
    ("openai/gpt-4o", CAPPED, "an estimate at OpenAI's list price", True),
    ("openai/gpt-6.9-astra", CAPPED, "is not in LiteLLM's table", False),
    ("anthropic/claude-opus-5-9", CAPPED, "is not in LiteLLM's table", False),
    ("openai/gpt-5", CAPPED, "retired on 2026-12-11, according to LiteLLM's table. Its succ", True),
    ("gemini/gemini-3.8-flash", CAPPED | OFF, "reasoning counts toward max_tokens: 100", True),
]


@pytest.mark.parametrize(("model", "settings", "words", "has_worst_case"), WARNINGS)
def test_plan_warns_and_claims_no_false_worst_case(
    tmp_path, study_of, model, settings, words, has_worst_case
):
    planned = plan_of(tmp_path, study_of(model, settings))
    assert words in " ".join(planned.warnings)
    assert (planned.worst_case_cost_usd is not None) == has_worst_case


def test_only_a_hosted_model_is_called_unlisted(study_of):
    assert "not in LiteLLM's table" in route_of(study_of("groq/new", entry={})).caveats.warnings[0]
    for study in (
        study_of("openai/mine"),
        study_of("ollama_chat/mine", entry={}),
        study_of("anthropic/claude-mine", base_model="claude-sonnet-4-6"),
    ):
        assert route_of(study).caveats.notes == ()


def test_a_retirement_is_announced_a_month_ahead(study_of):
    caveats = route_of(study_of("gemini/gemini-2.5-flash")).caveats
    days = (date(2026, 10, 31), date(2026, 11, 1), date(2026, 12, 1))
    said = ["".join(caveats.retirement_warning(day)).partition(" on 2026-12-01")[0] for day in days]
    assert said == ["", "will be retired", "was retired"]


def test_follow_ups_to_a_model_that_wants_its_reasoning_back_are_warned_of(study_of):
    study = study_of("moonshot/kimi-k3")
    framing = study.framings[0].model_copy(update={"followups": ("Sure?",)})
    assert route_of(study).caveats.notes == ()
    (note,) = route_of(study.model_copy(update={"framings": (framing,)})).caveats.notes
    assert "earlier reasoning" in note


# Move it on at each release. It is fixed so that the test's result does not depend on the day.
NAMED_MODELS_LAST_UNTIL = "2027-04-01"


def test_the_docs_and_examples_name_no_model_that_is_about_to_retire():
    root = Path(__file__).parents[3]
    files = [root / "README.md", *root.glob("docs/**/*.md"), *root.glob("examples/**/*.yaml")]
    text = "\n".join(path.read_text() for path in files)
    names = re.findall(r"\b[a-z_]+/[\w.:/-]*\w", text)
    names += [f"azure/{name}" for name in re.findall(r"base_model: ([\w.-]+)", text)]
    ends = {name: entry.get("deprecation_date") for name in names if (entry := listing(name))}
    assert {"openai/gpt-5.4", "azure/gpt-5.4"} <= ends.keys()
    assert {n: day for n, day in ends.items() if day and day < NAMED_MODELS_LAST_UNTIL} == {}


@pytest.mark.parametrize(
    ("model", "tokens", "rates"),
    [
        ("openai/gpt-5.4", 272_000, (2.5, 15)),
        ("openai/gpt-5.4", 272_001, (5, 22.5)),
        ("dashscope/qwen3.7-plus", 300_000, (1.2, 4.8)),
    ],
)
def test_a_long_prompt_has_its_own_rates(model, tokens, rates):
    price, expected = listed_price(model, {}), (tokens * rates[0] + 100 * rates[1]) / 1e6
    call = {"kind": "attempt", "input_tokens": tokens, "output_tokens": 100}
    assert cost_of(price, call | {"started_at": 0, "finished_at": 0}) == pytest.approx(expected)
    assert round(price.most(tokens, 100) - expected, 9) >= 0


def test_plan_counts_the_price_of_each_call(tmp_path, study_of):
    study = study_of("openai/a", CAPPED, price={"input": 0, "output": 0, "per_call": 0.25})
    planned = plan_of(tmp_path, study)
    assert (planned.expected_cost_usd, planned.worst_case_cost_usd) == (0.5, 0.5)


@pytest.mark.parametrize(
    ("model", "variable"),
    [
        ("minimax/a", "MINIMAX_API_KEY"),
        ("zai/a", "ZAI_API_KEY"),
        ("cohere_chat/a", "COHERE_API_KEY"),
    ],
)
def test_a_missing_key_is_named(study_of, monkeypatch, model, variable):
    monkeypatch.delenv(variable, raising=False)
    assert route_of(study_of(model, entry={})).missing_key == variable


@pytest.mark.parametrize("variable", ["AZURE_OPENAI_API_KEY", "AZURE_AD_TOKEN"])
def test_azure_takes_its_other_credentials(study_of, provider, monkeypatch, variable):
    monkeypatch.setenv("AZURE_API_BASE", provider.address)
    monkeypatch.setenv(variable, "the-azure-credential")
    route = route_of(study_of("azure/mine", entry={}))
    assert (route.missing_key, "the-azure-credential" in route.keys) == (None, True)


def test_an_azure_deployment_is_told_which_model_it_is(study_of, provider):
    entry = provider.entry(api_version="2025-04-01-preview")
    route = route_of(
        study_of("azure/mine", CAPPED | {"reasoning": "low"}, entry, base_model="gpt-5")
    )
    request = request_of(route)
    body = json.loads(request.body)
    assert (body["max_completion_tokens"], body["reasoning_effort"]) == (100, "low")
    assert "/mine/" in request.url and "api-version=2025-04-01-preview" in request.url
    assert route.price.output == 10


def test_the_hosted_example_has_prices_and_no_retired_name():
    path = Path(panelist.examples.__file__).parent / "survey" / "hosted.yaml"
    routes = checked_routes(load_study(path), path)
    assert all(route.price and not route.facts.not_applied for route in routes)
    assert "deepseek/deepseek-flash" in [route.endpoint.model for route in routes]


@pytest.mark.parametrize(
    ("start", "minutes", "share"),
    [("02T00:30", 1, 0.5), ("02T00:59", 2, 1), ("02T02:00", 1, 1), ("07T02:00", 1, 0.5)],
)
def test_deepseek_costs_half_in_its_off_peak_hours(start, minutes, share):
    price = listed_price("deepseek/deepseek-v4-pro", {})
    started_at = datetime.fromisoformat(f"2026-03-{start}Z").timestamp()
    call = {"kind": "attempt", "input_tokens": 1000, "output_tokens": 100, "started_at": started_at}
    cost = cost_of(price, call | {"finished_at": started_at + 60 * minutes})
    assert cost == pytest.approx(share * price.cost(1000, 100))
