"""The example notebook, run in a real kernel and then used in a browser."""

import os
import subprocess
import sys
from html import escape
from math import ceil

import nbformat
import pytest
from nbconvert import HTMLExporter
from playwright.sync_api import expect

from tests.browser.driver import PATIENCE_MS, Visitor
from tests.servers import ROOT

EXAMPLE = ROOT / "examples" / "review.ipynb"
AFTERWARDS = """
import sys
assert "streamlit" not in sys.modules
assert 0 < len(review) < len(cases) / 2
assert set(review.index) < set(X_new.index)
assert wrong[needs_review].mean() > wrong[~needs_review].mean()
um.explore(ensemble, features=features, measures=["jsd"]).save("saved.html")
"""
HOST = """<!doctype html><meta charset="utf-8">
<style>.dark {{ color: #eee; background: #111 }} .viewer, canvas {{ display: none }}</style>
<script>keys = []; addEventListener("keydown", (event) => keys.push(event.key), true)</script>
<body>{cells}</body>"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("notebook")


@pytest.fixture(scope="module")
def executed(folder):
    notebook = nbformat.read(EXAMPLE, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(AFTERWARDS))
    nbformat.write(notebook, copy := folder / EXAMPLE.name)
    # In a process of its own, since Playwright occupies this one's event loop.
    command = [sys.executable, "-m", "nbconvert", "--execute", "--inplace", copy]
    own = {"PYTHONPATH": str(ROOT), "IPYTHONDIR": str(folder)}
    subprocess.run(command, env=os.environ | own, check=True)
    notebook = nbformat.read(copy, as_version=4)
    notebook.cells.pop()
    return notebook


@pytest.fixture
def page(browser):
    """A page without a network. A script error or any request but for a file fails the test."""
    faults = []
    with browser.new_context(viewport={"width": 1100, "height": 800}, offline=True) as context:
        page = context.new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", lambda one: one.url.startswith("http") and faults.append(one.url))
        yield page
    assert faults == []


def in_cell(page, index):
    user = Visitor(page)
    user.viewer = page.frame_locator("iframe").nth(index).get_by_test_id("viewer")
    user.maps = user.viewer.locator(".map:visible")
    page.locator("iframe").nth(index).scroll_into_view_if_needed()
    return user.complete()


def wait_until_cells_fit(page):
    page.wait_for_function(
        """() => [...document.querySelectorAll("iframe")].every((frame) => {
            const { documentElement: root, body } = frame.contentDocument;
            const spare = frame.clientHeight - body.getBoundingClientRect().height;
            return root.scrollWidth <= frame.clientWidth && spare >= 0 && spare < 1;
        })"""
    )


def test_the_example_is_stored_without_outputs_and_runs_without_warnings(executed):
    assert not any(cell.get("outputs") for cell in nbformat.read(EXAMPLE, as_version=4).cells)
    outputs = [one for cell in executed.cells for one in cell.get("outputs", [])]
    assert [one.text for one in outputs if one.get("name") == "stderr"] == []
    assert "To review: " in outputs[-1].text


@pytest.mark.filterwarnings("ignore:Your element with mimetype")  # Plotly figures need Jupyter.
def test_two_viewers_in_the_rendered_notebook_keep_to_themselves(executed, page, folder):
    cells, _ = HTMLExporter(template_name="basic").from_notebook_node(executed)
    (folder / "rendered.html").write_text(HOST.format(cells=cells), encoding="utf-8")
    page.goto((folder / "rendered.html").as_uri())
    expect(page.locator("iframe")).to_have_count(2)
    sizes, trees = in_cell(page, 1), in_cell(page, 0)
    expect(page.get_by_text("If no maps appear")).to_have_count(0)
    expect(trees.viewer).to_have_attribute("data-members", "100")
    wait_until_cells_fit(page)

    before, others = trees.pixels(1), sizes.pixels(1)
    trees.viewer.get_by_label("Members", exact=True).scroll_into_view_if_needed()
    trees.drag_slider("Members", 1, 0)
    expect(trees.viewer).to_have_attribute("data-members", "2")  # Before the button is let go.
    page.mouse.up()
    assert trees.pixels(1) != before
    page.keyboard.press("ArrowRight")
    expect(trees.viewer).to_have_attribute("data-members", "3")
    assert page.evaluate("keys") == []
    assert (sizes.viewer.get_attribute("data-n"), sizes.pixels(1)) == ("200", others)

    sizes.viewer.get_by_label("Training size", exact=True).press("ArrowLeft")
    expect(sizes.viewer).to_have_attribute("data-n", "150")
    sizes.viewer.get_by_role("button", name="Play").click()
    expect(sizes.viewer).to_have_attribute("data-n", "200")
    sizes.maps.first.locator(".stage").hover()
    expect(sizes.maps.first.locator(".tip")).to_contain_text("bits")
    expect(trees.viewer).to_have_attribute("data-members", "3")

    page.evaluate("document.body.className = 'dark'")
    expect(trees.viewer).to_have_css("background-color", "rgb(17, 17, 17)")
    expect(trees.viewer).to_have_css("color", "rgb(238, 238, 238)")
    expect(sizes.viewer.locator(".rows")).to_have_css("--columns", "4")
    for width in (800, 380):
        page.set_viewport_size({"width": width, "height": 800})
        expect(sizes.viewer.locator(".rows")).to_have_css("--columns", "2")
        wait_until_cells_fit(page)


def test_a_viewer_takes_its_height_in_a_sandbox(executed, page, folder):
    outputs = (one.get("data", {}) for cell in executed.cells for one in cell.get("outputs", []))
    cell = next(one["text/html"] for one in outputs if "<iframe" in one.get("text/html", ""))
    host = '<iframe sandbox="allow-scripts" width="1000" height="780" srcdoc="{}"></iframe>'
    (folder / "sandbox.html").write_text(host.format(escape(cell)), encoding="utf-8-sig")
    page.goto((folder / "sandbox.html").as_uri())
    sandbox = page.frame_locator("iframe")
    inside = sandbox.frame_locator("iframe")
    expect(inside.get_by_test_id("viewer")).to_have_attribute("data-complete", "true")
    expect(sandbox.get_by_text("If no maps appear")).to_have_count(0)
    assert inside.locator("body").evaluate("() => frameElement === null")
    height = inside.locator("body").evaluate("body => body.getBoundingClientRect().height")
    assert height > 300
    expect(sandbox.locator("iframe")).to_have_css("height", f"{ceil(height)}px")


@pytest.mark.usefixtures("executed")
def test_a_saved_viewer_opens_on_its_own(page, folder):
    page.goto((folder / "saved.html").as_uri())
    user = Visitor(page).complete()
    expect(user.viewer).to_contain_text("Held fixed: radius = ")
    before = user.pixels()
    user.maps.get_by_label("Layer").select_option("predicted")
    user.repainted(before)
