"""What a user's machine brings: its certificates, its proxies and its release of LiteLLM."""

import os
import shutil
import ssl
import subprocess
import sys
import urllib.request
from pathlib import Path
from types import SimpleNamespace

import pytest
from aiohttp import web
from websockets.proxy import get_proxy
from websockets.uri import parse_uri

from panelist.api.proxies import bypass_proxies
from panelist.providers.requests import capture, http
from panelist.providers.requests.compatibility import TESTED_RELEASE
from panelist.providers.requests.http import proxy_for, tls_settings
from panelist.schemas.errors import InputError
from support.calling import collected, survey_on

PROXY = "http://127.0.0.1:9"


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("no_proxy", "")  # so that it is put back afterwards


@pytest.fixture
def over_tls(tmp_path, provider):
    """A study whose server has a certificate of its own, and that certificate's file."""
    if not shutil.which("openssl"):
        pytest.skip("it needs openssl on the PATH")
    (folder := tmp_path / "certificates").mkdir()
    key, certificate = tmp_path / "key", folder / "own.pem"
    make = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=own"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    for command in ([*make.split(), *names], ["rehash", folder]):
        subprocess.run(["openssl", *command], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)

    async def listen():
        await web.TCPSite(provider._runner, "127.0.0.1", 0, ssl_context=context).start()
        return provider._runner.addresses[-1][1]

    limits = {"api_base": f"https://127.0.0.1:{provider._await(listen())}/v1", "max_attempts": 1}
    return survey_on(provider, items=1, limits=limits), certificate


@pytest.mark.parametrize(
    ("variable", "platform"),
    [*((v, "linux") for v in ("SSL_CERT_DIR", "SSL_CERT_FILE")), ("REQUESTS_CA_BUNDLE", "darwin")],
)
def test_a_companys_authority_is_trusted_once_it_is_named(
    tmp_path, over_tls, monkeypatch, variable, platform
):
    monkeypatch.setattr(http, "sys", SimpleNamespace(platform=platform, modules=sys.modules))
    study, certificate = over_tls
    refused = collected(tmp_path, study)
    assert (refused.statuses, "SSL_CERT_FILE" in refused.stop_reasons) == ({"pending": 1}, True)
    monkeypatch.setenv(variable, str(certificate.parent if "DIR" in variable else certificate))
    assert collected(tmp_path).statuses == {"answered": 1}


def test_litellms_own_tls_settings_hold(monkeypatch):
    ours, theirs = tls_settings(), capture.get_ssl_configuration()
    for trait in ("verify_mode", "check_hostname", "minimum_version"):
        assert getattr(ours, trait) == getattr(theirs, trait)
    assert all(cipher in ours.get_ciphers() for cipher in theirs.get_ciphers())
    monkeypatch.setenv("SSL_VERIFY", "false")
    assert tls_settings() is False


@pytest.mark.parametrize("exempt", ["", "intranet.test", "*"])
def test_an_https_proxy_does_not_get_prefects_events(monkeypatch, exempt):
    monkeypatch.setenv("HTTPS_PROXY", PROXY)
    monkeypatch.setenv("no_proxy", exempt)
    bypass_proxies()
    assert get_proxy(parse_uri("ws://127.0.0.1:4200/api/events/in")) is None
    assert proxy_for.__wrapped__("https://provider.test") == (None if exempt == "*" else PROXY)
    assert proxy_for.__wrapped__("https://intranet.test") == (None if exempt else PROXY)


def test_a_macs_own_proxy_serves_providers_and_not_loopback(monkeypatch):
    system = {"https": PROXY, "http": PROXY}
    as_on_a_mac = {
        "getproxies": lambda: urllib.request.getproxies_environment() or dict(system),
        "getproxies_macosx_sysconf": lambda: system,
        "proxy_bypass_macosx_sysconf": lambda host: host == "intranet.test",
    }
    for name, function in as_on_a_mac.items():
        monkeypatch.setattr(urllib.request, name, function, raising=False)
    monkeypatch.setattr(sys, "platform", "darwin")
    bypass_proxies()
    assert urllib.request.getproxies().keys() == {"no"}
    assert proxy_for.__wrapped__("https://provider.test") == PROXY
    assert proxy_for.__wrapped__("https://intranet.test") is None


@pytest.mark.parametrize("change", ["another transport", "a class has moved"])
def test_a_litellm_that_escapes_the_hook_is_refused(tmp_path, provider, monkeypatch, change):
    asked = []

    async def unseen(**arguments):
        asked.append(arguments["api_base"])

    if change == "another transport":
        monkeypatch.setattr(capture, "_captured_prefixes", set())
        monkeypatch.setattr(capture.litellm, "acompletion", unseen)
    else:
        for name in ("building", "capture"):
            monkeypatch.delitem(sys.modules, f"panelist.providers.requests.{name}", raising=False)
        monkeypatch.setitem(sys.modules, "litellm.llms.custom_httpx.aiohttp_transport", None)
    with pytest.raises(InputError, match=f"Nothing was sent.*litellm=={TESTED_RELEASE}"):
        collected(tmp_path, survey_on(provider))
    assert provider.entry()["api_base"] not in asked and provider.requests == 0


def test_the_advised_litellm_is_the_tested_one():
    pins = (Path(__file__).parents[3] / "constraints.txt").read_text().split()
    assert f"litellm=={TESTED_RELEASE}" in pins
