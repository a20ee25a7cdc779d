"""What the viewer shows before it has everything, and what a reload fetches."""

from playwright.sync_api import expect

from tests.browser.test_explore import QUICKEST

# While `window.only` is set, the viewer gets only the payloads that have this field.
FILTER = """
const clone = structuredClone;
window.structuredClone = (value) => {
    if (!window.only || !new Error().stack.includes("payloads.js")) return clone(value);
    return Object.fromEntries(Object.entries(value).filter(([, one]) => window.only in one));
};
"""
BYTES = """() => performance.getEntriesByType("resource")
    .filter(({ name }) => name.includes("/viewer/")).map(({ transferSize }) => transferSize)"""
IS_BLANK = "c => !c.getContext('2d').getImageData(0, 0, c.width, c.height).data.some(Boolean)"


def test_the_slider_works_before_the_curves_come_and_a_reload_fetches_no_code(visit):
    user = visit(QUICKEST, script=FILTER, cold=True).complete()
    page, viewer, chart = user.page, user.viewer, user.viewer.locator("[data-chart=rejection]")
    assert not chart.locator("canvas").evaluate(IS_BLANK)
    page.evaluate("window.only = 'nothing'")
    user.press("New draw")
    user.linked("seed", "1")
    assert viewer.get_attribute("data-maps") == "false"
    expect(viewer.locator(".stops .ready")).to_have_count(0)

    page.evaluate("window.only = 'values'")
    expect(viewer).to_have_attribute("data-maps", "true")
    expect(viewer.locator(".stops .ready")).to_have_count(13)
    page.keyboard.press("ArrowRight")
    expect(viewer).to_have_attribute("data-n", "150")
    assert viewer.get_attribute("data-complete") == "false"
    assert chart.locator("canvas").evaluate(IS_BLANK)
    without_points = user.pixels()

    page.evaluate("window.only = null")
    assert user.complete().pixels() != without_points
    assert not chart.locator("canvas").evaluate(IS_BLANK)
    assert viewer.locator(".waiting").count() == 0

    assert sum(page.evaluate(BYTES)) > 1_000_000
    page.reload()
    user.complete()
    assert set(page.evaluate(BYTES)) == {0}
