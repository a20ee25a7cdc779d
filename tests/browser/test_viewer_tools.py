"""The viewer's own controls, its fit on a laptop's screen, and what it says when it fails."""

import re
import subprocess
import sys

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.driver import COMMAND, PATIENCE_MS, ROOT, Visitor, served

QUICK = "?scenario=two-blobs&estimator=kde&bandwidth=0.5&members=3"
# While `withheld` is set, scenes arrive without their payloads, as during a long computation.
WITHHOLD = """
const clone = structuredClone;
window.structuredClone = (value) =>
    window.withheld && new Error().stack.includes("payloads.js") ? {} : clone(value);
"""


def tool(user, name):
    return user.viewer.get_by_role("button", name=name)


def open_save(user):
    user.viewer.get_by_text("Save", exact=True).click()
    menu = user.viewer.locator(".choices")
    expect(menu).to_be_visible()
    return menu


def saved(user, name):
    with user.page.expect_download() as download:
        tool(user, name).click()
    return download.value.path().read_bytes()


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    path = tmp_path_factory.mktemp("export") / "maps.html"
    command = [*COMMAND, "maps", "two-blobs", "--members", "2", "--out", path]
    subprocess.run(command, cwd=ROOT, check=True)
    return path


@pytest.fixture
def page(browser):
    """A page on which a script error does not fail the test."""
    with browser.new_context() as context:
        context.set_default_timeout(PATIENCE_MS)
        yield context.new_page()


def test_save_waits_for_the_new_model(visit):
    user = visit(QUICK, script=WITHHOLD).complete()
    user.page.evaluate("window.withheld = true")
    user.choose("Estimator", "Logistic regression")
    expect(user.maps.first).to_contain_class("waiting")
    menu = open_save(user)
    expect(menu.locator("button:disabled")).to_have_count(5)
    expect(menu.get_by_text("Computing…")).to_have_count(3)
    user.page.evaluate("window.withheld = false")
    expect(menu.locator("button:enabled")).to_have_count(5)
    picture = saved(user, "Maps as PNG")
    fresh = visit(user.page.url).complete()
    open_save(fresh)
    assert saved(fresh, "Maps as PNG") == picture


def test_a_picture_stays_at_the_size_at_which_it_was_asked_for(visit):
    user = visit(QUICK).complete()
    open_save(user)
    picture = saved(user, "Maps as PNG")
    user.page.evaluate("""() => {
        const { toImage } = Plotly;
        Plotly.toImage = async (...figure) => {
            document.body.dispatchEvent(
                new KeyboardEvent("keydown", { key: "ArrowLeft", bubbles: true }),
            );
            await new Promise(requestAnimationFrame);
            return toImage(...figure);
        };
    }""")
    open_save(user)
    assert saved(user, "Maps as PNG") == picture
    assert user.linked("n") != "250"


def test_the_save_menu_closes_on_escape_and_on_a_click_outside(visit):
    user = visit(QUICK).complete()
    menu = open_save(user)
    user.page.keyboard.press("Escape")
    expect(menu).to_be_hidden()
    open_save(user).get_by_text("Maps", exact=True).click()
    expect(menu).to_be_visible()
    user.page.mouse.click(*user.spot(0.5, 0.5))
    expect(menu).to_be_hidden()


def test_collect_lights_up_only_while_there_is_room_for_a_region(visit):
    user = visit(f"{QUICK}&regions={','.join(['0,1,0,1'] * 12)}").complete()
    tool(user, "Collect").click()
    expect(user.viewer.locator(".brush-hint")).to_contain_text("undo one")
    expect(tool(user, "Collect")).to_have_attribute("aria-pressed", "false")
    tool(user, "Undo").click()
    expect(user.viewer.locator(".brush-hint")).to_contain_text("Drag over a map")
    expect(tool(user, "Collect")).to_have_attribute("aria-pressed", "true")


