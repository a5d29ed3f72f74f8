import pytest


@pytest.fixture(autouse=True)
def short_backoff(monkeypatch):
    """Retries come 25 times sooner. test_limiter.py checks the waits, on a clock of its own."""
    monkeypatch.setattr("panelist.providers.scheduling.limiter.BACKOFF_UNIT_SECONDS", 0.01)
