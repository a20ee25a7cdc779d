import pytest

from uncertainty.app.dashboard import drawing, opening, visit
from uncertainty.app.dashboard.upload_store import UploadStore


@pytest.fixture
def store(monkeypatch):
    """What visits share, new for each test and without workers."""
    store = UploadStore(10**8, 10**8, lambda _: None)
    for module in (drawing, opening, visit):
        monkeypatch.setattr(module, "shared_store", lambda: store)
    monkeypatch.setattr(visit, "shared_scheduler", lambda: None)
    monkeypatch.setattr(visit, "_last_shown", {})
    return store
