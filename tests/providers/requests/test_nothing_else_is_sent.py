"""No route sends anything that is not journalled, whichever of LiteLLM's providers it names."""

import json
import os
import socket
import sys

import httpx
import pytest
from aiohttp import web
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from panelist.providers.endpoint import panel_endpoints
from panelist.providers.requests.capture import litellm, litellm_in_use
from panelist.providers.requests.network_guard import network_blocked
from panelist.providers.requests.routing import prepare_routes
from panelist.providers.requests.template import TEMPLATED
from panelist.schemas.errors import InputError
from panelist.schemas.study import Study
from support.calling import collected, survey_on
from support.provider import ANSWER, error

PREFIXES = sorted({getattr(name, "value", name) for name in litellm.provider_list})
TRAFFIC = {"socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"}


class Firewall:
    """Stops and lists, in every thread, what gets past the product's guard, which runs first."""

    def __init__(self):
        self.up, self.port, self.stopped = False, None, []
        sys.addaudithook(self._audit)

    def _audit(self, event, arguments):
        if self.up and event in TRAFFIC:
            address = arguments[:2] if event.startswith("socket.get") else arguments[1]
            if address != ("127.0.0.1", self.port):
                self.stopped.append((event, address))
                raise PermissionError("stopped by the test")


FIREWALL = Firewall()


@pytest.fixture(autouse=True)
def sealed(tmp_path, provider, monkeypatch):
    """Only the mock can be reached, and what a library would fetch elsewhere is pointed at it."""
    for name in ("http_proxy", "https_proxy", "AWS_EC2_METADATA_SERVICE_ENDPOINT"):
        monkeypatch.setenv(name, provider.address)
    for name in ("GCE_METADATA_HOST", "GCE_METADATA_IP"):
        monkeypatch.setenv(name, f"127.0.0.1:{provider.port}")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("WX_PROJECT_ID", "mine")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr("time.sleep", lambda seconds: None)  # between a library's retries
    FIREWALL.up, FIREWALL.port, FIREWALL.stopped = True, provider.port, []
    yield
    FIREWALL.up = False
    assert FIREWALL.stopped == []


def refusal_of(study):
    study = Study.model_validate(study)
    try:
        prepare_routes(study, panel_endpoints(study), "study.yaml")
    except InputError as error:
        return str(error)
    return None


def test_preparing_any_route_sends_nothing(provider):
    accepted, environment = set(), dict(os.environ)
    for prefix in PREFIXES:
        if refusal_of(survey_on(provider, prefix)) is None:
            accepted.add(prefix)
        assert (prefix, provider.requests, FIREWALL.stopped) == (prefix, 0, [])
    assert accepted > TEMPLATED | {"azure", "cohere_chat", "ollama"}
    assert environment.items() <= os.environ.items()


@pytest.mark.parametrize("prefix", ["aiohttp_openai", "oobabooga", "watsonx", "gigachat"])
def test_a_route_that_cannot_be_recorded_is_refused_with_a_way_out(provider, prefix):
    refusal = refusal_of(survey_on(provider, prefix))
    assert "models[a]" in refusal and "cannot record" in refusal and "openai/" in refusal
    assert provider.requests == 0


def test_a_look_up_of_the_model_is_not_sent_beside_a_call(tmp_path, provider, monkeypatch):
    # Only a stored run can have this prefix.
    monkeypatch.setattr("panelist.providers.preflight.panel_endpoints", lambda study: [])
    provider.script = lambda hit: {"response": "Yes.", "done": True}
    done = collected(tmp_path, survey_on(provider, "ollama", items=2))
    assert [attempt["outcome"] for attempt in done.attempts] == ["reply"] * 2
    assert provider.requests == 2


def test_the_guard_holds_on_an_open_connection_and_ends_with_its_block(provider):
    with litellm_in_use(), httpx.Client(trust_env=False) as client:
        client.post(provider.address, json={})
        with network_blocked(), pytest.raises(PermissionError, match="only the requests"):
            client.post(provider.address, json={})
        with network_blocked(), pytest.raises(PermissionError, match="only the requests"):
            socket.create_connection(("127.0.0.1", provider.port))
        client.post(provider.address, json={})
    assert provider.requests == 2


TOKEN = "a-token-from-the-sign-in"
NOVA = "bedrock/amazon.nova-pro-v1:0"
CONVERSE = {"output": {"message": {"content": [{"text": ANSWER}]}}, "stopReason": "end_turn"}
ASSUMED = """<{0}Response><{0}Result><Credentials><AccessKeyId>ASIAROLE</AccessKeyId>
<SecretAccessKey>secret</SecretAccessKey><SessionToken>{1}</SessionToken>
<Expiration>2999-01-01T00:00:00Z</Expiration></Credentials><AssumedRoleUser>
<Arn>arn:aws:sts::123456789012:assumed-role/r/s</Arn></AssumedRoleUser></{0}Result></{0}Response>"""


@pytest.fixture
def sign_ins(provider, monkeypatch):
    """Has the mock serve tokens at /token, and lists the requests for them."""
    forms, serve_models = [], provider._runner.server.request_handler

    async def serve(request):
        if not request.path.startswith("/token"):
            return await serve_models(request)
        forms.append(form := dict(await request.post()))
        if "refuse" in request.path:
            return web.json_response({"error": "invalid_grant"}, status=400)
        if "Action" in form:
            return web.Response(text=ASSUMED.format(form["Action"], TOKEN))
        return web.json_response({"access_token": TOKEN, "expires_in": 3600})

    provider._runner.server.request_handler = serve
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("AWS_REGION_NAME", "us-east-1")
    monkeypatch.setenv("AWS_DEFAULT_REGION", "us-east-1")
    return forms


