import os
import shutil
from urllib.parse import urljoin, urlsplit

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import PATIENCE_MS, Visitor, served

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    # The tests of a group run on one worker, so that they share a server and its cache.
    for item in items:
        if "browser" in item.fixturenames and not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group("browser"))


@pytest.fixture(scope="package")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("There is no chromium on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture(scope="package")
def server(browser):
    with served() as url:
        yield url


@pytest.fixture
def visit(browser, server):
    """Opens a link as a new visitor. A script error or an outside request fails the test."""
    contexts, faults = [], []

    def watch(request):
        if urlsplit(request.url).hostname not in (None, "127.0.0.1"):
            faults.append(f"outside request: {request.url}")

    def open_link(link="", *, phone=False, script="", **settings):
        size = {"width": 390, "height": 844} if phone else {"width": 1366, "height": 768}
        contexts.append(browser.new_context(viewport=size, has_touch=phone, **settings))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", watch)
        page.add_init_script(script)
        page.goto(urljoin(server, link))
        return Visitor(page)

    yield open_link
    for context in contexts:
        faults += context.pages[0].get_by_test_id("stException").all_inner_texts()
        context.close()
    assert faults == []
