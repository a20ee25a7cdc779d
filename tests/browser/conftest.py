import os
import shutil
from collections import defaultdict
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import Visitor
from tests.browser.firefox import started
from tests.browser.tabs import Tab
from tests.servers import NO_WARMING, command_after, served

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
QUICK_LESSONS = "from tests.browser.quick_lessons import shorten_lessons; shorten_lessons()"
NO_PLOTLY = """{
    const react = async (plot, data, layout) => Object.assign(plot, { data, layout, on() {} });
    window.Plotly = { react, purge() {} };
    HTMLHeadElement.prototype.append = function (node, ...others) {
        if (node.src?.endsWith("/plotly.min.js")) node.onload();
        else Element.prototype.append.call(this, node, ...others);
    };
}"""
# The tests of a group run on one worker, so that they share a server, its cache and the tabs.
# These files make one group, and the others a second of about the same length.
SECOND_GROUP = ("course", "lessons", "room", "notebook", "walk", "wheel")
SECOND_GROUP += ("axes", "own_data", "review", "tour", "firefox")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent == Path(__file__).parent:
            is_second = item.path.stem.removeprefix("test_") in SECOND_GROUP
            item.add_marker(pytest.mark.xdist_group(f"browser-{1 + is_second}"))


def installed(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"There is no {names[0]} on PATH.")
    return path


@pytest.fixture
def firefox(tmp_path):
    """A script error fails the test."""
    with started(installed("firefox-esr", "firefox"), tmp_path) as user:
        yield user
    assert user.errors == []


@pytest.fixture(scope="package")
def browser():
    path = installed("chromium", "chromium-browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture(scope="package")
def server_log(tmp_path_factory):
    return tmp_path_factory.mktemp("server") / "server.log"


@pytest.fixture(scope="package")
def server(browser, server_log):
    command = command_after(NO_WARMING + QUICK_LESSONS)
    with server_log.open("w") as log, served(command=command, log=log) as url:
        yield url


@pytest.fixture(scope="package")
def idle_tabs(browser):
    return defaultdict(list)


@pytest.fixture
def scripts():
    """What runs before each page of a test."""
    return []


@pytest.fixture
def without_plots(scripts):
    """For a test that looks at no axis and no chart. The viewer does all the rest."""
    scripts.append(NO_PLOTLY)


@pytest.fixture
def visit(browser, server, server_log, idle_tabs, scripts, tmp_path):
    """Opens a link as a new visitor. An outside request or a script error fails the test.

    A ``cold`` visitor has nothing in the browser's cache. One that ``may_fail`` has script errors.
    """
    taken, faults, logged = [], [], server_log.stat().st_size
    (empty := tmp_path / "blank.html").touch()
    blanks = {"http": urljoin(server, "_stcore/health"), "file": empty.as_uri()}

    def open_link(link="", *, phone=False, cold=False, may_fail=False, script="", **settings):
        url = urljoin(server, link)
        scheme = urlsplit(url).scheme
        idle = idle_tabs[scheme, phone]
        tab = idle.pop() if idle and not cold else Tab(browser, phone=phone)
        taken.append((tab, idle, blanks[scheme], may_fail))
        tab.prepare("\n".join([*scripts, script]), **settings)
        tab.page.goto(url)
        return Visitor(tab.page)

    yield open_link
    for tab, idle, blank, may_fail in reversed(taken):  # So that the first is taken first again.
        faults += tab.page.get_by_test_id("stException").all_inner_texts()
        faults += tab.requests + ([] if may_fail else tab.errors)
        tab.forget(blank)
        idle.append(tab)
    print(server_log.read_bytes()[logged:].decode(errors="replace"))  # Shown with a failure.
    assert faults == []
