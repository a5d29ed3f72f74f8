"""`search: true` through LiteLLM, with each provider's sources in made-up responses."""

import json

import pytest
from pydantic import TypeAdapter
from pytest import approx

from panelist.inputs.study.study_file import load_study
from panelist.schemas.errors import InputError
from panelist.tasks.classify.turns import as_conversations
from panelist.tasks.collect.request_check import request_fault
from panelist.tasks.freeze.plan import plan
from panelist.tasks.publish.redaction.public_journal import listed_fields
from panelist.warehouse.home import Home
from panelist.warehouse.tables.parquet import read_rows
from panelist.warehouse.tables.record_tables import CITATIONS
from support.calling import collected, survey_on
from support.provider import completion
from support.studies import write_study

CITED, SEEN = "https://www.bbc.co.uk/news/1?utm_source=openai", "https://b.example.org/2"
REDIRECT = "https://vertexaisearch.cloud.google.com/grounding-api-redirect/"
SPAN = {"title": "News", "start_index": 0, "end_index": 4}
BOTH = [("bbc.co.uk", True), ("example.org", False)]


def chat(text="Yes.", annotations=(), **more):
    body = completion("openai", "m", text) | more
    pages = [{"type": "url_citation", "url_citation": SPAN | page} for page in annotations]
    body["choices"][0]["message"]["annotations"] = pages
    return body


def responses(**more):
    part = {
        "type": "output_text",
        "text": "Yes.",
        "annotations": [{"type": "url_citation", "url": CITED, **SPAN}],
    }
    action = {"type": "search", "query": "q", "sources": [{"type": "url", "url": SEEN}]}
    search = {"type": "web_search_call", "id": "s", "status": "completed", "action": action}
    output = [search, search, {"type": "message", "content": [part]}]
    return {
        "status": "completed",
        "output": output,
        "usage": {"input_tokens": 0, "output_tokens": 0},
    } | more


def anthropic(stop_reason="end_turn"):
    search = {"type": "web_search_tool_result", "tool_use_id": "s"}
    page = {"type": "web_search_result", "title": "News", "encrypted_content": "x"}
    error = {"type": "web_search_tool_result_error", "error_code": "unavailable"}
    cited = {"type": "web_search_result_location", "cited_text": "Yes", "encrypted_index": "x"}
    content = [
        search | {"content": [page | {"url": SEEN}, page | {"url": CITED}]},
        search | {"content": error},
        {"type": "text", "text": "Yes.", "citations": [cited | {"url": CITED, "title": "News"}]},
    ]
    searches = {"web_search_requests": 3, "web_fetch_requests": 0}
    usage = {"input_tokens": 0, "output_tokens": 0, "server_tool_use": searches}
    return {"content": content, "stop_reason": stop_reason, "usage": usage}


def gemini():
    body = completion("gemini", "gemini-2.5-flash", "Yes.")
    titles = ("example.org", "bbc.co.uk", "A page")
    body["candidates"][0]["groundingMetadata"] = {
        "webSearchQueries": ["one", "two"],
        "groundingChunks": [
            {"web": {"uri": f"{REDIRECT}{n}", "title": one}} for n, one in enumerate(titles)
        ],
        "groundingSupports": [{"groundingChunkIndices": [1]}],
    }
    return body


# The model, a sign of the search in its request, its response, the sources, and the fee.
FORMATS = [
    ("openai/gpt-5.4", '"web_search"', responses(), BOTH, 0.02),
    (
        "openai/gpt-5-search-api",
        "web_search_options",
        chat(annotations=[{"url": CITED}]),
        BOTH[:1],
        0,
    ),
    ("anthropic/claude-sonnet-5", "web_search_20250305", anthropic(), BOTH, 0.03),
    ("gemini/gemini-2.5-flash", "googleSearch", gemini(), [*BOTH, (None, False)], 0.035),
    ("xai/grok-4.3", '"web_search"', responses(citations=[CITED, SEEN]), BOTH, 0.01),
    ("perplexity/sonar", "sonar", chat("Yes [2].", citations=[SEEN, CITED]), BOTH, 0),
    (
        "openrouter/openai/gpt-5",
        "openrouter:web_search",
        chat(
            f"[Yes]({CITED}).",
            [{"url": one, "content": "…", "end_index": 0} for one in (SEEN, CITED)],
        ),
        BOTH,
        0,
    ),
]


