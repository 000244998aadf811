import pytest

from planner.check import chosen_scale
from planner.study import check_settings


@pytest.fixture
def brief(monkeypatch):
    """Makes the quick effort, and the largest search for a scale, smaller still."""
    monkeypatch.setitem(check_settings._WORK, "quick", 1 / 60)
    monkeypatch.setattr(chosen_scale, "MOST_SEARCHED", 1500)
