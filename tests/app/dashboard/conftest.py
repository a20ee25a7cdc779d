import pytest

from uncertainty.app.dashboard import drawing, opening, rooms, visit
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


@pytest.fixture
def restart(monkeypatch, tmp_path):
    """A classroom's votes in a new folder. A call forgets all that is not on the disk."""
    monkeypatch.setenv("UNCERTAINTY_MAPS_STATE", str(tmp_path / "state"))
    monkeypatch.setattr(rooms, "is_classroom", lambda: True)

    def restart():
        for votes in rooms.shared_votes.cache.values():
            votes.close()
        rooms.shared_votes.cache_clear()
        rooms._screens.clear()

    restart()
    yield restart
    restart()
