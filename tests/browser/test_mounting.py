"""Streamlit adds and removes the viewer at moments of its own. These tests force the worst ones."""

from playwright.sync_api import expect

from tests.browser.test_explore import QUICKEST

FRAMES = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
HOLD_THE_MOUNT_SCRIPT = """
    window.gate = Promise.withResolvers();
    window.Blob = class extends Blob {
        constructor(pieces, options) {
            const isMount = String(pieces?.[0]).includes("viewerModule");
            const hold = "window.isHeld = true; await window.gate.promise;";
            super(isMount ? [hold, ...pieces] : pieces, options);
        }
    };
"""
HOLD_THE_PAYLOADS = """
    const read = Response.prototype.arrayBuffer;
    Response.prototype.arrayBuffer = async function () {
        const { gate } = window;
        window.gate = null;
        if (gate) window.isHeld = true;
        await gate?.promise;
        return read.call(this);
    };
"""


def test_a_viewer_that_is_off_the_page_neither_draws_nor_takes_keys(visit):
    user = visit(QUICKEST).complete()
    user.viewer.evaluate(
        f"""async (viewer) => {{
            const parent = viewer.parentElement;
            dispatchEvent(new Event("resize"));
            viewer.remove();
            const press = new KeyboardEvent("keydown", {{ key: "ArrowRight", bubbles: true }});
            document.body.dispatchEvent(press);
            await {FRAMES};
            parent.append(viewer);
            await {FRAMES};
        }}"""
    )
    assert user.viewer.get_attribute("data-n") == "100"
    user.page.keyboard.press("ArrowRight")
    expect(user.viewer).to_have_attribute("data-n", "150")


def test_a_change_while_the_viewer_loads_does_not_remove_it(visit):
    user = visit(QUICKEST, script=HOLD_THE_MOUNT_SCRIPT)
    user.page.wait_for_function("window.isHeld")
    user.page.get_by_role("button", name="New draw").click()
    user.linked("seed")
    user.page.wait_for_selector("[data-test-script-state=notRunning]")
    user.page.evaluate(f"async () => {{ await {FRAMES}; window.gate.resolve(); }}")
    expect(user.complete().maps).to_have_count(4)


def test_a_viewer_that_was_left_while_unpacking_leaves_the_next_one_alone(visit):
    link = f"{QUICKEST}&a=gaussian&b=gaussian&c=gaussian"
    user = visit(link, script=HOLD_THE_PAYLOADS).complete()
    page = user.page
    page.evaluate("() => { window.held = window.gate = Promise.withResolvers(); }")
    page.get_by_role("button", name="New draw").click()
    page.wait_for_function("window.isHeld")
    page.get_by_role("link", name="Compare").click()
    expect(user.maps).to_have_count(12)
    user.complete().viewer.get_by_role("button", name="Presenter mode").click()
    user.linked("present", "1")
    page.wait_for_selector("[data-test-script-state=notRunning]")
    expect(page.get_by_test_id("stHeader")).to_be_hidden()
    page.evaluate(f"async () => {{ await {FRAMES}; window.held.resolve(); await {FRAMES}; }}")
    assert page.get_by_test_id("stHeader").is_hidden()
