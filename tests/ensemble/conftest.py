import pytest

from uncertainty.ensemble import draws, ensemble


@pytest.fixture
def nothing_runs_inline(monkeypatch):
    """However small a fit or a query is, it goes to the workers."""
    monkeypatch.setattr(draws, "TINY_FIT", 0)
    monkeypatch.setattr(draws, "TINY_THREADED_FIT", 0)
    monkeypatch.setattr(ensemble, "TINY_QUERY", 0)
