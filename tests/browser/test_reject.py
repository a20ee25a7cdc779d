from playwright.sync_api import expect

from tests.browser.axe import assert_accessible

BLANK_SHARE = """canvas => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const pixels = new Uint32Array(data.buffer);
    return pixels.filter((pixel) => pixel === 0xffffffff).length / pixels.length;
}"""
FILLS_ITS_AXIS = """({ data, layout }) => {
    const values = data.flatMap(({ y }) => y).filter((y) => y !== null);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    const [low, high] = layout.yaxis.range;
    return low < least && most < high && most - least > 0.5 * (high - low);
}"""


def test_the_empty_region_grows_while_alpha_is_dragged(visit):
    user = visit("reject?scenario=cross&alpha=0&show=none").complete()
    canvas, shares = user.maps.locator("canvas"), []
    figures = user.viewer.locator(".slider, .alarm, .calm, .map, .chart").all()
    assert len(figures) == 7
    for one in figures:
        expect(one).to_be_in_viewport(ratio=1)
    dot = user.curves("shift")
    shares.append(canvas.evaluate(BLANK_SHARE))
    user.drag_slider("Allowed misses", 0, 7 / 23)
    expect(user.viewer).to_have_attribute("data-alpha", "0.1")
    shares.append(canvas.evaluate(BLANK_SHARE))
    user.page.mouse.move(1365, 150)
    expect(user.viewer).to_have_attribute("data-alpha", "0.9")
    shares.append(canvas.evaluate(BLANK_SHARE))
    # At α = 0.1 each class keeps an ellipse of area 43; the two share 15 of the window's 324.
    assert shares[0] == 0
    assert 0.74 < shares[1] < 0.82
    assert shares[2] > 0.98
    assert user.curves("shift") != dot
    expect(user.viewer.get_by_role("cell", name="10.0%").first).to_be_visible()
    assert user.link["alpha"] == "0"
    coverage = user.viewer.locator("[data-chart=coverage] .plot").element_handle()
    user.page.wait_for_function(FILLS_ITS_AXIS, arg=coverage)
    assert_accessible(user.page)


def test_the_alarm_follows_the_new_classs_share(visit):
    user = visit("reject?against=none", phone=True).complete()
    expect(user.viewer.locator(".alarm")).to_contain_text("Alarm")
    user.press("Settings: New class · Gaussian mixture")
    user.page.get_by_test_id("stPopoverButton").filter(has_text="New class").click()
    user.page.get_by_role("slider", name="New class's share").press("Home")
    expect(user.viewer.locator(".calm")).to_contain_text("No alarm")
    user.linked("new.share", "0")