def test_the_made_up_sources_have_the_form_that_the_makers_sdks_give_them():
    from anthropic.types import ContentBlock, Usage
    from google.genai.types import GroundingMetadata
    from openai.types.chat import ChatCompletionMessage
    from openai.types.responses import ResponseFunctionWebSearch, ResponseOutputText

    def is_kept(shape, given):
        adapter = TypeAdapter(shape)
        parsed = adapter.validate_python(given)
        return adapter.dump_python(parsed, by_alias=True, exclude_unset=True) == given

    search, _, message = responses()["output"]
    assert is_kept(ResponseFunctionWebSearch, search)
    assert is_kept(ResponseOutputText, message["content"][0])
    assert is_kept(
        ChatCompletionMessage, chat(annotations=[{"url": CITED}])["choices"][0]["message"]
    )
    assert is_kept(list[ContentBlock], anthropic()["content"])
    assert is_kept(Usage, anthropic()["usage"])
    assert is_kept(GroundingMetadata, gemini()["candidates"][0]["groundingMetadata"])


def searching(provider, model, **more):
    price = {"input": 0, "output": 0}
    format = "anthropic" if model.startswith("anthropic") else "openai"
    return survey_on(provider, format, items=1, settings={"search": True, "max_tokens": 50}) | {
        "models": [{"id": "m", "model": model, "provider": "mock", "price": price, **more}],
        "framings": [{"id": "ask", "reply": "open", "prompt": "{{ item.text }}"}],
    }


@pytest.mark.parametrize(
    ("model", "sign", "body", "sources", "fee"), FORMATS, ids=[one[0] for one in FORMATS]
)
def test_each_provider_searches_and_its_sources_are_kept(
    tmp_path, provider, model, sign, body, sources, fee
):
    provider.script = lambda hit: body
    done = collected(tmp_path, searching(provider, model))
    (hit,), (sample,), run = provider.hits, done.samples, done.run
    assert sign in hit.body.decode()
    assert (sample["status"], sample["cost_usd"]) == ("answered", approx(fee))
    rows = list(read_rows(run, CITATIONS, ["domain", "cited"]))
    assert [(row["domain"], row["cited"]) for row in rows] == sources

    (key,), study = run.study.sample_keys(), run.study
    frozen, request = study.design.messages(key), json.loads(hit.body)
    assert request_fault(request, frozen, study, study.models[0], []) is None
    ((_, graded),) = as_conversations(run, [(key, sample["text"])])
    assert "bbc.co.uk" in graded
    assert not any(word in graded for word in ("utm_source", "google", "example.org"))

    (attempt,) = run.panel_exchanges()
    public = listed_fields(attempt, attempt["response"], 3, keep_tokens=False).text
    assert ("bbc.co.uk" in public, "example.org" in public) == (True, len(sources) > 1)


def test_a_paused_turn_is_no_whole_answer(tmp_path, provider):
    provider.script = lambda hit: anthropic("pause_turn")
    (sample,) = collected(tmp_path, searching(provider, "anthropic/claude-sonnet-5")).samples
    assert (sample["status"], sample["reason"]) == ("malformed", "truncated")


@pytest.mark.parametrize("model", ["deepseek/deepseek-chat", "openai/gpt-4-turbo", "openai/my-own"])
def test_a_model_that_cannot_search_is_refused_before_any_call(tmp_path, provider, model):
    with pytest.raises(InputError, match=r"settings\.search cannot be applied"):
        collected(tmp_path, searching(provider, model))
    assert provider.hits == []


def test_the_plan_has_the_fee_and_no_worst_case(tmp_path, provider):
    path = write_study(tmp_path, searching(provider, "anthropic/claude-sonnet-5"))
    planned = plan(Home(tmp_path / "home"), load_study(path), path, None, 0)
    assert (planned.expected_cost_usd, planned.worst_case_cost_usd) == (approx(0.01), None)
