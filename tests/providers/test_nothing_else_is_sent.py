"""No route sends anything that is not journalled, whichever of LiteLLM's providers it names."""

import os
import socket
import sys

import httpx
import pytest

from panelist.providers.endpoint import panel_endpoints
from panelist.providers.network_guard import network_blocked
from panelist.providers.request_capture import litellm
from panelist.providers.routing import TEMPLATED, prepare_routes
from panelist.schemas.errors import InputError
from panelist.schemas.study import Study
from support.calling import collected, survey_on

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


def test_a_look_up_of_the_model_is_not_sent_beside_a_call(tmp_path, provider):
    provider.script = lambda hit: {"response": "Yes.", "done": True}
    done = collected(tmp_path, survey_on(provider, "ollama", items=2))
    assert [attempt["outcome"] for attempt in done.attempts] == ["reply"] * 2
    assert provider.requests == 2


def test_the_guard_holds_on_an_open_connection_and_ends_with_its_block(provider):
    with httpx.Client(trust_env=False) as client:
        client.post(provider.address, json={})
        with network_blocked(), pytest.raises(PermissionError, match="only the requests"):
            client.post(provider.address, json={})
        with network_blocked(), pytest.raises(PermissionError, match="only the requests"):
            socket.create_connection(("127.0.0.1", provider.port))
        client.post(provider.address, json={})
    assert provider.requests == 2
