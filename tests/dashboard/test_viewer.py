import inspect
import time
from concurrent.futures import ThreadPoolExecutor

from uncertainty.dashboard import viewer


def test_a_servers_first_visitors_can_ask_for_the_viewers_files_together(monkeypatch, tmp_path):
    locate = inspect.getabsfile

    def locate_slowly(thing, *rest):
        if thing is viewer:
            time.sleep(0.5)
        return locate(thing, *rest)

    # As on a fresh server, `inspect` has yet to learn which file holds which module.
    monkeypatch.setattr(inspect, "modulesbyfile", {})
    monkeypatch.setattr(inspect, "_filesbymodname", {})
    monkeypatch.setattr(inspect, "getabsfile", locate_slowly)
    with ThreadPoolExecutor(4) as visitors:
        urls = set(visitors.map(viewer._served, ["code"] * 4, [tmp_path] * 4))
    assert urls == {"component/uncertainty.dashboard.viewer.code/"}
