import pytest
from playwright.sync_api import expect

from tests.browser.axe import assert_accessible

pytestmark = pytest.mark.usefixtures("without_plots")


def test_the_bandwidth_goes_on_the_slider_and_the_size_among_the_controls(visit):
    user = visit("compare?rows=2&a=gaussian&members=2&maps=jsd&slider=prior").complete()
    user.choose("Slider", "Bandwidth")
    expect(user.viewer).to_have_attribute("data-b.bandwidth", "0.5")
    still, moving = user.complete().pixels(0), user.pixels(1)
    lines = user.viewer.locator(".card tbody tr")
    before = lines.all_inner_texts()
    user.drag_slider("Bandwidth", 0.5, 0)
    user.repainted(moving, 1)
    user.page.mouse.up()
    user.linked("b.bandwidth", "0.05")
    assert user.pixels(0) == still
    expect(user.viewer.locator(".card > b")).to_have_text("Scorecard at Bandwidth = 0.05")
    after = lines.all_inner_texts()
    assert (after[0].split(), after[1] == before[1]) == (before[0].split(), False)
    assert not {"…", "–"} & set("".join(after))
    assert_accessible(user.complete().page)

    user.page.get_by_test_id("stSlider").get_by_role("slider", name="Training size").press("Home")
    user.linked("n", "30")
    assert user.link["b.bandwidth"] == "0.05"

    user.press("Play")
    user.choose("Slider", "Training size")
    expect(user.viewer.locator("output")).to_have_text("N = 30")
    assert user.viewer.get_by_role("button", name="Play").is_visible()

    user.choose("Preset", "three bandwidths")
    user.linked("c.bandwidth", "2")
    expect(lines).to_have_count(3)
