"""What goes on the wire: LiteLLM's very bytes, the frozen settings, and each key to its owner."""

import asyncio
import json
import os
from urllib.parse import quote

import pytest
from aiohttp import web
from hypothesis import given, settings
from hypothesis import strategies as st

from panelist.providers.endpoint import panel_endpoints
from panelist.providers.keys import Scrubber
from panelist.providers.requests.capture import dry_run, litellm
from panelist.providers.requests.routing import prepare_routes
from panelist.providers.requests.sender import add_template
from panelist.providers.requests.template import TEMPLATED
from panelist.providers.scheduling.dispatcher import CallContext
from panelist.providers.scheduling.outcome import Observer
from panelist.providers.scheduling.queues import Workload, run_workloads
from panelist.schemas.errors import InputError
from panelist.schemas.journal import Call, Message, single_turn
from panelist.schemas.samples import SampleKey
from panelist.schemas.study import Study
from support.calling import collected, survey_on
from support.provider import ANSWER, FORMATS, error

AWKWARD = 'Tax {income} at {{ 7*7 }}% {# or $rate "é" 税 \U0001f600 \\n\n\ttab </s>'
KEY = "sk-test/0123456789+abcdef"


def route_of(study):
    study = Study.model_validate(study)
    return prepare_routes(study, panel_endpoints(study), "study.yaml")[0]


@pytest.mark.parametrize("prefix", sorted(TEMPLATED))
def test_a_filled_template_is_what_acompletion_sends(tmp_path, provider, prefix):
    settings = {"temperature": 0.5, "max_tokens": 50, "reasoning": "off", "extra": {"top_k": 3}}
    study = survey_on(provider, prefix, items=1, settings=settings, system_prompt="Be brief é.")
    study["items"][0]["text"] = AWKWARD
    route = route_of(study)
    assert route.templates["system", "user"]
    assert provider.hits == []
    assert collected(tmp_path, study).statuses == {"answered": 1}

    async def uncaptured():
        provider.script = lambda hit: error(400)
        with pytest.raises(Exception, match="Scripted failure"):
            await litellm.acompletion(
                **route.arguments_for(single_turn(AWKWARD, "Be brief é.")), max_retries=0
            )
        await litellm.close_litellm_async_clients()

    asyncio.run(uncaptured())
    ours, theirs = provider.hits[:2]
    assert ours.prompt == AWKWARD
    assert (ours.path, ours.body) == (theirs.path, theirs.body)
    of_the_connection = {"accept-encoding": "", "connection": ""}
    assert ours.headers | of_the_connection == theirs.headers | of_the_connection


CONVERSATIONS = [
    ("user",),
    ("system", "user"),
    ("user", "assistant", "user"),
    ("system", "user", "assistant", "user", "assistant", "user"),
]


@pytest.mark.parametrize("prefix", sorted(TEMPLATED))
def test_a_template_fits_any_text_in_any_conversation(provider, prefix):
    route, loop = route_of(survey_on(provider, prefix)), asyncio.new_event_loop()
    for roles in CONVERSATIONS:
        loop.run_until_complete(add_template(route, roles))
    assert route.templates["system", "user"]
    assert all(route.templates.values()) or prefix not in FORMATS

    @settings(max_examples=40 if prefix in FORMATS else 8)
    @given(st.sampled_from([roles for roles in CONVERSATIONS if route.templates[roles]]), st.data())
    def check(roles, data):
        messages = [Message(r, data.draw(st.text(min_size=1).filter(str.strip))) for r in roles]
        built = loop.run_until_complete(dry_run(route.arguments_for(messages)))
        assert route.templates[roles].filled(messages) == built

    check()
    loop.close()


@pytest.mark.parametrize("format", ["openai", "azure"])
def test_each_call_sends_and_reserves_for_its_own_messages(tmp_path, provider, format):
    study = survey_on(provider, format, settings={"max_tokens": 5}, limits={"concurrency": 1})
    study["models"][0]["price"] = {"input": 1e6, "output": 0}
    talks = [
        single_turn("q", "You are 30."),
        single_turn("q", "You are 70."),
        single_turn("q"),
        (*single_turn("q"), Message("assistant", "long " * 200), Message("user", "Sure?")),
    ]
    calls = [Call(SampleKey("a", f"s{n}", "plain", 1), talk) for n, talk in enumerate(talks)]
    records = []
    context = CallContext(tmp_path / "j.jsonl", lambda: False, 1e6, on_record=records.append)
    asyncio.run(run_workloads([Workload(route_of(study), calls)], context, Observer()))
    sent = [tuple(Message(**m) for m in json.loads(hit.body)["messages"]) for hit in provider.hits]
    assert sent == talks
    reserved = [record["usd"] for record in records if record["kind"] == "reservation"]
    assert all(usd >= len(hit.body) for usd, hit in zip(reserved, provider.hits, strict=True))


