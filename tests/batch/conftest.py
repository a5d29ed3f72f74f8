import pytest

from support.batch_provider import KEY, BatchProvider
from support.provider import FORMATS


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr("panelist.providers.scheduling.limiter.BACKOFF_UNIT_SECONDS", 0.01)
    monkeypatch.setattr("panelist.providers.batch.poller.FIRST_POLL_SECONDS", 0.02)


@pytest.fixture
def provider(monkeypatch):
    monkeypatch.setenv("BATCH_TEST_KEY", KEY)
    server = BatchProvider()
    yield server
    server.close()


@pytest.fixture(params=FORMATS)
def format(request):
    return request.param
