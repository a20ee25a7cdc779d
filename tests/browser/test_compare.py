"""Compare on one screen, and what is handed on from it."""

from xml.etree import ElementTree

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.test_viewer_tools import open_save, saved

# The first two have one name, and the third a long one.
FOUR = (
    "compare?scenario=two-blobs&members=2&rows=4&a=gaussian&b=gaussian&d=logistic"
    "&c=kde&c.bandwidth=0.5&c.kernel=t7&slider=noise&n=30"
)
# The side of a map, and how many maps of each model are wholly on the screen.
SEEN = """() => {
    const boxes = [...document.querySelectorAll(".map:not([hidden])")].map((map) => ({
        model: map.querySelector(".row-title").textContent[0],
        side: map.querySelector("canvas").offsetWidth,
        box: map.getBoundingClientRect(),
    }));
    const seen = boxes.filter(({ box }) => box.bottom <= innerHeight && box.right <= innerWidth);
    const counts = [..."1234"].map((n) => seen.filter(({ model }) => model === n).length);
    return { side: boxes[0].side, counts };
}"""


def shows(user, maps_each, least_side):
    user.page.wait_for_function(
        f"""() => {{
            const {{ side, counts }} = ({SEEN})();
            return side >= {least_side} && counts.every((count) => count === {maps_each});
        }}"""
    )
    expect(user.viewer.locator(".slider")).to_be_in_viewport(ratio=1)


def test_four_estimators_are_seen_at_once_on_any_screen(visit):
    user = visit(FOUR).complete()
    page = user.page
    shows(user, 2, 200)
    # A layer has one menu and one color bar, and a screen names the models once.
    expect(user.viewer.get_by_label("Layer")).to_have_count(4)
    expect(user.viewer.locator(".colorbar")).to_have_count(4)
    expect(user.viewer.locator(".row-title:visible")).to_have_count(8)
    for width, height, maps_each, side in [
        (1920, 1080, 2, 360),
        (1280, 720, 2, 180),
        (390, 844, 1, 160),
    ]:
        page.set_viewport_size({"width": width, "height": height})
        shows(user, maps_each, side)
    page.wait_for_function(
        "main => main.scrollWidth <= innerWidth", arg=page.get_by_test_id("stMain").element_handle()
    )

    page.set_viewport_size({"width": 1366, "height": 768})
    user.press("Presenter mode")
    shows(user, 4, 110)
    page.keyboard.press("Escape")
    user.viewer.get_by_role("button", name="Enlarge").nth(1).click()
    user.linked("only", "2")
    shows(user, 1, 290)
    for panel in user.maps.all():
        expect(panel).to_have_attribute("data-points", "30")
    user.press("Training points")
    expect(user.maps.first).to_have_attribute("data-points", "0")


def test_charts_are_readable_and_twins_hide_apart(visit):
    user = visit(f"{FOUR}&hidden=jsd.c,jsd.d,map-error.a").complete()
    chart = user.viewer.locator("[data-chart=jsd]")
    expect(user.viewer.locator(".key [aria-pressed=false]")).to_have_count(3)
    chart.get_by_role("button", name="One Gaussian").first.click()
    user.linked("hidden", "jsd.c,jsd.d,map-error.a,jsd.a")
    expect(chart.locator(".trace")).to_have_count(1)
    values = chart.locator(".plot").evaluate("plot => plot.data[1].y")
    assert max(values) < 10 * min(values)
    assert chart.locator(".ytick").count() >= 2

    chart.get_by_role("button", name="Student").click()
    open_save(user).get_by_label("Width").select_option("column")
    picture = ElementTree.fromstring(saved(user, f"{chart.locator('.title').inner_text()} as SVG"))
    assert float(picture.get("width").removesuffix("pt")) == pytest.approx(8.5 / 2.54 * 72)
    words = "".join(picture.itertext())
    assert (words.count("One Gaussian"), "Student" in words, "ogistic" in words) == (1, True, False)


def test_share_and_export_take_the_stop_that_play_has_reached(visit):
    link = "compare?scenario=two-blobs&members=2&rows=2&a=gaussian&b=gaussian&slider=noise&n=30"
    user = visit(f"{link}&maps=jsd", permissions=["clipboard-read"]).complete()

    def play_one_step():
        """Without its timer, Play stays at the step that it takes at once."""
        user.viewer.get_by_role("button", name="Play").evaluate("""(play) => {
            const real = setInterval;
            window.setInterval = () => -1;
            play.click();
            window.setInterval = real;
        }""")
        expect(user.viewer.get_by_role("button", name="Pause")).to_be_visible()

    play_one_step()
    user.press("Share")
    user.linked("noise", "0.02")
    assert user.page.evaluate("navigator.clipboard.readText()") == user.page.url
    play_one_step()
    user.press("Export")
    card = pd.read_csv(user.download("Scorecard").path())
    assert set(card["label_noise"]) == {0.05}
