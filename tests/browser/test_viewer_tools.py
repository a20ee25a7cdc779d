"""The viewer's own controls, its fit on a laptop's screen, and what it says when it fails."""

import io
import re
import sys

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.driver import Visitor
from tests.servers import LEAN, served
from uncertainty.cli import main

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
    flags = ["--estimator", "gaussian", "--members", "2"]
    assert main(["maps", "two-blobs", *flags, "--out", str(path)]) == 0
    return path


def test_save_waits_for_the_new_model(visit):
    user = visit(QUICK, script=WITHHOLD).complete()
    user.page.evaluate("window.withheld = true")
    user.choose("Estimator", "One Gaussian")
    expect(user.maps.first).to_contain_class("waiting")
    menu = open_save(user)
    expect(menu.locator("button:disabled")).to_have_count(16)
    expect(menu.get_by_text("Computing…")).to_have_count(4)
    user.page.evaluate("window.withheld = false")
    expect(menu.locator("button:enabled")).to_have_count(16)
    picture = saved(user, "Maps as SVG")
    assert b"One Gaussian per class" in picture
    user.linked("estimator", "gaussian")
    user.page.reload()
    open_save(user.complete())
    assert saved(user, "Maps as SVG") == picture


def test_an_offline_picture_is_the_screen_at_the_size_at_which_it_was_asked_for(visit, exported):
    user = visit(exported.as_uri()).complete()
    size = user.viewer.get_attribute("data-n")
    expect(open_save(user).get_by_role("button")).to_have_text(["PNG"] * 4)
    picture = saved(user, "Maps as PNG")
    whole, one = (part.bounding_box() for part in (user.viewer.locator(".rows"), user.maps.first))
    image = Image.open(io.BytesIO(picture)).convert("RGB")
    assert image.width == pytest.approx(3 * (whole["width"] + 24), abs=1)
    first = image.crop((0, 0, 3 * one["width"], image.height))
    assert np.mean(np.asarray(first).max(axis=2) < 40) > 0.2  # Most of its map is nearly black.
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
    expect(user.viewer).not_to_have_attribute("data-n", size)


@pytest.mark.usefixtures("without_plots")
def test_the_save_menu_closes_on_escape_and_on_a_click_outside_and_fits_a_phone(visit):
    user = visit(QUICK).complete()
    menu = open_save(user)
    user.page.keyboard.press("Escape")
    expect(menu).to_be_hidden()
    open_save(user).get_by_text("Maps", exact=True).click()
    expect(menu).to_be_visible()
    user.page.mouse.click(*user.spot(0.5, 0.5))
    expect(menu).to_be_hidden()
    user.page.set_viewport_size({"width": 360, "height": 640})
    expect(open_save(user)).to_be_in_viewport(ratio=1)
    assert menu.evaluate("menu => menu.scrollWidth <= menu.clientWidth")


@pytest.mark.usefixtures("without_plots")
def test_collect_lights_up_only_while_there_is_room_for_a_region(visit):
    user = visit(f"{QUICK}&regions={','.join(['0,1,0,1'] * 12)}").complete()
    tool(user, "Collect").click()
    expect(user.viewer.locator(".brush-hint")).to_contain_text("undo one")
    expect(tool(user, "Collect")).to_have_attribute("aria-pressed", "false")
    tool(user, "Undo").click()
    expect(user.viewer.locator(".brush-hint")).to_contain_text("Drag over a map")
    expect(tool(user, "Collect")).to_have_attribute("aria-pressed", "true")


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
def test_a_failure_is_a_sentence(visit, exported, lacking, is_live):
    # Only our code fails, since Streamlit needs some of these too.
    script = f"""{{
        const fail = (act) => (...given) => {{
            const caller = new Error().stack.split("\\n")[2];
            if (/data:text|\\/viewer\\//.test(caller)) throw new TypeError("unsupported");
            return act(...given);
        }};
        {lacking} = new Proxy({lacking}, {{
            apply: fail(Reflect.apply),
            construct: fail(Reflect.construct),
        }});
    }}"""
    page = visit(QUICK if is_live else exported.as_uri(), script=script, may_fail=True).page
    expect(page.get_by_text(re.compile("newer\\s+browser"))).to_be_visible()
    if lacking != "ResizeObserver.prototype.observe":
        expect(page.get_by_role("alert")).to_contain_text("The maps could not be drawn.")
    expect(page.locator(".map:visible")).to_have_count(0)


@pytest.mark.parametrize("file", ["map.js", "viewer.css", "plotly.min.js"])
def test_a_file_that_does_not_load_is_a_sentence(visit, server, file):
    page = visit("_stcore/health", may_fail=True).page
    page.route(f"**/{file}", lambda route: route.abort())
    page.goto(server + QUICK)
    expect(page.get_by_text("The maps could not be loaded.")).to_be_visible()


def test_an_export_that_was_cut_short_says_so(visit, exported, tmp_path):
    content = exported.read_bytes()
    (tmp_path / "cut.html").write_bytes(content[: len(content) // 2])
    page = visit((tmp_path / "cut.html").as_uri(), may_fail=True).page
    expect(page.get_by_text("this file is incomplete")).to_be_visible()
    page.goto(exported.as_uri())
    Visitor(page).complete()
    expect(page.get_by_text("this file is incomplete")).to_have_count(0)


@pytest.fixture
def by_streamlit():
    script = (
        f"{LEAN}import sys; from streamlit.web.cli import main;"
        "main(['run', 'app.py', '--server.headless=true', '--server.port', sys.argv[2]])"
    )
    with served(command=(sys.executable, "-c", script)) as url:
        yield url


@pytest.mark.usefixtures("without_plots")
def test_streamlit_run_serves_a_deep_link_as_its_first_visit(by_streamlit, visit):
    user = visit(f"{by_streamlit}compare?members=2&rows=2&a=gaussian&b=gaussian").complete()
    expect(user.viewer.locator(".row-title").first).to_be_visible()
    user.page.get_by_role("link", name="Lessons").click()
    expect(user.page).to_have_title(re.compile("Lessons"))
