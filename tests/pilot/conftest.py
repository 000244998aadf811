import pytest


@pytest.fixture
def few_thresholds(monkeypatch):
    """The fits from other thresholds are most of a small pilot's time, and few tests look at them."""
