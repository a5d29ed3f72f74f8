"""A provider's headers are sent and never stored, and settings take no secret in their place."""

import json

import pytest

from panelist.providers.preflight import refuse_unsafe_calls
from panelist.providers.requests.secret_settings import secret_paths
from panelist.schemas.errors import InputError
from panelist.schemas.protocol import protocol_of
from panelist.schemas.study import Study
from panelist.tasks.freeze.plan import plan
from panelist.warehouse.home import Home
from support.calling import collected, survey_on
from support.provider import ANSWER, completion, error
from support.studies import benchmark

TOKEN, WORKSPACE = "a-token-of-the-gateway", "wrkspc_01Ab23Cd45Ef"
HEADERS = {"Authorization": "Bearer ${GATEWAY_TOKEN}", "X-Team": "the polling desk"}


@pytest.mark.parametrize("format", ["openai", "gemini", "azure"])
def test_headers_are_sent_and_never_stored(tmp_path, provider, monkeypatch, format):
    def echo(hit):
        if hit.turn == 1:
            return error(402, message=f"{hit.headers['authorization']} {hit.headers['x-team']}")
        return completion(hit.format, "a", ANSWER) | {"seen": hit.headers["authorization"]}

    provider.script = echo
    monkeypatch.setenv("GATEWAY_TOKEN", TOKEN)
    study = survey_on(provider, format, items=1, limits={"headers": HEADERS})
    refused = collected(tmp_path, study)
    assert "([REDACTED:key] [REDACTED:key])" in refused.stop_reasons
    monkeypatch.setenv("GATEWAY_TOKEN", f"{TOKEN}-renewed")
    assert collected(tmp_path).statuses == {"answered": 1}
    assert [(hit.headers["authorization"], hit.headers["x-team"]) for hit in provider.hits] == [
        (f"Bearer {TOKEN}", "the polling desk"),
        (f"Bearer {TOKEN}-renewed", "the polling desk"),
    ]
    files = {p: p.read_bytes() for p in (tmp_path / "home").rglob("*") if p.is_file()}
    assert [p.name for p, held in files.items() if TOKEN.encode() in held] == []
    assert [p.name for p, held in files.items() if b"polling desk" in held] == ["study.json"]
    without = survey_on(provider, format, items=1)
    assert protocol_of(refused.run.study) == protocol_of(Study.model_validate(without))


def test_a_headers_plain_words_stay_in_an_answer(tmp_path, provider):
    provider.script = lambda hit: ANSWER.replace("Scripted.", "Ask the polling desk")
    headers = {"X-Title": "the polling desk", "X-Deployment": "llama-3-8b-instruct"}
    study = survey_on(
        provider, items=1, models=["llama-3-8b-instruct"], limits={"headers": headers}
    )
    done = collected(tmp_path, study)
    assert done.sample("s1")["rationale"] == "Ask the polling desk"
    assert json.loads(done.attempts[0]["request"])["model"] == "llama-3-8b-instruct"


@pytest.mark.parametrize(
    ("headers", "words"),
    [
        ({"x-token": "${UNSET_TOKEN}"}, "set the environment variable UNSET_TOKEN"),
        ({"x-token": "Bearer $UNSET_TOKEN"}, 'in the form "${NAME}"'),
        ({"x-token": "hunter2\nhost: other"}, "x-token contains a character"),
        ({"Content-Length": "hunter2"}, "Content-Length is set by panelist"),
        ({"x-token": ["hunter2"]}, "x-token takes text"),
        ("x-token: hunter2", "takes names with values"),
        ({"x-token:hunter2": None}, "takes names with values"),
    ],
)
def test_a_bad_header_is_refused_and_not_quoted(tmp_path, provider, headers, words):
    with pytest.raises(InputError) as refusal:
        collected(tmp_path, survey_on(provider, limits={"headers": headers}))
    assert words in str(refusal.value) and "hunter2" not in str(refusal.value)
    assert provider.hits == []