def test_another_route_goes_through_litellm_with_one_hit_per_attempt(tmp_path, provider):
    provider.script = lambda hit: error(500) if hit.prompt == "s2" else ANSWER
    study = survey_on(provider, "azure", limits={"max_attempts": 2})
    assert not route_of(study).templated
    done = collected(tmp_path, study)
    assert done.statuses == {"answered": 3, "transport": 1}
    assert sorted(a["request"].encode() for a in done.attempts) == sorted(
        hit.body for hit in provider.hits
    )
    assert len(provider.hits) == 5


def test_litellm_reads_a_format_that_panelist_does_not_know(tmp_path, provider):
    body = {
        "id": "c",
        "finish_reason": "COMPLETE",
        "message": {"role": "assistant", "content": [{"type": "text", "text": ANSWER}]},
        "usage": {"tokens": {"input_tokens": 7, "output_tokens": 3}},
    }
    provider.script = lambda hit: body
    done = collected(tmp_path, survey_on(provider, "cohere_chat", items=1))
    assert (done.sample("s1")["score"], done.sample("s1")["input_tokens"]) == (1, 7)
    assert json.loads(done.attempts[0]["response"]) == body


REFUSED = "(the model does not take it)"
SETTINGS = [
    ("openai/own", {"temperature": 0, "reasoning": "off"}, [], '"reasoning_effort": "none"'),
    ("openai/gpt-4o", {"temperature": 0, "reasoning": "off"}, [], '"temperature": 0'),
    ("openai/gpt-5.6", {"temperature": 0, "reasoning": "off"}, [], '"temperature": 0'),
    ("openai/o3", {"reasoning": "off"}, [f"reasoning: off {REFUSED}"], '"o3"'),
    ("anthropic/claude-opus-4-8", {"temperature": 0}, [f"temperature: 0.0 {REFUSED}"], "opus"),
    ("anthropic/claude-opus-5", {"reasoning": "off"}, [], '"thinking":{"type":"disabled"}'),
    ("gemini/gemini-2.5-flash", {"reasoning": "off"}, [], '"thinkingBudget":0'),
    ("gemini/gemini-2.5-pro", {"reasoning": "off"}, [f"reasoning: off {REFUSED}"], "contents"),
    ("gemini/gemini-3.5-flash", {"reasoning": "off"}, ["reasoning: off (sent as minimal)"], "min"),
    ("mistral/mistral-medium", {"reasoning": "low"}, ["reasoning: low (sent as high)"], "high"),
    ("openai/gpt-5-pro", {"extra": {"a": 1}}, ["extra.a (LiteLLM leaves it out)"], '"input"'),
    ("hosted_vllm/own", {"extra": {"switches": {"think": False}}}, [], '"think": false'),
]


@pytest.mark.parametrize(("model", "settings", "not_applied", "sent"), SETTINGS)
def test_no_setting_is_dropped_silently(provider, model, settings, not_applied, sent):
    prefix, name = model.split("/")
    route = route_of(survey_on(provider, prefix, models=(name,), settings=settings))
    assert route.facts.not_applied == not_applied
    assert sent in route.templates["user",].filled(single_turn("s1")).body.decode()


@pytest.mark.parametrize(("name", "count"), [("gemini-2.5-flash", 0), ("unlisted", 1)])
def test_a_system_prompt_that_is_folded_into_the_question_is_recorded(provider, name, count):
    route = route_of(survey_on(provider, "gemini", models=(name,), system_prompt="Be brief."))
    assert route.facts.not_applied == ["system_prompt (sent as part of the user's turn)"] * count


def test_a_models_own_settings_win_and_null_leaves_one_out(tmp_path, provider):
    study = survey_on(provider, items=1, models="ab", settings={"temperature": 0, "max_tokens": 9})
    study["models"][1] |= {"settings": {"temperature": None}, "system_prompt": "Be b."}
    collected(tmp_path, study)
    a, b = (json.loads(hit.body) for hit in sorted(provider.hits, key=lambda hit: hit.model))
    assert (a["temperature"], len(a["messages"])) == (0, 1)
    assert ("temperature" in b, b["max_tokens"], b["messages"][0]["content"]) == (False, 9, "Be b.")


def test_every_model_that_cannot_be_called_is_named_at_once(provider):
    study = survey_on(provider, models="ab")
    study["models"][0]["model"] = "no-such-family"
    study["models"][1]["model"] = "oobabooga/b"
    with pytest.raises(
        InputError, match=r"(?s)models\[a\].*no provider.*models\[b\].*cannot record"
    ):
        route_of(study)


@pytest.mark.parametrize("format", [*FORMATS, "azure"])
def test_a_keyless_provider_is_sent_nothing_from_the_environment(
    tmp_path, provider, monkeypatch, format
):
    names = "OPENAI_API_KEY OPENAI_ORGANIZATION OPENAI_PROJECT_ID ANTHROPIC_API_KEY GEMINI_API_KEY"
    for name in [*names.split(), "ANTHROPIC_AUTH_TOKEN", "AZURE_API_KEY", "AZURE_AD_TOKEN"]:
        monkeypatch.setenv(name, f"private-{name}")
    assert collected(tmp_path, survey_on(provider, format, items=1)).statuses == {"answered": 1}
    (hit,) = provider.hits
    assert "private-" not in f"{hit.headers} {hit.path} {hit.body}"


