"""The Regress page, by mouse and keyboard."""

from playwright.sync_api import expect

from tests.browser.axe import assert_accessible


def test_four_models_fit_a_laptop_and_the_probe_follows_keys_and_the_slider(visit):
    models = "&".join(f"model{k}=polynomial&model{k}.degree={k}" for k in (2, 3, 4))
    user = visit(f"regress?models=4&{models}&members=8").complete()
    charts = user.viewer.locator(".chart")
    expect(charts).to_have_count(7)
    bottoms = [(box := one.bounding_box())["y"] + box["height"] for one in charts.all()]
    assert max(bottoms) <= user.page.viewport_size["height"]

    panel = user.page.get_by_role("slider", name="Probe: 1: Polynomial")
    panel.click()
    panel.press("Home")
    panel.press("Shift+ArrowRight")
    user.linked("probe", "1")
    readings = user.viewer.locator(".reading")
    expect(readings.last).to_contain_text("At 1: ")
    assert_accessible(user.complete().page)
    before = panel.get_attribute("aria-valuetext")
    user.viewer.locator("input[type=range]").press("End")
    user.linked("n", "2000")
    expect(panel).not_to_have_attribute("aria-valuetext", before)
    after = readings.first.inner_text()
    user.page.reload()
    expect(readings.first).to_have_text(after)