def test_anthropics_workspace_is_asked_for_and_then_sent(tmp_path, provider, monkeypatch):
    words = "anthropic-workspace-id is required when authenticating with an identity-linked API key"
    provider.script = lambda hit: (
        ANSWER if "anthropic-workspace-id" in hit.headers else error(400, message=words)
    )
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-ant-of-two-workspaces")
    monkeypatch.delenv("ANTHROPIC_WORKSPACE_ID", raising=False)
    study = survey_on(provider, "anthropic", limits={"api_key_env": "ANTHROPIC_API_KEY"})
    refused = collected(tmp_path, study)
    assert refused.statuses == {"pending": 4}
    assert (
        "ANTHROPIC_WORKSPACE_ID" in refused.stop_reasons and "one workspace" in refused.stop_reasons
    )
    monkeypatch.setenv("ANTHROPIC_WORKSPACE_ID", WORKSPACE)
    monkeypatch.setenv("ANTHROPIC_CUSTOM_HEADERS", "X-One: 1\nX-Two: a:b")
    assert collected(tmp_path).statuses == {"answered": 4}
    sent = provider.hits[-1].headers
    assert (sent["anthropic-workspace-id"], sent["x-one"], sent["x-two"]) == (WORKSPACE, "1", "a:b")

    (other := tmp_path / "at another server").mkdir()
    collected(other, survey_on(provider, "anthropic"))
    assert not {"anthropic-workspace-id", "x-one"} & provider.hits[-1].headers.keys()


SECRETS = [
    *({name: "abc"} for name in ("token", "api_token", "apiKey", "X-Api-Key", "client_secret")),
    *({name: "abc"} for name in ("Authorization", "password", "hf_token", "subscription_key")),
    {"extra_headers": {"anthropic-workspace-id": "abc"}},
    {"metadata": {"auth": {"user": "me", "value": "abc"}}},
    {"tools": [{"type": "mcp", "authorization_token": "abc"}]},
    {"user": "sk-proj-abcdefghijklmnop"},
    {"tags": ["a", "Bearer abcdefgh"]},
    {"key": "9f8e7d6c5b4a39281706"},
    {"callback": "https://me:abc@example.org/"},
    {"callback": "https://example.org/?access_token=abcdefgh"},
    {"note": f"signed with {TOKEN}"},
]
HARMLESS = {
    **{
        "max_new_tokens": 5,
        "stop_token_ids": [2],
        "eos_token": "</s>",
        "skip_special_tokens": True,
    },
    **{"prompt_cache_key": "study-1", "logit_bias": {"password": -100}, "user": "desk-3"},
    "filters": {"key": "genre", "value": "Basic arithmetic, and risk-based-decision-making"},
    "response_format": {"schema": {"properties": {"password": {"type": "string"}}}},
    "thinking": {"type": "enabled", "budget_tokens": 1024},
    "provider": {"order": ["azure"], "author": "me"},
}


@pytest.mark.parametrize("extra", SECRETS, ids=str)
def test_a_secret_is_found_among_harmless_settings(monkeypatch, extra):
    monkeypatch.setenv("GATEWAY_TOKEN", TOKEN)
    assert [path.partition(".")[0] for path in secret_paths(HARMLESS | extra)] == list(extra)


def test_every_caller_of_a_model_is_checked(provider):
    settings = {"extra": {"token": TOKEN}}
    study = benchmark(settings=settings)
    for who in (study["models"][0], study["graders"][0], study["adjudicator"]):
        who["settings"] = settings
    reader = {"id": "clerk", "model": "ollama/clerk", "settings": settings}
    for given, count in ((study, 4), (survey_on(provider, reader=reader), 2)):
        with pytest.raises(InputError) as refusal:
            refuse_unsafe_calls(Study.model_validate(given), "study.yaml")
        assert len(refusal.value.problems) == count
    assert "reader.settings.extra.token" in str(refusal.value)
    assert "Write ollama_chat/ instead" in str(refusal.value)


def test_a_secret_is_refused_before_freezing_but_a_stored_run_resumes(tmp_path, provider):
    study = survey_on(provider, settings={"extra": {"token": TOKEN}})
    for start in (
        lambda: plan(Home(tmp_path / "home"), Study.model_validate(study), tmp_path),
        lambda: collected(tmp_path, study),
        lambda: collected(tmp_path, study, pilot=1),
    ):
        with pytest.raises(InputError, match="`headers` on the provider") as refusal:
            start()
        assert TOKEN not in str(refusal.value)
    assert (provider.hits, list(tmp_path.glob("home/protocols/*"))) == ([], [])

    provider.script = lambda hit: error(402)
    with pytest.MonkeyPatch.context() as earlier_release:
        earlier_release.setattr("panelist.providers.preflight.secret_paths", lambda extra: [])
        collected(tmp_path, study)
    assert collected(tmp_path).statuses == {"pending": 4}
    provider.script = lambda hit: ANSWER
    assert collected(tmp_path, study).statuses == {"answered": 4}
