import os
import shutil
from pathlib import Path

import certifi
import pytest
from hypothesis import HealthCheck, settings

from panelist.runtime import libraries
from support.provider import Provider
from support.skips import NO_SHARED_DATA

libraries.own_process()  # as the command does
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

LONGEST_FOLDERS = ("formats", "pipeline")
QUIET_BROWSER = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks the tests in a browser as slow, and puts the longest files first."""
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.slow)
    items.sort(key=lambda item: item.path.parent.name not in LONGEST_FOLDERS)


@pytest.fixture(scope="session", autouse=True)
def one_certificate(tmp_path_factory):
    """Shortens the CA bundle. Every HTTP client loads it, and a full one takes 30 ms or more."""
    if os.getenv("PANELIST_TEST_API_BASE", "").startswith("https:"):
        yield
        return
    path = tmp_path_factory.mktemp("certificates") / "one.pem"
    path.write_text("".join(certifi.contents().partition("-----END CERTIFICATE-----")[:2]))
    with pytest.MonkeyPatch.context() as patch:
        for name in ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):
            patch.setenv(name, str(path))
        yield


@pytest.fixture(scope="session")
def shared_data():
    """Third-party test data, which is kept beside the checkout and not in it."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip(NO_SHARED_DATA)
    return folder


# Playwright runs an event loop while it lives, so it must not outlast the module that uses it.
@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    executable = next(filter(None, map(shutil.which, names)), None)
    if executable is None:
        pytest.skip("page tests need Chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=executable, args=QUIET_BROWSER)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """A page that fails its test on any script error or dialog."""
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    opened = context.new_page()
    faults = []
    opened.on("pageerror", lambda error: faults.append(str(error)))
    opened.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    yield opened
    context.close()
    assert faults == []


@pytest.fixture
def provider():
    server = Provider()
    yield server
    server.close()


@pytest.fixture
def notebook(monkeypatch):
    """Makes this process a caller's, as a notebook is, and checks that it is left unchanged."""
    import aiohttp
    import httpx

    def state():
        variables = {k: v for k, v in os.environ.items() if k != "PYTEST_CURRENT_TEST"}
        clients = (httpx.HTTPTransport, httpx.AsyncHTTPTransport, aiohttp.ClientSession)
        return variables, [dict(vars(client)) for client in clients]

    monkeypatch.setattr(libraries, "_is_own", False)
    for name in libraries.SWITCHES:
        monkeypatch.delenv(name)
    before = state()
    yield
    assert state() == before


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture(scope="session")
def prefect():
    """One embedded server for the flows run in this process. Gives the variables that name it."""
    from panelist.api.orchestration import prefect_server

    with prefect_server():
        from prefect.settings import PREFECT_API_AUTH_STRING, PREFECT_API_URL

        yield {
            "PREFECT_API_URL": PREFECT_API_URL.value(),
            "PREFECT_API_AUTH_STRING": PREFECT_API_AUTH_STRING.value(),
        }