def on_cloud(provider, model):
    study = survey_on(provider, items=3, limits={"max_attempts": 1})
    study["models"][0]["model"] = model
    return study


def use_service_account(monkeypatch, token_uri):
    key = rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    account = {"type": "service_account", "project_id": "p", "client_email": "me@p.test"}
    account |= {"private_key": key.decode(), "token_uri": token_uri}
    monkeypatch.setenv("VERTEXAI_CREDENTIALS", json.dumps(account))
    monkeypatch.setenv("VERTEXAI_LOCATION", "us-central1")


@pytest.mark.parametrize("name", ["gemini-2.5-flash", "claude-sonnet-4-6"])
def test_a_service_account_signs_in_for_real_calls_only(
    tmp_path, provider, sign_ins, monkeypatch, name
):
    use_service_account(monkeypatch, f"{provider.address}/token")
    study = on_cloud(provider, f"vertex_ai/{name}")
    assert (refusal_of(study), sign_ins, provider.requests) == (None, [], 0)
    provider.script = lambda hit: (
        error(400, message=hit.headers["authorization"]) if hit.prompt == "s2" else ANSWER
    )
    done = collected(tmp_path, study)
    assert done.statuses == {"answered": 2, "transport": 1}
    assert [hit.headers["authorization"] for hit in provider.hits] == [f"Bearer {TOKEN}"] * 3
    assert [set(form) for form in sign_ins] == [{"assertion", "grant_type"}]
    assert len(done.attempts) == provider.requests
    assert TOKEN not in json.dumps(list(done.run.journal()))


def test_googles_default_credentials_go_to_no_other_address(
    tmp_path, provider, sign_ins, monkeypatch
):
    use_service_account(monkeypatch, f"{provider.address}/token")
    (tmp_path / "default.json").write_text(os.environ["VERTEXAI_CREDENTIALS"])
    monkeypatch.delenv("VERTEXAI_CREDENTIALS")
    monkeypatch.setenv("GOOGLE_APPLICATION_CREDENTIALS", str(tmp_path / "default.json"))
    done = collected(tmp_path, on_cloud(provider, "vertex_ai/gemini-2.5-flash"))
    assert (done.statuses, sign_ins) == ({"answered": 3}, [])
    assert TOKEN not in str([hit.headers for hit in provider.hits])


def test_a_refused_sign_in_fails_no_sample(tmp_path, provider, sign_ins, monkeypatch):
    use_service_account(monkeypatch, f"{provider.address}/token/refuse")
    done = collected(tmp_path, on_cloud(provider, "vertex_ai/gemini-2.5-flash"))
    assert (done.statuses, provider.hits) == ({"pending": 3}, [])
    assert "invalid_grant" in done.stop_reasons and "credentials" in done.stop_reasons


def test_an_aws_role_signs_in_for_real_calls_only(tmp_path, provider, sign_ins, monkeypatch):
    (tmp_path / "identity").write_text("a-web-identity")
    monkeypatch.setenv("AWS_WEB_IDENTITY_TOKEN_FILE", str(tmp_path / "identity"))
    monkeypatch.setenv("AWS_ROLE_ARN", "arn:aws:iam::123456789012:role/r")
    monkeypatch.setenv("AWS_ENDPOINT_URL_STS", f"{provider.address}/token")
    monkeypatch.setenv("AWS_BEARER_TOKEN_BEDROCK", "not-for-this-address")
    study = on_cloud(provider, NOVA)
    assert (refusal_of(study), sign_ins, provider.requests) == (None, [], 0)
    provider.script = lambda hit: CONVERSE
    assert collected(tmp_path, study).statuses == {"answered": 3}
    assert {form["Action"] for form in sign_ins} == {"AssumeRoleWithWebIdentity"}
    for hit in provider.hits:
        assert hit.headers["authorization"].startswith("AWS4-HMAC-SHA256 Credential=ASIAROLE/")
        assert hit.headers["x-amz-security-token"] == TOKEN


@pytest.mark.parametrize("role", [None, "arn:aws:iam::123456789012:role/other"])
def test_aws_keys_sign_a_request_to_an_api_base(tmp_path, provider, sign_ins, monkeypatch, role):
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "AKIAUSER")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "secret")
    if role:
        monkeypatch.setenv("AWS_ROLE_NAME", role)
        monkeypatch.setenv("AWS_ENDPOINT_URL_STS", f"{provider.address}/token")
    provider.script = lambda hit: CONVERSE
    assert collected(tmp_path, on_cloud(provider, NOVA)).statuses == {"answered": 3}
    signer = "ASIAROLE" if role else "AKIAUSER"
    assert all(f"Credential={signer}/" in hit.headers["authorization"] for hit in provider.hits)


def test_vertex_without_its_library_says_what_to_install(provider, monkeypatch):
    monkeypatch.setattr("panelist.providers.requests.sign_in.find_spec", lambda name: None)
    assert "google-auth" in refusal_of(on_cloud(provider, "vertex_ai/gemini-2.5-flash"))