@pytest.mark.parametrize("format", [*FORMATS, "azure"])
def test_an_echoed_key_is_stored_nowhere(tmp_path, provider, monkeypatch, capfd, format):
    def echo(hit):
        if hit.number == 1:
            return json.dumps({"status": "answered", "score": 1, "rationale": KEY})
        spellings = f"{KEY} {quote(KEY, safe='')} " + KEY.replace("/", "\\/")
        return web.Response(status=401, text='{"error": {"message": "Bad: ' + spellings + '"}}')

    monkeypatch.setenv("MOCK_KEY", KEY + "\n")
    provider.script = echo
    limits = {"api_key_env": "MOCK_KEY", "concurrency": 1}
    done = collected(tmp_path, survey_on(provider, format, limits=limits))
    assert all(KEY in str(h.headers) or quote(KEY, safe="") in h.path for h in provider.hits)
    assert done.sample("s1")["rationale"] == "[REDACTED:key]"
    assert done.stop_reasons.count("[REDACTED:key]") == 3
    stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert b"0123456789" not in stored + str(capfd.readouterr()).encode()


def test_a_missing_key_is_refused_before_any_call(tmp_path, provider):
    with pytest.raises(InputError, match=r"provider mock: needs a key.*UNSET_KEY"):
        collected(tmp_path, survey_on(provider, limits={"api_key_env": "UNSET_KEY"}))
    assert provider.hits == []


@pytest.mark.parametrize(
    "prefix", [*sorted(TEMPLATED - {"hosted_vllm", "ollama_chat"}), "cerebras"]
)
def test_a_blank_variable_is_a_missing_key(provider, monkeypatch, prefix):
    for name in [name for name in os.environ if name.endswith(("_API_KEY", "_AUTH_TOKEN"))]:
        monkeypatch.delenv(name)
    study = survey_on(provider, prefix, providers={"mock": {}})
    variable = route_of(study).missing_key
    monkeypatch.setenv(variable, " ")
    assert (route_of(study).missing_key, os.environ[variable]) == (variable, " ")
    monkeypatch.setenv(variable, "a-key")
    assert route_of(study).missing_key is None


def test_a_local_server_may_have_a_blank_key(provider, monkeypatch):
    monkeypatch.setenv("HOSTED_VLLM_API_BASE", provider.entry()["api_base"])
    monkeypatch.setenv("HOSTED_VLLM_API_KEY", "")
    assert route_of(survey_on(provider, "hosted_vllm", providers={"mock": {}})).missing_key is None


def test_one_key_may_not_go_to_two_hosts(provider):
    study = survey_on(provider, models="ab", providers={"mock": {"api_key_env": "UNSET_KEY"}})
    study["models"][1]["model"] = "anthropic/b"
    with pytest.raises(InputError, match="its key would go to both"):
        route_of(study)


def test_a_short_key_is_an_ordinary_word():
    assert Scrubber(["EMPTY"])("An EMPTY promise") == "An EMPTY promise"


def test_a_password_in_the_address_is_sent_as_a_header_and_not_stored(tmp_path, provider):
    password = "correct-horse-battery"
    provider.script = lambda hit: f"{password} {hit.headers['authorization']}"
    address = provider.entry()["api_base"].replace("://", f"://me:{password}@")
    done = collected(tmp_path, survey_on(provider, items=1, limits={"api_base": address}))
    assert provider.hits[0].headers["authorization"] == "Basic bWU6Y29ycmVjdC1ob3JzZS1iYXR0ZXJ5"
    assert done.sample("s1")["text"] == "[REDACTED:key] Basic [REDACTED:key]"


def test_an_address_with_a_stray_space_is_refused(tmp_path, provider):
    study = survey_on(provider, limits={"api_base": f" {provider.address}/v1"})
    with pytest.raises(InputError, match="no spaces"):
        collected(tmp_path, study)


def test_a_proxy_that_refuses_fails_no_sample_and_keeps_its_password(
    tmp_path, provider, monkeypatch
):
    async def refuse(request):
        return web.Response(status=407)

    provider._runner.server.request_handler = refuse
    proxy = provider.address.replace("://", "://me:hunter2@")
    monkeypatch.setattr("panelist.providers.requests.http.proxy_for", lambda url: proxy)
    limits = {"api_base": provider.address.replace("http", "https"), "max_attempts": 1}
    done = collected(tmp_path, survey_on(provider, items=1, limits=limits))
    assert done.verdict("s1") == ("pending", "unreachable")
    assert ("407" in done.stop_reasons, "hunter2" in done.stop_reasons) == (True, False)