def test_smooth_borders_steady_ranges_and_log_ticks_stay_true_to_the_numbers(visit, exported):
    page = visit(exported.as_uri()).complete().page
    rows, columns = np.indices((30, 40))
    cells = (np.hypot(rows - 14, columns - 18) < 11) + 2 * (rows > 0.2 * columns + 17)
    cells[:6] = np.random.default_rng(0).integers(4, size=(6, 40))
    owners = page.evaluate(
        """async ([values, shape]) => {
            const outlines = (await import("viewer/outlines.js")).outlinesOf({ values, shape });
            const context = new OffscreenCanvas(1, 1).getContext("2d");
            const at = (x, y) => [...outlines].filter(([, p]) => context.isPointInPath(p, x, y));
            return [[0.5, 0.5], [0.93, 0.87]].map(([dx, dy]) => values.map((_, i) =>
                at((i % shape[1]) + dx, Math.floor(i / shape[1]) + dy).map(([value]) => value)));
        }""",
        [cells.ravel().tolist(), cells.shape],
    )
    at_centers, near_corners = owners
    assert at_centers == cells.reshape(-1, 1).tolist()
    assert near_corners != at_centers
    assert {len(one) for one in near_corners} == {1}

    ranges = page.evaluate(
        """async (stops) => {
            const { steadyRange } = await import("viewer/ranges.js");
            return stops.map((_, step) => steadyRange(stops, step));
        }""",
        [[0.5, 1], [0.6, 1], [0.88, 1], [], [0.9, 1]],
    )
    np.testing.assert_allclose(ranges, [[0.48, 1.02]] * 2 + [[0.8752, 1.0048]] * 3)

    ticks = page.evaluate(
        """async (curves) => curves.map((await import("viewer/ticks.js")).logTicksOf)""",
        [[0.21, None, 0, 0.29], [0.04, 0.3], [0.009, 0.2], [0.3]],
    )
    assert [one.get("ticktext") or one for one in ticks] == [
        ["0.22", "0.24", "0.26", "0.28"],
        ["0.05", "0.1", "0.2"],
        {"dtick": 1},
        {"dtick": 1},
    ]


@pytest.mark.parametrize("link", ["&components=2", "&components=2&probe=0,0", "&probe=0,0"])
def test_explore_fits_a_laptop_with_a_note_and_with_collect(visit, link):
    user = visit(f"?n=45&members=5{link}").complete()
    fits = "main => main.scrollHeight <= 768 && main.scrollWidth <= 1366"
    main = user.page.get_by_test_id("stMain").element_handle()
    if "components" in link:
        expect(user.viewer.locator(".text p").first).to_be_in_viewport(ratio=1)
    user.page.wait_for_function(fits, arg=main)
    tool(user, "Collect").click()
    expect(user.viewer.locator(".brush-hint")).to_be_visible()
    user.page.wait_for_function(fits, arg=main)
    assert user.viewer.locator(".chart .stage").first.bounding_box()["height"] >= 135
    user.page.set_viewport_size({"width": 1280, "height": 720})
    more, share = (user.page.get_by_role("button", name=name) for name in ("More", "Share"))
    assert share.bounding_box()["y"] == pytest.approx(more.bounding_box()["y"], abs=2)


@pytest.mark.parametrize("is_live", [True, False])
@pytest.mark.parametrize(
    "lacking",
    ["ResizeObserver.prototype.observe", "DecompressionStream", "OffscreenCanvas", "Path2D"],
    ids=["starting", "unpacking", "maps", "curves"],
)
def test_a_failure_is_a_sentence(page, server, exported, lacking, is_live):
    # Only our code fails, since Streamlit needs some of these too.
    page.add_init_script(f"""{{
        const fail = (act) => (...given) => {{
            const caller = new Error().stack.split("\\n")[2];
            if (/data:text|\\/viewer\\//.test(caller)) throw new TypeError("unsupported");
            return act(...given);
        }};
        {lacking} = new Proxy({lacking}, {{
            apply: fail(Reflect.apply),
            construct: fail(Reflect.construct),
        }});
    }}""")
    page.goto(server + QUICK if is_live else exported.as_uri())
    expect(page.get_by_text(re.compile("newer\\s+browser"))).to_be_visible()
    if lacking != "ResizeObserver.prototype.observe":
        expect(page.get_by_role("alert")).to_contain_text("The maps could not be drawn.")
    expect(page.locator(".map:visible")).to_have_count(0)


@pytest.mark.parametrize("file", ["map.js", "viewer.css", "plotly.min.js"])
def test_a_file_that_does_not_load_is_a_sentence(page, server, file):
    page.route(f"**/{file}", lambda route: route.abort())
    page.goto(server + QUICK)
    expect(page.get_by_text("The maps could not be loaded.")).to_be_visible()


def test_an_export_that_was_cut_short_says_so(page, exported, tmp_path):
    content = exported.read_bytes()
    (tmp_path / "cut.html").write_bytes(content[: len(content) // 2])
    page.goto((tmp_path / "cut.html").as_uri())
    expect(page.get_by_text("this file is incomplete")).to_be_visible()
    page.goto(exported.as_uri())
    Visitor(page).complete()
    expect(page.get_by_text("this file is incomplete")).to_have_count(0)


def test_streamlit_run_serves_a_deep_link_as_its_first_visit(visit):
    script = (
        "import sys; from streamlit.web.cli import main;"
        "main(['run', 'app.py', '--server.headless=true', '--server.port', sys.argv[2]])"
    )
    with served(command=(sys.executable, "-c", script)) as url:
        user = visit(f"{url}compare?scenario=two-blobs&members=2").complete()
        expect(user.viewer.locator(".row-title").first).to_be_visible()
        user.page.get_by_role("link", name="Lessons").click()
        expect(user.page).to_have_title(re.compile("Lessons"))
        user.page.goto("about:blank")
