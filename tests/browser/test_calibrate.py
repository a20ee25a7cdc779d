from playwright.sync_api import expect

from tests.browser.axe import assert_accessible

QUICK = "calibrate?scenario=two-blobs&estimator=gaussian&members=2"


def test_maps_curves_and_scores_follow_the_slider(visit):
    user = visit(f"{QUICK}&n=30").complete()
    row = user.viewer.get_by_role("row", name="Uncalibrated")
    before, path, scores = (
        list(map(user.pixels, range(4))),
        user.curves("reliability"),
        row.inner_text(),
    )
    user.drag_slider("Training size", 0, 1)
    expect(user.viewer).to_have_attribute("data-n", "5000")
    assert all(user.pixels(i) != before[i] for i in range(4))
    assert user.curves("reliability") != path
    expect(row).not_to_have_text(scores, use_inner_text=True)
    expect(user.viewer.locator("[data-chart=intervals] .js-fill")).to_be_visible()
    assert_accessible(user.page)


def test_a_calibrator_and_a_map_of_the_ensemble_reach_the_link(visit):
    user = visit(QUICK).complete()
    user.maps.nth(1).get_by_label("Layer").select_option("jsd")
    user.linked("maps", "error,jsd,probability_sets,cautious_sets,calibrated_error")
    user.page.get_by_role("button", name="Calibration").click()
    user.choose("Calibrator", "Isotonic")
    user.linked("calibrator", "isotonic")
    expect(user.viewer.locator("[data-chart=reliability] .key")).to_contain_text("Isotonic")
